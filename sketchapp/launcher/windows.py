"""A Windows launcher: a shortcut in the Start menu, and a file type in the user's part of the registry."""

import contextlib
import ctypes
import subprocess
import sys
import uuid
from collections.abc import Sequence
from pathlib import Path

import platformdirs
from PIL import Image

from sketchapp.files import error_context
from sketchapp.locations import ICON

assert sys.platform == "win32"  # type checkers stop here on other systems
import winreg  # noqa: E402

_PROGRAM = "sketchapp.Sketch"
_PROGRAM_KEY = rf"Software\Classes\{_PROGRAM}"
_SUFFIX_KEY = r"Software\Classes\.sketch"
_CHOICES_KEY = rf"{_SUFFIX_KEY}\OpenWithProgids"
_DISPLACED = "Displaced"  # a value of ours, for the program that had .sketch before
_START_MENU_PROGRAMS = 0x8002  # CSIDL_PROGRAMS, made if need be
_ASSOCIATIONS_CHANGED = 0x08000000
_LONGEST_PATH = 260
# COM's names for a shortcut, and the places of the methods in their tables.
_IN_PROCESS = 1
_SHELL_LINK = uuid.UUID("00021401-0000-0000-c000-000000000046").bytes_le
_I_SHELL_LINK = uuid.UUID("000214f9-0000-0000-c000-000000000046").bytes_le
_I_PERSIST_FILE = uuid.UUID("0000010b-0000-0000-c000-000000000046").bytes_le
_QUERY_INTERFACE, _RELEASE, _SAVE, _SET_ARGUMENTS, _SET_ICON, _SET_PATH = 0, 2, 6, 11, 17, 20


def _files() -> tuple[Path, Path]:
    """The shortcut and the icon."""
    programs = ctypes.create_unicode_buffer(_LONGEST_PATH)
    ctypes.OleDLL("shell32").SHGetFolderPathW(None, _START_MENU_PROGRAMS, None, 0, programs)
    icon = platformdirs.user_data_path("sketchapp", appauthor=False) / "sketchapp.ico"
    return Path(programs.value) / "sketchapp.lnk", icon


def _call(thing: ctypes.c_void_p, method: int, *arguments: object) -> None:
    """Calls a method of a COM object. Each argument is a string, a pointer or a small number."""
    prototype = ctypes.WINFUNCTYPE(ctypes.HRESULT, *[ctypes.c_void_p] * len(arguments))
    prototype(method, "method")(thing, *arguments)


def _write_shortcut(path: Path, program: Path, arguments: str, icon: Path) -> None:
    com, link, file = ctypes.OleDLL("ole32"), ctypes.c_void_p(), ctypes.c_void_p()
    com.CoInitialize(None)
    with contextlib.ExitStack() as releases:
        com.CoCreateInstance(_SHELL_LINK, None, _IN_PROCESS, _I_SHELL_LINK, ctypes.byref(link))
        releases.callback(_call, link, _RELEASE)
        _call(link, _SET_PATH, str(program))
        _call(link, _SET_ARGUMENTS, arguments)
        _call(link, _SET_ICON, str(icon), 0)
        _call(link, _QUERY_INTERFACE, _I_PERSIST_FILE, ctypes.byref(file))
        releases.callback(_call, file, _RELEASE)
        _call(file, _SAVE, str(path), 1)


def _read(key: str, name: str = "") -> str:
    with contextlib.suppress(FileNotFoundError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
        return winreg.QueryValueEx(opened, name)[0] or ""
    return ""


def _write(key: str, value: str, name: str = "") -> None:
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, key) as opened:
        winreg.SetValueEx(opened, name, 0, winreg.REG_SZ, value)


def _erase(key: str, name: str = "") -> None:
    """The key goes with its last value, unless it has keys within it."""
    with contextlib.suppress(FileNotFoundError):
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, key, access=winreg.KEY_ALL_ACCESS) as opened:
            with contextlib.suppress(FileNotFoundError):
                winreg.DeleteValue(opened, name)
            keys, values, _ = winreg.QueryInfoKey(opened)
        if not keys and not values:
            winreg.DeleteKey(winreg.HKEY_CURRENT_USER, key)


def _tell_explorer() -> None:
    ctypes.WinDLL("shell32").SHChangeNotify(_ASSOCIATIONS_CHANGED, 0, None, None)


def add(python: Path, arguments: Sequence[str]) -> Path:
    """Returns the shortcut."""
    (shortcut, icon), program = _files(), python.with_name("pythonw.exe")  # which opens no console
    with error_context(icon), Image.open(ICON) as picture:
        icon.parent.mkdir(parents=True, exist_ok=True)
        picture.save(icon)
    with error_context(shortcut):
        _write_shortcut(shortcut, program, subprocess.list2cmdline(arguments), icon)
    _write(_PROGRAM_KEY, "sketchapp sketch")
    _write(rf"{_PROGRAM_KEY}\DefaultIcon", str(icon))
    _write(rf"{_PROGRAM_KEY}\shell\open", "sketchapp", "FriendlyAppName")
    _write(rf"{_PROGRAM_KEY}\shell\open\command", f'"{program}" {subprocess.list2cmdline(arguments)} "%1"')
    if (displaced := _read(_SUFFIX_KEY)) != _PROGRAM:
        _write(_PROGRAM_KEY, displaced, _DISPLACED)
    _write(_SUFFIX_KEY, _PROGRAM)
    _write(_CHOICES_KEY, "", _PROGRAM)
    _tell_explorer()
    return shortcut


def remove() -> bool:
    """Gives .sketch back to the program that had it. Returns whether any of the launcher was there."""
    present = [path for path in _files() if path.exists()]
    was_there = bool(present or _read(_PROGRAM_KEY))
    for path in present:
        path.unlink()
    _erase(_CHOICES_KEY, _PROGRAM)
    if _read(_SUFFIX_KEY) == _PROGRAM:
        if displaced := _read(_PROGRAM_KEY, _DISPLACED):
            _write(_SUFFIX_KEY, displaced)
        else:
            _erase(_SUFFIX_KEY)
    for inner in (r"\shell\open\command", r"\shell\open", r"\shell", r"\DefaultIcon", ""):
        with contextlib.suppress(FileNotFoundError):
            winreg.DeleteKey(winreg.HKEY_CURRENT_USER, _PROGRAM_KEY + inner)
    _tell_explorer()
    return was_there
