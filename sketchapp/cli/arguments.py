"""The command line's grammar: a function for each command adds its arguments."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, NoReturn

from sketchapp import __version__

_PACK = "the kind of diagram; 'sketchapp packs' lists them"
_DEFAULT_COMMAND = "app"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see '{self.prog} --help')\n")


def _add_version(parser: _Parser) -> None:
    parser.add_argument("--version", action="version", version=f"sketchapp {__version__}")


def _add_force(parser: _Parser) -> None:
    parser.add_argument("--force", action="store_true", help="replace files that would otherwise be left alone")


def _add_windowed(parser: _Parser) -> None:
    parser.add_argument("--windowed", action="store_true", help="do not fill the screen")


def _add_reading(parser: _Parser, pack_help: str = f"{_PACK}; auto picks one") -> None:
    parser.add_argument("--pack", help=pack_help)
    parser.add_argument("--language", help="read handwriting with Tesseract in this language, such as deu")


def _app(parser: _Parser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", type=Path, nargs="?", help="a sketch to open or create, or a file to import")
    _add_reading(parser)
    _add_windowed(parser)
    add("--alert", action="store_true", help="show a failure in a message box too, as launchers need")
    _add_version(parser)


def _demo(parser: _Parser) -> None:
    _add_reading(parser, _PACK)
    _add_windowed(parser)


def _recognize(parser: _Parser) -> None:
    parser.add_argument("source", metavar="IN", type=Path)
    _add_reading(parser)
    add = parser.add_mutually_exclusive_group().add_argument
    add("--live", action="store_true", help="feed the strokes one at a time, adding pen_up and ms")
    add("--as", dest="taken_as", choices=("text", "symbol"), help="take each page as handwriting, or as one symbol")


def _convert(parser: _Parser) -> None:
    add = parser.add_argument
    add("source", metavar="IN", type=Path)
    add("target", metavar="OUT", type=Path)
    _add_reading(parser)
    _add_force(parser)
    add("--view", choices=("ink", "clean"), help="default: clean for .drawio and .excalidraw, otherwise ink")
    add("--to", default="pdf", metavar="EXTENSION", help="the format, when IN is a folder (default: pdf)")
    add("--guess", action="store_true", help="take the best guess for everything, however unsure")
    add("--tidy", action=argparse.BooleanOptionalAction, help="tidy the clean view (default: only with --guess)")
    add("--arrange", choices=("layered", "tree", "radial"), help="lay each diagram out afresh, in the clean view")
    add("--pages", metavar="RANGE", help="only these pages, such as 2-4,7")
    papers = ("fit", "a4", "letter", "a5", "a3", "slide")
    add("--paper", choices=papers, help="cut a canvas into such pages, or fit it on one (default: a4 if it is long)")
    add("--transparent", action="store_true", help="leave the paper out of a .png or an .svg")


def _versions(parser: _Parser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", type=Path, nargs="?", help="a sketch, even one that is gone; without it, all")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--restore", type=int, metavar="N", help="write version N, where 1 is the latest")
    action.add_argument("--clear", action="store_true", help="delete the versions for good")
    add("--out", type=Path, help="where to restore it (default: beside FILE, as '(restored)')")
    _add_force(parser)


def _packs(parser: _Parser) -> None:
    add = parser.add_argument
    add("--add", type=Path, metavar="FILE", help="install a .sketchpack file")
    add("--export", nargs=2, metavar=("NAME", "FILE"), help="write one of your packs as a .sketchpack file")
    _add_force(parser)


def _learn(parser: _Parser) -> None:
    parser.add_argument("data", metavar="DATA", type=Path, nargs="+")
    parser.add_argument("--pack", default="general", help=_PACK)


def _train(parser: _Parser) -> None:
    add = parser.add_argument
    add("name", metavar="NAME")
    add("data", metavar="DATA", type=Path, nargs="+")
    add("--add", action="store_true", help="keep the examples that the pack has already")
    add("--recogniser", help="a workbench recogniser for the symbols, in place of the ensemble")
    add("--divider", help="a workbench recogniser to tell text from shape")
    _add_force(parser)


def _features(parser: _Parser) -> None:
    add = parser.add_argument
    add("source", metavar="IN", type=Path)
    add("target", metavar="OUT", type=Path)
    add("--features", nargs="+", metavar="NAME", help="features or categories to keep (default: all)")
    add("--participants", nargs="+", metavar="ID", help="keep only these writers' drawings")
    add("--drawings", nargs="+", metavar="PATTERN", help="keep only drawings whose ids match, such as 'tree-*'")
    _add_force(parser)


def _evaluate(parser: _Parser) -> None:
    add = parser.add_argument
    add("data", metavar="DATA", type=Path, nargs="+", help="labelled sets or projects; with --study, the corpus folder")
    add("--out", type=Path, default=Path("report.html"), help="the report; its figures go beside it as .json")
    add("--task", choices=("divider", "symbol"), default="divider")
    add("--recognisers", nargs="+", metavar="NAME", help="default: a quick few; 'all' for every one")
    splits = ("folds", "writers", "random", "sets")
    add("--split", choices=splits, default="writers", help="how data is held back (default: writers)")
    add("--folds", type=int, default=10)
    add("--curve", action="store_true", help="add learning curves, from 10%% to 90%% of the data")
    add("--search", action="store_true", help="search each recogniser's parameters inside each fold")
    add("--select", choices=("wrapper", "relieff", "merged"), help="choose features inside each fold")
    add("--keep", type=int, default=20, help="how many features to choose (default: 20)")
    add("--study", action="store_true", help="reproduce the published study on a corpus")
    add("--jobs", type=int, default=-1, help="processes to use (default: one a core)")
    add("--cluster", metavar="ADDRESS", help="run the folds on a Dask scheduler")
    _add_force(parser)


def _project(parser: _Parser) -> None:
    add = parser.add_argument
    add("project", metavar="PROJECT", type=Path, help="a folder with a project.toml; collect makes a starter one")
    add("--participant", type=int, help="their number; collect takes the next free one by default")
    _add_windowed(parser)


def _launcher(parser: _Parser) -> None:
    parser.add_argument("action", choices=("add", "remove"))


class Command(NamedTuple):
    """It is run by the function `run_NAME` in that module of this package."""

    module: str
    summary: str
    add_arguments: Callable[[_Parser], None] = lambda parser: None


COMMANDS = {
    "app": Command("window", "open the app; this is what happens if no command is named", _app),
    "demo": Command("starting", "open the app and watch it draw an example", _demo),
    "recognize": Command("recognize", "print what each page of ink says, a JSON line a page", _recognize),
    "convert": Command("convert", "convert a file, or a folder of them, by extension", _convert),
    "versions": Command("versions", "list, restore or clear a sketch's earlier versions", _versions),
    "packs": Command("packs", "list the packs, or share and add your own", _packs),
    "learn": Command("learning", "take labelled pages as your corrections", _learn),
    "train": Command("learning", "make a new pack from labelled symbols or diagrams", _train),
    "features": Command("workbench", "write the feature table, a row a stroke, as .csv or .arff", _features),
    "evaluate": Command("workbench", "compare recognisers on labelled ink, and write a report", _evaluate),
    "collect": Command("workbench", "have participants draw a project's tasks", _project),
    "label": Command("workbench", "label a project's drawings", _project),
    "launcher": Command(
        "launcher", "add or remove your launcher, and opening .sketch files by double click", _launcher
    ),
    "doctor": Command("doctor", "check the display, pen, models, Tesseract and folders, and name the log"),
}


def _is_misspelt_command(file: Path | None, further_arguments: Sequence[str]) -> bool:
    return bool(file and further_arguments and not file.suffix and not file.exists())


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    """The options, with the command's name as `command`. Exits with one line if they are wrong."""
    parser = _Parser(
        prog="sketchapp",
        usage="%(prog)s [FILE] [--pack PACK] [--language LANGUAGE] [--windowed]\n       %(prog)s COMMAND ...",
        description="Write and draw with one pen, and watch it become a diagram. FILE is a sketch to open or create, "
        "or a file to import.",
    )
    _add_version(parser)
    commands = parser.add_subparsers(
        title="commands (each has its own --help)", dest="command", metavar="COMMAND", prog="sketchapp"
    )
    for name, command in COMMANDS.items():
        sentence = f"{command.summary[0].upper()}{command.summary[1:]}."
        command.add_arguments(commands.add_parser(name, help=command.summary, description=sentence))
    if not arguments or arguments[0] not in (*COMMANDS, "-h", "--help"):
        arguments = [_DEFAULT_COMMAND, *arguments]
    options, unknown = parser.parse_known_args(arguments)
    if options.command == _DEFAULT_COMMAND and _is_misspelt_command(options.file, unknown):
        parser.error(f"there is no command called {str(options.file)!r}")
    if unknown:  # argparse would point at the wrong help
        commands.choices[options.command].error(f"unrecognized arguments: {' '.join(unknown)}")
    return options
