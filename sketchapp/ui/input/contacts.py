"""Turns samples from all pointers into one pointer's presses, and fingers' pans, pinches and taps.

Palms are dropped, and one that landed just before the pen is withdrawn when the pen arrives.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from sketchapp.ui.input.events import Device, Sample

PALM_SECONDS = 0.6  # for which touches are palms after a pen was last near
_TAP_SECONDS, _TAP_DRIFT = 0.4, 12.0
_RESTING_DRIFT = 60.0  # pixels by which a palm may wander, however long it rests
_LANDING_SECONDS, _LANDING_DRIFT = 1.0, 200.0  # it may slide further as it lands
_BOUNCE_SECONDS = 0.25  # it may have lifted again this long before the pen arrives


class Phase(Enum):
    """Where a pointer is in the course of a press."""

    HOVER = auto()
    DOWN = auto()
    MOVE = auto()
    UP = auto()


class Intent(Enum):
    """What a press is for, going by the device and its buttons."""

    USE = auto()  # the chosen tool
    ERASE = auto()
    PAN = auto()
    OPEN = auto()


class Press(NamedTuple):
    """One step of the pointer that is at work."""

    phase: Phase
    intent: Intent
    sample: Sample


class Pinch(NamedTuple):
    """Fingers moved from `before` to `after`, and spread by `scale`."""

    before: complex
    after: complex
    scale: float


class Tap(NamedTuple):
    """One finger touched briefly, and did not move."""

    place: complex


class Landing(NamedTuple):
    """A hand has touched the screen, where none was."""


class Withdrawal(NamedTuple):
    """The press that is under way was not meant. If it was a palm, neither was anything since the last `Landing`."""

    was_palm: bool


Contact = Press | Pinch | Tap | Landing | Withdrawal


@dataclass
class _Hand:
    """All the touches from a first finger's landing to the last one's lifting."""

    landed_at: float
    seen_at: float
    starts: dict[int, complex] = field(default_factory=dict)
    drift: float = 0.0  # the furthest that any has been from its start

    def follow(self, sample: Sample, now: float, scale: float) -> None:
        self.drift = max(self.drift, abs(sample.place - self.starts.setdefault(sample.finger, sample.place)) / scale)
        self.seen_at = now

    def was_palm(self, is_down: bool, now: float) -> bool:
        """Asked as the pen arrives. A pan or a pinch by the other hand goes further, and stands."""
        if not is_down:
            return now - self.seen_at < _BOUNCE_SECONDS and self.drift < _RESTING_DRIFT
        return self.drift < (_LANDING_DRIFT if now - self.landed_at < _LANDING_SECONDS else _RESTING_DRIFT)


def _intent(sample: Sample) -> Intent | None:
    if sample.device is Device.MOUSE and not sample.down:
        return Intent.PAN if sample.middle else Intent.OPEN if sample.barrel else None
    erasing = sample.device is Device.ERASER or (sample.device is Device.PEN and sample.barrel)
    return None if not sample.down else Intent.ERASE if erasing else Intent.USE


class Contacts:
    """Decides which pointer is at work, and what it means to do."""

    def __init__(self) -> None:
        self._pressed: Press | None = None
        self._pen_seen = float("-inf")
        self._fingers: dict[int, complex] = {}
        self._palms: set[int] = set()
        self._tap: tuple[complex, float] | None = None
        self._hand: _Hand | None = None

    def take(self, sample: Sample, now: float, finger_presses: bool, scale: float = 1) -> Iterator[Contact]:
        """With `finger_presses`, a first finger that lands here acts as a pen would."""
        if sample.device is Device.FINGER:
            yield from self._touch(sample, now, finger_presses, scale)
            return
        if sample.device is not Device.MOUSE:
            self._pen_seen, self._tap = now, None
            if self._hand:
                yield from self._dismiss(self._hand, now)
        if sample.cancelled and self._pressed and self._pressed.sample.device is sample.device:
            self._pressed = None
            yield Withdrawal(was_palm=False)
        yield from self._press(sample)

    def _dismiss(self, hand: _Hand, now: float) -> Iterator[Contact]:
        """The pen has come, so the touches that are down count no more."""
        held = self._pressed if self._pressed and self._pressed.sample.device is Device.FINGER else None
        is_mouse_at_work = self._pressed is not held
        was_palm = hand.was_palm(bool(self._fingers), now) and not is_mouse_at_work
        self._palms.update(self._fingers)
        self._fingers.clear()
        self._hand = None
        if held:
            self._pressed = None
        if was_palm:
            yield Withdrawal(was_palm=True)
        elif held:
            yield held._replace(phase=Phase.UP)

    def _press(self, sample: Sample) -> Iterator[Press]:
        intent, held = _intent(sample), self._pressed
        if held and held.sample.device is not sample.device:
            if not intent or sample.device in (Device.MOUSE, Device.FINGER):
                return  # another pointer does not disturb the one that is down
            yield held._replace(phase=Phase.UP)
        elif held and held.intent is intent:
            self._pressed = Press(Phase.MOVE, intent, sample)
            yield self._pressed
            return
        elif held:
            yield Press(Phase.UP, held.intent, sample)
        self._pressed = Press(Phase.DOWN, intent, sample) if intent else None
        yield self._pressed or Press(Phase.HOVER, Intent.USE, sample)

    def _touch(self, sample: Sample, now: float, finger_presses: bool, scale: float) -> Iterator[Contact]:
        finger, held = sample.finger, self._pressed
        pressing = bool(held and held.sample.device is Device.FINGER)
        if (
            finger not in self._fingers
            and sample.down
            and (now - self._pen_seen < PALM_SECONDS or (held and not pressing))
        ):
            self._palms.add(finger)
        if finger in self._palms:
            self._palms -= set() if sample.down else {finger}
            return
        before = list(self._fingers.values())
        if finger not in self._fingers and not sample.down:
            return
        if not before or not self._hand:
            self._hand = _Hand(now, now)
            yield Landing()
        self._hand.follow(sample, now, scale)
        if finger not in self._fingers:
            self._fingers[finger], self._tap = sample.place, None if before or finger_presses else (sample.place, now)
            if held and pressing:
                self._pressed = None
                yield held._replace(phase=Phase.UP)
            elif finger_presses and not before:
                yield from self._press(sample)
            return
        self._fingers[finger] = sample.place
        after = list(self._fingers.values())
        if self._tap and (abs(sample.place - self._tap[0]) > _TAP_DRIFT * scale or now - self._tap[1] > _TAP_SECONDS):
            self._tap = None
        if pressing:
            yield from self._press(sample)
        elif self._tap and not sample.down:
            yield Tap(sample.place)
        elif not self._tap and len(after) <= 2:
            spread = (
                abs(after[-1] - after[0]) / abs(before[-1] - before[0])
                if abs(before[-1] - before[0]) > _TAP_DRIFT
                else 1
            )
            yield Pinch((before[0] + before[-1]) / 2, (after[0] + after[-1]) / 2, spread or 1)
        if not sample.down:
            del self._fingers[finger]
