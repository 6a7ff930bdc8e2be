"""Puts text on the system clipboard through SDL, and a picture, which SDL cannot. Untried on Windows and macOS."""

import base64
import contextlib
import subprocess
import sys
import threading
from typing import Any

import pygame

_POWERSHELL = (
    "Add-Type -AssemblyName System.Windows.Forms,System.Drawing;"
    "$png = [IO.MemoryStream]::new([Convert]::FromBase64String([Console]::In.ReadToEnd()));"
    "[Windows.Forms.Clipboard]::SetImage([Drawing.Image]::FromStream($png))"
)
_REQUEST_BYTES = 200_000  # under the most that one X request can carry


def copy_text(text: str) -> None:
    pygame.scrap.put_text(text)


def copy_png(png: bytes) -> None:
    if sys.platform == "win32":
        subprocess.run(
            ["powershell", "-NoProfile", "-STA", "-Command", _POWERSHELL], input=base64.b64encode(png), check=True
        )
    elif sys.platform == "darwin":
        from AppKit import NSPasteboard, NSPasteboardTypePNG

        board = NSPasteboard.generalPasteboard()
        board.clearContents()
        board.setData_forType_(png, NSPasteboardTypePNG)
    else:
        from Xlib import X, display

        connection = display.Display()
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
