"""Pens on macOS, through a monitor of the app's own events. Untried on hardware."""

from typing import Any

from sketchapp.ui.input.events import Device, Emit, Sample

_LEFT_DOWN, _LEFT_UP, _RIGHT_DOWN, _RIGHT_UP, _MOVED, _LEFT_DRAGGED, _RIGHT_DRAGGED, _PROXIMITY = (
    1,
    2,
    3,
    4,
    5,
    6,
    7,
    24,
)
_TABLET_POINT, _TABLET_PROXIMITY = 1, 2  # subtypes of mouse events
_ERASER_END = 3
_TIP, _SIDES = 0b1, 0b110


class MacSource:
    name = "macOS tablet events"

    def __init__(self, ns_event: Any, emit: Emit) -> None:
        """`ns_event` is AppKit's NSEvent class."""
        self._ns_event, self._emit, self._device = ns_event, emit, Device.PEN
        ns_event.setMouseCoalescingEnabled_(False)
        mask = sum(1 << kind for kind in (*range(_LEFT_DOWN, _RIGHT_DRAGGED + 1), _PROXIMITY))
        self._monitor = ns_event.addLocalMonitorForEventsMatchingMask_handler_(mask, self.on_event)

    def covers(self, device: Device) -> bool:
        return False  # a pen's events are kept from the toolkit, so none comes twice

    def close(self) -> None:
        self._ns_event.removeMonitor_(self._monitor)

    def on_event(self, event: Any) -> Any:
        kind = event.type()
        if kind == _PROXIMITY or event.subtype() == _TABLET_PROXIMITY:
            self._device = (
                Device.ERASER
                if event.isEnteringProximity() and event.pointingDeviceType() == _ERASER_END
                else Device.PEN
            )
            return event
        if event.subtype() != _TABLET_POINT or not (window := event.window()):
            return event
        point, height = event.locationInWindow(), window.contentView().frame().size.height
        if point.y > height and kind != _LEFT_DRAGGED:  # on the title bar
            return event
        buttons = event.buttonMask()
        down = kind in (_LEFT_DOWN, _LEFT_DRAGGED) or (kind in (_RIGHT_DOWN, _RIGHT_DRAGGED) and bool(buttons & _TIP))
        place = complex(point.x, height - point.y) * window.backingScaleFactor()
        self._emit(
            Sample(self._device, place, down, 1000 * event.timestamp(), event.pressure(), bool(buttons & _SIDES))
        )
        return None
