"""Turns samples from all pointers into one pointer's presses, and fingers' pans, pinches and taps.

Palms are dropped.
"""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from sketchapp.ui.input.events import Device, Sample

PALM_SECONDS = 0.6  # for which touches are palms after a pen was last near
_TAP_SECONDS, _TAP_DRIFT = 0.4, 12.0


class Phase(Enum):
    HOVER = auto()
    DOWN = auto()
    MOVE = auto()
    UP = auto()


class Intent(Enum):
    USE = auto()  # the chosen tool
    ERASE = auto()
    PAN = auto()
    OPEN = auto()


class Press(NamedTuple):
    phase: Phase
    intent: Intent
    sample: Sample


class Pinch(NamedTuple):
    """Fingers moved from `before` to `after`, and spread by `scale`."""

    before: complex
    after: complex
    scale: float


class Tap(NamedTuple):
    place: complex


def _intent(sample: Sample) -> Intent | None:
    if sample.device is Device.MOUSE and not sample.down:
        return Intent.PAN if sample.middle else Intent.OPEN if sample.barrel else None
    erasing = sample.device is Device.ERASER or (sample.device is Device.PEN and sample.barrel)
    return None if not sample.down else Intent.ERASE if erasing else Intent.USE


class Contacts:
    def __init__(self) -> None:
        self._pressed: Press | None = None
        self._pen_seen = float("-inf")
        self._fingers: dict[int, complex] = {}
        self._palms: set[int] = set()
        self._tap: tuple[complex, float] | None = None

    def take(self, sample: Sample, now: float, finger_presses: bool, scale: float = 1) -> Iterator[Press | Pinch | Tap]:
        """With `finger_presses`, a first finger that lands here acts as a pen would."""
        if sample.device is Device.FINGER:
            yield from self._touch(sample, now, finger_presses, scale)
            return
        if sample.device is not Device.MOUSE:
            self._pen_seen, self._tap = now, None
            self._palms.update(self._fingers)
            self._fingers.clear()
        yield from self._press(sample)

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

    def _touch(self, sample: Sample, now: float, finger_presses: bool, scale: float) -> Iterator[Press | Pinch | Tap]:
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
        if finger not in self._fingers:
            if not sample.down:
                return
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
