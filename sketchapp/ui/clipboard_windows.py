"""Puts a picture on Windows' clipboard, which neither the toolkit nor Pillow can."""

import contextlib
import ctypes
import io
import time
from ctypes import c_size_t, c_void_p

from PIL import Image

from sketchapp.errors import SketchError

_BITMAP = 8  # CF_DIB
_MOVEABLE = 0x2
_MESSAGES_ONLY = -3  # as a parent, it makes a window that is never shown
_TRIES, _PAUSE_SECONDS = 20, 0.05  # clipboard managers hold it for a moment after each change


def _as_bitmap(png: bytes) -> bytes:
    """On white, since bitmaps have no transparency."""
    with Image.open(io.BytesIO(png)) as picture:
        flat = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    flat.convert("RGB").save(bitmap := io.BytesIO(), "DIB")
    return bitmap.getvalue()


def _put(user32: ctypes.CDLL, kind: int, data: bytes) -> None:
    kernel32 = ctypes.CDLL("kernel32")
    kernel32.GlobalAlloc.restype = kernel32.GlobalLock.restype = user32.SetClipboardData.restype = c_void_p
    memory = c_void_p(kernel32.GlobalAlloc(_MOVEABLE, c_size_t(len(data))))
    if not memory:
        raise MemoryError
    ctypes.memmove(kernel32.GlobalLock(memory), data, len(data))
    kernel32.GlobalUnlock(memory)
    if not user32.SetClipboardData(kind, memory):  # otherwise the memory is now the system's
        kernel32.GlobalFree(memory)
        raise SketchError("The clipboard did not take the picture")


def copy_png(png: bytes) -> None:
    """As a PNG for the programs that know it, and as a bitmap for the rest."""
    user32, bitmap = ctypes.CDLL("user32"), _as_bitmap(png)
    user32.CreateWindowExW.restype = c_void_p
    owner = c_void_p(user32.CreateWindowExW(0, "STATIC", None, 0, 0, 0, 0, 0, c_void_p(_MESSAGES_ONLY), *[None] * 3))
    with contextlib.ExitStack() as closing:
        closing.callback(user32.DestroyWindow, owner)
        for _ in range(_TRIES):
            if user32.OpenClipboard(owner):
                break
            time.sleep(_PAUSE_SECONDS)
        else:
            raise SketchError("Another program is holding the clipboard")
        closing.callback(user32.CloseClipboard)
        user32.EmptyClipboard()
        _put(user32, user32.RegisterClipboardFormatW("PNG"), png)
        _put(user32, _BITMAP, bitmap)
