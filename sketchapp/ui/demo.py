"""Plays a pack's demo as a pen's samples, so that it goes the way that real ink does."""

from collections import deque

from sketchapp.packs.demo_pen import STAGE, DemoPen
from sketchapp.packs.pack import Pack
from sketchapp.ui.app import App
from sketchapp.ui.input.events import Device, Event, Key, Sample

_LEAD_IN, _ADMIRE = 0.8, 2.6  # seconds
_SAMPLE, _LIFT, _LONGEST_HOP, _TIDYING = 0.0035, 0.04, 0.3, 0.8  # seconds
_SPEED_IN_AIR = 900.0  # pixels a second
_ROOM_FOR_PANEL, _MOST_ZOOM = 240.0, 1.25


class DemoScript:
    """Draws a pack's example, as events in real time."""

    def __init__(self, pack: Pack) -> None:
        pen, clock = DemoPen(), _LEAD_IN
        pack.demo(pen)
        self._began: float | None = None
        self._steps: deque[tuple[float, Event]] = deque()
        last = pen.strokes[0].points[0]
        for stroke in pen.strokes:
            clock += _LIFT + min(abs(stroke.points[0] - last) / _SPEED_IN_AIR, _LONGEST_HOP)
            assert stroke.pressures is not None
            for place, pressure in zip(stroke.points.tolist(), stroke.pressures.tolist(), strict=True):
                clock += _SAMPLE
                self._steps.append((clock, Sample(Device.PEN, place, True, 1000 * clock, pressure)))
            last = stroke.points[-1]
            self._steps.append((clock, Sample(Device.PEN, complex(last), False, 1000 * clock, 0)))
        self._steps += [(clock + _ADMIRE, Key("ctrl+t")), (clock + _ADMIRE + _TIDYING, Key("i"))]

    def __call__(self, app: App, now: float) -> list[Event] | None:
        if self._began is None:
            self._began = now
            app.view.show(STAGE._replace(right=STAGE.right + _ROOM_FOR_PANEL), _MOST_ZOOM)
        events = []
        while self._steps and self._steps[0][0] <= now - self._began:
            event = self._steps.popleft()[1]
            events.append(
                event._replace(place=event.place * app.view.scale - app.view.offset)
                if isinstance(event, Sample)
                else event
            )
        return events if events or self._steps else None
