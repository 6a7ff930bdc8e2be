"""The command that opens the app. It imports little, since the window takes ink while the rest loads."""

import argparse
from typing import TYPE_CHECKING

from sketchapp.errors import SketchError
from sketchapp.settings import Settings
from sketchapp.ui.first_ink import take_ink_while
from sketchapp.ui.screen import Screen

if TYPE_CHECKING:
    from sketchapp.document.opening import Opening


def run_app(options: argparse.Namespace) -> None:
    """Opens the window first, and runs the app in it until the user quits."""
    settings, path = Settings.load(), options.file
    if path and path.suffix == "" and not path.exists():
        raise SketchError(
            f"{path} is neither a command nor a file; a new sketch's name ends in .sketch (see 'sketchapp --help')"
        )
    screen = Screen(not options.windowed)

    def load() -> "Opening":
        from sketchapp.cli.starting import first_sketch

        return first_sketch(options)

    try:
        opened, early = take_ink_while(screen, settings, load)
    except BaseException:
        screen.close()
        raise
    from sketchapp.cli.starting import app_for
    from sketchapp.ui.window import Window

    Window(screen, app_for(opened, options, settings, screen.notify)).run(early)
