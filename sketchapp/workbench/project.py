"""A study's folder: templates in project.toml, and each participant's drawings with their labels."""

import json
import re
import stat
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sketchapp.document.sketch_file import SUFFIX
from sketchapp.errors import SketchError
from sketchapp.files import error_context, interpreting, text_of, write_whole
from sketchapp.formats.importing import read_pages
from sketchapp.formats.page import Page
from sketchapp.recognition.reading import Item, Reading
from sketchapp.recognition.vocabulary import OTHER, SHAPE, TEXT
from sketchapp.versioning import check_version

FORMAT, VERSION = "sketchapp labels", 1
STARTER = """\
# A template is one task. Its name is also its drawings' file name, so keep it once drawings exist.
# Labels are paths in a tree, and each implies its parents. Those that do not begin with "text" are shapes.

[[template]]
name = "family"
prompt = "Draw a family tree of three generations, with a name for each person."
labels = ["text", "shape/node/rectangle", "shape/node/ellipse", "shape/connector/line", "shape/connector/arrow"]

[[template]]
name = "tea"
prompt = "Draw a flowchart for making a cup of tea."
labels = ["text", "shape/node/rectangle", "shape/node/diamond", "shape/node/ellipse", "shape/connector/arrow"]
"""


class Template(NamedTuple):
    """What a participant is asked to draw, and the labels that its strokes may get."""

    name: str
    prompt: str
    labels: tuple[str, ...]

    def tree(self) -> list[str]:
        """Every label and every parent, each parent before its children."""
        paths = dict.fromkeys(
            "/".join(parts[:depth])
            for parts in (label.split("/") for label in self.labels)
            for depth in range(1, len(parts) + 1)
        )
        place = {path: at for at, path in enumerate(paths)}
        return sorted(paths, key=lambda path: [place[path.rsplit("/", up)[0]] for up in range(path.count("/"), -1, -1)])

    def placed(self, label: str) -> str:
        """Where a label now stands in the tree. One that has been taken out keeps its old path."""
        tree = self.tree()
        return label if label in tree else next((path for path in tree if leaf(path) == leaf(label)), label)


def leaf(path: str) -> str:
    """The last name in a label's path."""
    return path.rpartition("/")[2]


class Group(NamedTuple):
    """Strokes that were labelled as one thing."""

    label: str  # its whole path
    strokes: tuple[int, ...]


class Drawing(NamedTuple):
    """One participant's answer to one template."""

    participant: int
    template: Template
    path: Path

    @property
    def draft(self) -> Path:
        """Where it is kept until it is finished."""
        return self.path.with_name(f"{self.path.stem}.draft{SUFFIX}")

    @property
    def labels_path(self) -> Path:
        return self.path.with_suffix(".labels.json")

    def finish(self, drawn: Path) -> None:
        """Takes this file as the drawing, which is read-only from then on."""
        with error_context(drawn):
            if self.path.exists():
                raise SketchError(f"{self.path.name} has been finished in another window, so this is left as it is")
            drawn.rename(self.path)
            self.path.chmod(self.path.stat().st_mode & (stat.S_IRUSR | stat.S_IRGRP | stat.S_IROTH))

    def groups(self) -> list[Group] | None:
        """None until someone has labelled it."""
        if not self.labels_path.exists():
            return None
        with error_context(self.labels_path), interpreting():
            check_version(stored := json.loads(self.labels_path.read_bytes()), FORMAT, VERSION)
            return [
                Group(self.template.placed(str(group["label"])), tuple(map(int, group["strokes"])))
                for group in stored["groups"]
            ]

    def save_groups(self, groups: list[Group]) -> None:
        """Labels go in a file of their own, so that the drawing is never written to."""
        with error_context(self.labels_path):
            write_whole(
                self.labels_path,
                json.dumps(
                    {"format": FORMAT, "version": VERSION, "groups": [group._asdict() for group in groups]}
                ).encode(),
            )

    def page(self) -> Page:
        """The drawing with its labels."""
        (page,) = read_pages(self.path)
        groups = [
            group for group in self.groups() or () if group.strokes and page.sketch.strokes.keys() >= set(group.strokes)
        ]
        labels = {
            group: None if group.label.split("/")[0] == TEXT else OTHER if group.label == SHAPE else leaf(group.label)
            for group in groups
        }
        items = (Item(SHAPE if label else TEXT, group.strokes, label) for group, label in labels.items())
        paths = {group.strokes[0]: group.label for group in groups}
        return Page(
            f"{self.template.name}-{self.participant}",
            page.sketch,
            Reading(items),
            str(self.participant),
            label_paths=paths,
        )


class Project:
    """A folder of templates, drawings and labels."""

    def __init__(self, folder: Path) -> None:
        self.folder, path = folder, folder / "project.toml"
        with error_context(path), interpreting():
            listed = tomllib.loads(text_of(path.read_bytes()))["template"]
            self.templates = [
                Template(each["name"], str(each["prompt"]), tuple(label.strip("/") for label in each["labels"]))
                for each in listed
            ]
            names = [template.name for template in self.templates]
            if not names or len(set(names)) < len(names) or not all(re.fullmatch(r"\w[\w -]*", name) for name in names):
                raise SketchError("each template needs its own name, of letters, digits, spaces and hyphens")

    def participants(self) -> list[int]:
        """The numbers of those who have a folder, in order."""
        return sorted(
            int(found[1]) for path in self.folder.iterdir() if (found := re.fullmatch(r"participant-(\d+)", path.name))
        )

    def drawing(self, participant: int, template: Template) -> Drawing:
        """This participant's answer to this template, whether or not it has been drawn."""
        return Drawing(participant, template, self.folder / f"participant-{participant}" / f"{template.name}{SUFFIX}")

    def finished(self) -> list[Drawing]:
        """By participant. Drawings whose template has gone are still there."""
        drawings = []
        for participant in self.participants():
            stems = [
                path.stem
                for path in sorted((self.folder / f"participant-{participant}").glob(f"*{SUFFIX}"))
                if "." not in path.stem
            ]
            templates = {template.name: template for template in self.templates if template.name in stems}
            drawings += [
                self.drawing(participant, templates.get(stem, Template(stem, "", (TEXT, SHAPE))))
                for stem in dict.fromkeys([*templates, *stems])
            ]
        return drawings


def pages_in(path: Path) -> Iterator[Page]:
    """A project's finished drawings, or a file's pages."""
    return (drawing.page() for drawing in Project(path).finished()) if path.is_dir() else read_pages(path)


def labelled_pages(path: Path) -> list[Page]:
    """Those of `pages_in` that have labels. Raises SketchError if none has."""
    if not (pages := [page for page in pages_in(path) if len(page.labels)]):
        raise SketchError(f"{path}: it has no labelled ink")
    return pages
