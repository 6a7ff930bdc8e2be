"""A freedesktop.org launcher: a desktop entry, an icon, a file type, and the default program for that type."""

import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from platformdirs.unix import Unix

from sketchapp.errors import SketchError
from sketchapp.files import error_context, write_whole
from sketchapp.locations import ICON

_TYPE = "application/x-sketchapp"
_DEFAULTS_HEADING = "[Default Applications]"
_ENTRY = """\
[Desktop Entry]
Type=Application
Name=sketchapp
GenericName=Pen notes and diagrams
Comment=Write and draw with one pen, and watch it become a diagram
Exec={command} %f
Icon=sketchapp
Terminal=false
Categories=Office;
Keywords=ink;stylus;handwriting;whiteboard;
MimeType={type};
StartupWMClass=sketchapp
"""
_TYPE_DEFINITION = f"""\
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{_TYPE}">
    <comment>sketchapp sketch</comment>
    <icon name="sketchapp"/>
    <glob pattern="*.sketch"/>
  </mime-type>
</mime-info>
"""


def _files() -> tuple[Path, Path, Path]:
    """The entry, the icon and the type's definition."""
    data = Unix().user_data_path
    return (
        data / "applications" / "sketchapp.desktop",
        data / "icons" / "hicolor" / "256x256" / "apps" / "sketchapp.png",
        data / "mime" / "packages" / "sketchapp.xml",
    )


def _quoted(word: str) -> str:
    """For an Exec line, which is unescaped once as a value and once as a command."""
    as_word = re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%")
    return '"' + as_word.replace("\\", "\\\\").replace("\n", "\\n") + '"'


def _write(path: Path, data: bytes) -> None:
    with error_context(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, data)


def _set_default(entry: str | None) -> None:
    """Changes only our type's lines in the user's list, which holds their choices for every other type."""
    path = Unix().user_config_path / "mimeapps.list"
    before = path.read_text("utf-8", "surrogateescape").splitlines() if path.exists() else []
    lines = [line for line in before if line.partition("=")[0].strip() != _TYPE]
    if entry:
        if _DEFAULTS_HEADING not in lines:
            lines.append(_DEFAULTS_HEADING)
        lines.insert(lines.index(_DEFAULTS_HEADING) + 1, f"{_TYPE}={entry}")
    if lines != before:
        _write(path, "".join(f"{line}\n" for line in lines).encode("utf-8", "surrogateescape"))


def _update_types(definition: Path) -> None:
    try:
        subprocess.run(["update-mime-database", definition.parents[1]], check=True, capture_output=True, text=True)
    except FileNotFoundError:
        raise SketchError("update-mime-database was not found; install shared-mime-info, and try again") from None
    except subprocess.CalledProcessError as error:
        raise SketchError(f"update-mime-database failed: {error.stderr}") from None


def add(python: Path, arguments: Sequence[str]) -> Path:
    """Returns the desktop entry."""
    entry, icon, definition = _files()
    _write(definition, _TYPE_DEFINITION.encode())
    try:
        _update_types(definition)
    except SketchError:
        definition.unlink()
        raise
    _write(icon, ICON.read_bytes())
    command = " ".join([_quoted(str(python)), *arguments])
    if "%" in command:  # GLib looks for the program before it has unescaped this sign
        command = f"env {command}"
    _write(entry, _ENTRY.format(command=command, type=_TYPE).encode("utf-8", "surrogateescape"))
    _set_default(entry.name)
    return entry


def remove() -> bool:
    """Returns whether any of it was there."""
    *_, definition = files = _files()
    present = [path for path in files if path.exists()]
    for path in present:
        path.unlink()
    _set_default(None)
    if definition in present:
        _update_types(definition)
    return bool(present)
