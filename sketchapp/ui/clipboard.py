"""The system clipboard: text through SDL, and pictures, which SDL cannot. Untried on macOS."""

import contextlib
import os
import select
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

import pygame

from sketchapp.errors import SketchError
from sketchapp.render import photos

_PICTURE_KINDS = ("image/png", "image/jpeg", "image/webp", "image/bmp", "image/gif", "image/tiff")
_PATIENCE_SECONDS = 3.0
_REQUEST_BYTES = 200_000  # under the most that one X request can carry


def is_there() -> bool:
    """With no window there is no clipboard."""
    return pygame.display.get_init()


def copy_text(text: str) -> None:
    if is_there():
        pygame.scrap.put_text(text)


def copy_png(png: bytes) -> None:
    """Offers a picture to other programs. On X11 it is there only while this process runs."""
    if sys.platform == "win32":
        from sketchapp.ui import clipboard_windows

        clipboard_windows.copy_png(png)
    elif sys.platform == "darwin":
        from AppKit import NSPasteboard, NSPasteboardTypePNG

        board = NSPasteboard.generalPasteboard()
        board.clearContents()
        board.setData_forType_(png, NSPasteboardTypePNG)
    else:
        from Xlib import X

        from sketchapp.ui.input import x_connection

        connection = x_connection.connect()
        owner = connection.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
        owner.set_selection_owner(connection.intern_atom("CLIPBOARD"), X.CurrentTime)
        connection.sync()
        threading.Thread(target=_serve, args=(connection, png), name="clipboard", daemon=True).start()


def _serve(connection: Any, png: bytes) -> None:
    """On X11 the copier hands the picture to each program that pastes, until something else is copied."""
    from Xlib import X, Xatom, error
    from Xlib.protocol.event import SelectionNotify

    targets, picture = connection.intern_atom("TARGETS"), connection.intern_atom("image/png")
    with contextlib.suppress(error.ConnectionClosedError), contextlib.closing(connection):
        while (event := connection.next_event()).type != X.SelectionClear:
            if event.type != X.SelectionRequest:
                continue
            window, place = event.requestor, event.property or event.target
            if event.target == targets:
                window.change_property(place, Xatom.ATOM, 32, [targets, picture])
            elif event.target == picture:
                for start in range(0, len(png), _REQUEST_BYTES):
                    window.change_property(
                        place,
                        picture,
                        8,
                        png[start : start + _REQUEST_BYTES],
                        X.PropModeAppend if start else X.PropModeReplace,
                    )
            else:
                place = X.NONE
            window.send_event(
                SelectionNotify(
                    time=event.time, requestor=window, selection=event.selection, target=event.target, property=place
                )
            )
            connection.flush()


def pasted_text() -> str:
    """Empty if the clipboard has none."""
    return pygame.scrap.get_text() if is_there() else ""


def may_have_picture() -> bool:
    """Text comes first, since office programs offer a picture of it too.

    On X11 only `pasted_picture` can tell: asking some programs for text that they lack leaves them stuck.
    """
    if sys.platform == "linux":
        return is_there() and bool(os.environ.get("DISPLAY"))
    return is_there() and not pygame.scrap.has_text()


def pasted_picture() -> bytes | None:
    """The file of the picture on the clipboard, if there is one and no text. It may take a moment."""
    if sys.platform == "linux":
        return _fetch()
    from PIL import Image, ImageGrab

    image = ImageGrab.grabclipboard()
    return photos.encoded(image).data if isinstance(image, Image.Image) else None


def _next_event(connection: Any, is_wanted: Callable[[Any], bool]) -> Any:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while connection.pending_events() or select.select([connection], [], [], max(deadline - time.monotonic(), 0))[0]:
        if connection.pending_events() and is_wanted(event := connection.next_event()):
            return event
    raise SketchError("The program that has the clipboard does not answer")


def _converted(connection: Any, window: Any, target: int) -> Any:
    """What the clipboard's owner gives for this target. Much data comes in parts, the last of them empty."""
    from Xlib import X

    place = connection.intern_atom("SKETCHAPP_PASTE")

    def take() -> Any:
        return window.get_property(place, X.AnyPropertyType, 0, photos.MAX_BYTES, delete=True)

    window.convert_selection(connection.intern_atom("CLIPBOARD"), target, place, X.CurrentTime)
    connection.flush()
    if not _next_event(connection, lambda event: event.type == X.SelectionNotify).property or not (first := take()):
        return b""
    if first.property_type != connection.intern_atom("INCR"):
        return first.value
    data = bytearray()
    while len(data) <= photos.MAX_BYTES:
        _next_event(connection, lambda event: event.type == X.PropertyNotify and event.state == X.PropertyNewValue)
        if not (part := take()) or not part.value:
            break
        data += part.value
    return data


def _fetch() -> bytes | None:
    from Xlib import X

    from sketchapp.ui.input import x_connection

    with contextlib.closing(x_connection.connect()) as connection:
        window = connection.screen().root.create_window(
            0, 0, 1, 1, 0, X.CopyFromParent, event_mask=X.PropertyChangeMask
        )
        offered = list(_converted(connection, window, connection.intern_atom("TARGETS")))
        kinds = [atom for kind in _PICTURE_KINDS if (atom := connection.intern_atom(kind)) in offered]
        has_text = connection.intern_atom("UTF8_STRING") in offered
        return bytes(_converted(connection, window, kinds[0])) if kinds and not has_text else None
