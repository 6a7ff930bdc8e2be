"""Pens on macOS, through a monitor of the app's own events. Untried on hardware."""

from typing import Any

from sketchapp.ui.input.events import Device, Emit, Sample

_LEFT_DOWN, _LEFT_UP, _RIGHT_DOWN, _RIGHT_UP, _MOVED, _LEFT_DRAGGED, _RIGHT_DRAGGED = range(1, 8)
_PROXIMITY = 24
_TABLET_POINT, _TABLET_PROXIMITY = 1, 2  # subtypes of mouse events
_ERASER_END = 3
_TIP, _SIDES = 0b1, 0b110


class MacSource:
    """Takes a pen's events out of the app's stream before the toolkit sees them."""

    name = "macOS tablet events"

    def __init__(self, ns_event: Any, emit: Emit) -> None:
        """`ns_event` is AppKit's NSEvent class."""
        self._ns_event, self._emit, self._device = ns_event, emit, Device.PEN
        self._last: Sample | None = None
        self._owns_gesture = True
        ns_event.setMouseCoalescingEnabled_(False)
        mask = sum(1 << kind for kind in (*range(_LEFT_DOWN, _RIGHT_DRAGGED + 1), _PROXIMITY))
        self._monitor = ns_event.addLocalMonitorForEventsMatchingMask_handler_(mask, self.on_event)

    def covers(self, device: Device, touchscreen: int = 0) -> bool:
        return False  # a pen's events are kept from the toolkit, so none comes twice

    def close(self) -> None:
        self._ns_event.removeMonitor_(self._monitor)

    def on_event(self, event: Any) -> Any:
        """Returns the event if the toolkit is to have it."""
        kind = event.type()
        if kind == _PROXIMITY or event.subtype() == _TABLET_PROXIMITY:
            self._device = (
                Device.ERASER
                if event.isEnteringProximity() and event.pointingDeviceType() == _ERASER_END
                else Device.PEN
            )
            return event
        is_tablet_event = event.subtype() == _TABLET_POINT
        if kind == _LEFT_UP and not is_tablet_event and self._last and self._last.down:  # as some drivers end a stroke
            self._send(self._last._replace(down=False, time=1000 * event.timestamp()))
            return None
        if not is_tablet_event or not (window := event.window()):
            return event
        point, size = event.locationInWindow(), window.contentView().frame().size
        if not self._is_ours(kind, is_inside=0 <= point.x <= size.width and 0 <= point.y <= size.height):
            return event
        buttons = event.buttonMask()
        down = kind in (_LEFT_DOWN, _LEFT_DRAGGED) or (kind in (_RIGHT_DOWN, _RIGHT_DRAGGED) and bool(buttons & _TIP))
        place = complex(point.x, size.height - point.y) * window.backingScaleFactor()
        barrel = bool(buttons & _SIDES)
        self._send(Sample(self._device, place, down, 1000 * event.timestamp(), event.pressure(), barrel))
        return None

    def _is_ours(self, kind: int, is_inside: bool) -> bool:
        """A whole gesture belongs to whatever it began on: the app's content, or the title bar and frame."""
        is_second_button = kind == _RIGHT_DOWN and bool(self._last and self._last.down)
        if kind in (_MOVED, _LEFT_DOWN, _RIGHT_DOWN) and not is_second_button:
            self._owns_gesture = is_inside
        return self._owns_gesture

    def _send(self, sample: Sample) -> None:
        self._last = sample
        self._emit(sample)
