"""Parses the command line and runs one command. Each command imports only what it needs."""

import argparse
import importlib
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from sketchapp import __version__
from sketchapp.errors import SketchError
from sketchapp.log import explained

_COMMANDS = {
    "demo": ("starting", "open the app and watch it draw an example"),
    "recognize": ("recognize", "print what each page of ink says, a JSON line a page"),
    "convert": ("convert", "convert a file, or a folder of them, by extension"),
    "versions": ("versions", "list, restore or clear a sketch's earlier versions"),
    "packs": ("packs", "list the packs, or share and add your own"),
    "learn": ("learning", "take labelled pages as your corrections"),
    "train": ("learning", "make a new pack from labelled symbols or diagrams"),
    "features": ("workbench", "write the feature table, a row a stroke, as .csv or .arff"),
    "evaluate": ("workbench", "compare recognisers on labelled ink, and write a report"),
    "collect": ("workbench", "have participants draw a project's tasks"),
    "label": ("workbench", "label a project's drawings"),
    "doctor": ("doctor", "check the display, pen, models, Tesseract and folders, and name the log"),
}
_PACK = "the kind of diagram; 'sketchapp packs' lists them"
_LANGUAGE = "read handwriting with Tesseract in this language, such as deu"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see '{self.prog} --help')\n")


def _add_window_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--pack", help=_PACK)
    parser.add_argument("--windowed", action="store_true", help="do not fill the screen")
    parser.add_argument("--language", help=_LANGUAGE)


