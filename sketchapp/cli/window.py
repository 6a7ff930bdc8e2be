"""The commands that open the app's window."""

import argparse
from pathlib import Path

from sketchapp.document import library
from sketchapp.document.opening import Opening, new_sketch
from sketchapp.document.sketch import Sketch
from sketchapp.engine.session import opening
from sketchapp.errors import SketchError
from sketchapp.learning.pack_file import check_pack
from sketchapp.packs import AUTO, DEFAULT, installed_packs
from sketchapp.settings import Settings
from sketchapp.ui.app import App
from sketchapp.ui.demo import DemoScript
from sketchapp.ui.panels.packs import switch_pack
from sketchapp.ui.window import Window, open_display


def _with_pack(opened: Opening, pack: str | None) -> Opening:
    """A sketch with nothing in it simply begins with the pack."""
    if pack and pack != AUTO and not opened.data:
        opened.sketch.facts["pack"] = pack
    return opened


def run_app(options: argparse.Namespace) -> None:
    settings, path, pack = Settings.load(), options.file, options.pack
    if pack and pack != AUTO:
        check_pack(pack)
    if path and path.suffix == "" and not path.exists():
        raise SketchError(
            f"{path} is neither a command nor a file; a new sketch's name ends in .sketch (see 'sketchapp --help')"
        )
    open_display()
    resumed = Path(settings.last_sketch) if not path and not pack and Path(settings.last_sketch).is_file() else None
    opened = _with_pack(opening(path) if path else new_sketch(), pack)
    window = Window(not options.windowed)
    app = App(opened, settings, window.notify, options.language)
    if resumed:
        app.open(resumed)
    elif pack == AUTO:
        from sketchapp.engine.loading import best_pack

        switch_pack(app, best_pack(opened.sketch.in_order()))
    elif pack:
        switch_pack(app, pack)
    window.run(app)


def run_demo(options: argparse.Namespace) -> None:
    name = options.pack or DEFAULT
    if name not in installed_packs():
        raise SketchError(f"there are demos of {', '.join(installed_packs())}, but not of {name!r}")
    window = Window(not options.windowed)
    app = App(
        _with_pack(Opening(Sketch(), library.new_path(f"Demo of {name}")), name),
        Settings.load(),
        window.notify,
        options.language,
    )
    app.remembers_sketch = False
    window.run(app, DemoScript(installed_packs()[name]))
