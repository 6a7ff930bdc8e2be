"""The doctor command. Each check imports what it needs, so that it can report a library that will not load."""

import argparse
import contextlib
import tempfile
from collections.abc import Callable

from sketchapp import __version__
from sketchapp.errors import SketchError
from sketchapp.locations import MODELS, home
from sketchapp.log import log_path


def _drawing() -> str:
    try:
        from sketchapp.render.fonts import text_width

        text_width("a", 1)
    except ImportError as error:
        raise SketchError(
            f"{error}. Skia needs the system's OpenGL libraries: 'apt install libegl1 libgl1' or 'dnf install "
            "libglvnd-egl libglvnd-glx'"
        ) from error
    except OSError as error:
        raise SketchError(f"{error}. Reinstall sketchapp") from error
    return "Skia and the bundled fonts load"


def _display() -> str:
    from sketchapp.ui.screen import open_display

    try:
        return f"{open_display()} is available"
    except SketchError as error:
        raise SketchError(f"{error}. For the app, run it from a desktop or set DISPLAY") from error


def _pen() -> str:
    from sketchapp.ui.screen import open_display

    try:
        driver = open_display()
    except SketchError:
        driver = None  # the check before this one has said why
    if driver in ("windows", "cocoa"):
        return (
            "native pen input is built in but untried on this system; check it under Pen diagnostics in the app's menu"
        )
    if driver != "x11":
        raise SketchError("pressure and the eraser need X11 or XWayland; elsewhere a pen works as a mouse")
    from sketchapp.ui.input import xinput
    from sketchapp.ui.input.events import Device

    with contextlib.closing(xinput.connect()) as connection:
        pens = [
            pointer.name
            for pointer in xinput.pointers(connection).values()
            if pointer.kind in (Device.PEN, Device.ERASER)
        ]
    if not pens:
        raise SketchError(
            "no pen was found, though the mouse works. Plug the tablet in, bring the pen near it, and look for "
            "it in 'xinput list'"
        )
    return ", ".join(pens)


def _models() -> str:
    from sketchapp.engine.loading import load_pack
    from sketchapp.packs import installed_packs

    for name in installed_packs():
        loaded = load_pack(name, personal=False)
        loaded.recognize([[(0, 0), (90, 0)]])
    loaded.recognize_text([[(0, 0), (0, 20)]])
    return f"all load and run, from {MODELS}"


def _tesseract() -> str:
    from sketchapp.recognition.handwriting.tesseract import INSTALL, installed_languages

    if not (languages := installed_languages()):
        raise SketchError(f"not found. It is needed only for other scripts; {INSTALL}")
    return f"reads {', '.join(languages)}. For more, add its language data, such as Debian's tesseract-ocr-fra"


def _folders() -> str:
    try:
        home().mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=home(), buffering=0) as probe:
            probe.write(b"ink")
    except OSError as error:
        raise SketchError(
            f"{home()}: {error.strerror}. Free it, or set SKETCHAPP_HOME to a folder that you can write to"
        ) from error
    return f"your sketches, corrections, packs and settings are in {home()}"


def _log() -> str:
    state = "has faults to report" if log_path().exists() else "is where faults are recorded, though none has been"
    return f"{log_path()} {state}. It holds no ink or text"


def _versions() -> str:
    from sketchapp.document import versions

    used, most = (size / 2**20 for size in (versions.size_of(versions.journals()), versions.MOST_BYTES))
    return f"{used:.1f} of at most {most:.0f} MB in {versions.folder()}; 'sketchapp versions --clear' deletes them"


def _learning() -> str:
    from sketchapp.learning.examples import readable, stored_examples
    from sketchapp.learning.pack_file import pack_path, read_pack, user_pack_names

    examples = stored_examples()
    if unread := {example.path for example in examples} - readable(examples).keys():
        raise SketchError(
            "these are damaged or from a newer version, and are passed over; upgrade, or delete them: "
            f"{', '.join(map(str, sorted(unread)))}"
        )
    packs = [read_pack(pack_path(name)) for name in user_pack_names()]
    return f"{len(examples)} corrections and {len(packs)} packs of your own"


_CHECKS: tuple[tuple[str, Callable[[], str], bool], ...] = (
    ("Drawing", _drawing, True), ("Display", _display, False), ("Pen", _pen, False), ("Models", _models, True),
    ("Tesseract", _tesseract, False), ("Folders", _folders, True), ("Learning", _learning, False),
    ("Versions", _versions, False), ("Log", _log, False),
)  # fmt: skip


def run_doctor(options: argparse.Namespace) -> int:
    """Fails only for what the app cannot work without."""
    print(f"sketchapp {__version__}")
    status = 0
    for name, check, essential in _CHECKS:
        try:
            print(f"ok       {name}: {check()}")
        except Exception as error:
            print(f"{'problem' if essential else 'note':<9}{name}: {error}")
            status |= essential
    return status
