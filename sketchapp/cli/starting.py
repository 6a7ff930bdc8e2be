"""Makes the app that a command line asks for."""

import argparse
from collections.abc import Callable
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
from sketchapp.ui.screen import Screen
from sketchapp.ui.window import Window


def _with_pack(opened: Opening, pack: str | None) -> Opening:
    """A sketch with nothing in it simply begins with the pack."""
    if pack and pack != AUTO and not opened.data:
        opened.sketch.facts["pack"] = pack
    return opened


def first_sketch(options: argparse.Namespace) -> Opening:
    """The file that the command line names, or else a new sketch. Raises SketchError for an unknown pack."""
    if options.pack and options.pack != AUTO:
        check_pack(options.pack)
    return _with_pack(opening(options.file) if options.file else new_sketch(), options.pack)


def app_for(opened: Opening, options: argparse.Namespace, settings: Settings, notify: Callable[[], None]) -> App:
    """With no file and no pack named, the app goes on to reopen the last sketch."""
    path, pack = options.file, options.pack
    resumed = Path(settings.last_sketch) if not path and not pack and Path(settings.last_sketch).is_file() else None
    app = App(opened, settings, notify, options.language)
    if resumed:
        app.open(resumed)
    elif pack == AUTO:
        from sketchapp.engine.loading import best_pack

        switch_pack(app, best_pack(opened.sketch.in_order()))
    elif pack:
        switch_pack(app, pack)
    return app


def run_demo(options: argparse.Namespace) -> None:
    """Opens a new sketch in which a scripted pen draws the pack's example."""
    name = options.pack or DEFAULT
    if name not in installed_packs():
        raise SketchError(f"there are demos of {', '.join(installed_packs())}, but not of {name!r}")
    screen = Screen(not options.windowed)
    app = App(
        _with_pack(Opening(Sketch(), library.new_path(f"Demo of {name}")), name),
        Settings.load(),
        screen.notify,
        options.language,
    )
    app.remembers_sketch = False
    Window(screen, app, DemoScript(installed_packs()[name])).run()