def _add_options(command: str, parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    if command == "demo":
        _add_window_options(parser)
    if command in ("recognize", "convert", "features"):
        add("source", metavar="IN", type=Path)
    if command in ("convert", "features"):
        add("target", metavar="OUT", type=Path)
    if command in ("recognize", "convert"):
        add("--pack", help=f"{_PACK}; auto picks one")
        add("--language", help=_LANGUAGE)
    if command in ("convert", "versions", "packs", "train", "features", "evaluate"):
        add("--force", action="store_true", help="replace files that would otherwise be left alone")
    if command == "recognize":
        manner = parser.add_mutually_exclusive_group()
        manner.add_argument("--live", action="store_true", help="feed the strokes one at a time, adding pen_up and ms")
        manner.add_argument(
            "--as", dest="taken_as", choices=("text", "symbol"), help="take each page as handwriting, or as one symbol"
        )
    elif command == "convert":
        add("--view", choices=("ink", "clean"), help="default: clean for .drawio and .excalidraw, otherwise ink")
        add("--to", default="pdf", metavar="EXTENSION", help="the format, when IN is a folder (default: pdf)")
        add("--guess", action="store_true", help="take the best guess for everything, however unsure")
        add("--tidy", action=argparse.BooleanOptionalAction, help="tidy the clean view (default: only with --guess)")
        add("--arrange", choices=("layered", "tree", "radial"), help="lay each diagram out afresh, in the clean view")
        add("--pages", metavar="RANGE", help="only these pages, such as 2-4,7")
        papers = ("fit", "a4", "letter", "a5", "a3", "slide")
        add(
            "--paper", choices=papers, help="cut a canvas into such pages, or fit it on one (default: a4 if it is long)"
        )
        add("--transparent", action="store_true", help="leave the paper out of a .png or an .svg")
    elif command == "versions":
        add("file", metavar="FILE", type=Path, nargs="?", help="a sketch, even one that is gone; without it, all")
        action = parser.add_mutually_exclusive_group()
        action.add_argument("--restore", type=int, metavar="N", help="write version N, where 1 is the latest")
        action.add_argument("--clear", action="store_true", help="delete the versions for good")
        add("--out", type=Path, help="where to restore it (default: beside FILE, as '(restored)')")
    elif command == "packs":
        add("--add", type=Path, metavar="FILE", help="install a .sketchpack file")
        add("--export", nargs=2, metavar=("NAME", "FILE"), help="write one of your packs as a .sketchpack file")
    elif command == "learn":
        add("data", metavar="DATA", type=Path, nargs="+")
        add("--pack", default="general", help=_PACK)
    elif command == "train":
        add("name", metavar="NAME")
        add("data", metavar="DATA", type=Path, nargs="+")
        add("--add", action="store_true", help="keep the examples that the pack has already")
        add("--recogniser", help="a workbench recogniser for the symbols, in place of the ensemble")
        add("--divider", help="a workbench recogniser to tell text from shape")
    elif command == "features":
        add("--features", nargs="+", metavar="NAME", help="features or categories to keep (default: all)")
        add("--participants", nargs="+", metavar="ID", help="keep only these writers' drawings")
        add("--drawings", nargs="+", metavar="PATTERN", help="keep only drawings whose ids match, such as 'tree-*'")
    elif command == "evaluate":
        _add_evaluate_options(parser)
    elif command in ("collect", "label"):
        add("project", metavar="PROJECT", type=Path, help="a folder with a project.toml; collect makes a starter one")
        add("--participant", type=int, help="their number; collect takes the next free one by default")
        add("--windowed", action="store_true", help="do not fill the screen")


def _add_evaluate_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", metavar="DATA", type=Path, nargs="+", help="labelled sets or projects; with --study, the corpus folder")
    add("--out", type=Path, default=Path("report.html"), help="the report; its figures go beside it as .json")
    add("--task", choices=("divider", "symbol"), default="divider")
    add("--recognisers", nargs="+", metavar="NAME", help="default: a quick few; 'all' for every one")
    add(
        "--split",
        choices=("folds", "writers", "random", "sets"),
        default="writers",
        help="how data is held back (default: writers)",
    )
    add("--folds", type=int, default=10)
    add("--curve", action="store_true", help="add learning curves, from 10%% to 90%% of the data")
    add("--search", action="store_true", help="search each recogniser's parameters inside each fold")
    add("--select", choices=("wrapper", "relieff", "merged"), help="choose features inside each fold")
    add("--keep", type=int, default=20, help="how many features to choose (default: 20)")
    add("--study", action="store_true", help="reproduce the published study on a corpus")
    add("--jobs", type=int, default=-1, help="processes to use (default: one a core)")
    add("--cluster", metavar="ADDRESS", help="run the folds on a Dask scheduler")


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    command = arguments[0] if arguments and arguments[0] in _COMMANDS else None
    if command:
        parser = _Parser(prog=f"sketchapp {command}", description=_COMMANDS[command][1].capitalize() + ".")
        _add_options(command, parser)
    else:
        listing = "\n".join(f"  {name:<11}{summary}" for name, (_, summary) in _COMMANDS.items())
        parser = _Parser(
            prog="sketchapp",
            description="Write and draw with one pen, and watch it become a diagram.",
            epilog=f"commands (each has its own --help):\n{listing}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        parser.add_argument(
            "file", metavar="FILE", type=Path, nargs="?", help="a sketch to open or create, or a file to import"
        )
        parser.add_argument("--version", action="version", version=f"sketchapp {__version__}")
        _add_window_options(parser)
    return parser.parse_args(arguments[bool(command) :], argparse.Namespace(command=command or "app"))


def main(arguments: Sequence[str] | None = None) -> int:
    options = parse(sys.argv[1:] if arguments is None else arguments)
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    try:
        module = importlib.import_module(f"sketchapp.cli.{_COMMANDS.get(options.command, ('window',))[0]}")
        status = getattr(module, f"run_{options.command}")(options) or 0
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again as it exits
        return 1
    except KeyboardInterrupt:
        return 130
    except ImportError as error:
        message = f"{error}; run 'sketchapp doctor'"
    except MemoryError:
        message = "there is not enough memory"
    except (SketchError, OSError) as error:
        message = str(error)
    except Exception as error:
        message = explained(f"the {options.command} command", error)
    print("sketchapp:", " ".join(message.split()), file=sys.stderr)
    return 1
