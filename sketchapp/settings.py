"""The user's preferences."""

import contextlib
import json
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from sketchapp.errors import SketchError
from sketchapp.files import error_context, unused_name, write_whole
from sketchapp.locations import home
from sketchapp.versioning import NewerVersionError, check_version

FORMAT, VERSION = "sketchapp settings", 1
COLOURS = ("", "#2563eb", "#dc2626", "#16a34a", "#ea580c", "#9333ea")  # the first is the theme's ink
MARKERS = ("#ffd60a", "#4ade80", "#60a5fa", "#f472b6")
CHOICES: dict[str, tuple[Any, ...]] = {
    "theme": ("light", "dark"), "paper": ("plain", "dotted", "squared"), "hand": ("right", "left"),
    "view": ("ink", "both", "clean"), "scale": (0.0, 1.0, 1.25, 1.5, 2.0), "width": (1.2, 2.2, 4.0, 7.0),
    "colour": COLOURS, "marker": MARKERS,
}  # fmt: skip


def _path() -> Path:
    return home() / "settings.json"


@dataclass
class Settings:
    """Saved whole at each change. A value that is missing or invalid takes its default."""

    theme: str = "light"
    paper: str = "dotted"
    hand: str = "right"
    view: str = "clean"
    scale: float = 0.0  # of the controls; 0 follows the screen
    pressure: bool = True
    finger_draws: bool = False
    scratch_out: bool = True
    partial_eraser: bool = False
    colour: str = ""
    marker: str = MARKERS[0]
    width: float = 2.2
    language: str = "en"
    last_sketch: str = ""
    welcomed: bool = False

    @classmethod
    def load(cls) -> "Settings":
        """Whatever is missing or makes no sense takes its default."""
        settings = cls()
        with contextlib.suppress(OSError, ValueError, RecursionError, SketchError):
            stored = _stored()
            for name in (each.name for each in fields(cls)):
                if type(value := stored.get(name)) is type(getattr(settings, name)) and value in CHOICES.get(
                    name, (value,)
                ):
                    setattr(settings, name, value)
        return settings

    def save(self) -> None:
        """A newer version's file is left alone, and a damaged one is kept beside the new."""
        path = _path()
        with error_context(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            stored = {}
            try:
                stored = _stored() if path.exists() else {}
            except NewerVersionError:
                return
            except (ValueError, RecursionError, SketchError):
                path.rename(unused_name(path.parent, "settings (damaged)", ".json"))
            write_whole(
                path, json.dumps(stored | {"format": FORMAT, "version": VERSION} | asdict(self), indent=1).encode()
            )


def _stored() -> dict[str, Any]:
    stored: dict[str, Any] = json.loads(_path().read_bytes())
    check_version(stored, FORMAT, VERSION)
    return stored
