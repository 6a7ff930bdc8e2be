"""The XML of two research tools: MIT's sketch format, and the $1 and $N gesture logs."""

from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element

import numpy as np

from sketchapp.document.sketch import Sketch
from sketchapp.files import error_context
from sketchapp.formats.markup import number
from sketchapp.formats.page import Page, as_seen
from sketchapp.ink.clusters import reachable
from sketchapp.ink.stroke import Stroke, Style
from sketchapp.recognition.reading import Item, Reading
from sketchapp.recognition.vocabulary import SHAPE, TEXT

_HIMETRIC = 96 / 2540


def _stroke(
    points: list[Element], names: tuple[str, ...], key: int, scale: float = 1, style: Style | None = None
) -> Stroke:
    with error_context(f"stroke {key + 1}"):
        x, y = (np.array([number(point, name) for point in points]) * scale for name in names[:2])
        times, pressures = (
            np.array([number(point, name) for point in points if name in point.attrib]) for name in names[2:]
        )
        return Stroke.from_xy(
            x,
            y,
            times if len(times) == len(x) else None,
            pressures / 255 if len(pressures) == len(x) and pressures.any() else None,
            key,
            style,
        )


def parse_gesture(root: Element) -> Iterator[Page]:
    """One page, whose strokes are labelled with the gesture's name."""
    groups = [points for group in root.findall("Stroke") or [root] if (points := group.findall("Point"))]
    strokes = [_stroke(points, ("X", "Y", "T", "Pressure"), key) for key, points in enumerate(groups)]
    name = root.get("Name", "")
    label = name.split("~")[0] if "~" in name else name.rstrip("0123456789_- ")
    labels = [Item(SHAPE, tuple(range(len(strokes))), label)] if label and strokes else []
    yield Page(name or "gesture", Sketch(strokes), Reading(labels), root.get("Subject"))


def parse_mit(root: Element) -> Iterator[Page]:
    """Labels belong to substrokes; a stroke takes the label of most of its points."""
    by_id = {element.get("id"): element for element in root if element.tag in ("point", "shape")}

    def parts(shape: Element) -> list[Element]:
        return [by_id[name] for arg in shape.findall("arg") if (name := (arg.text or "").strip()) in by_id]

    def points_of(shape: Element) -> list[Element]:
        return [part for part in reachable(shape, parts) if part.tag == "point"]

    shapes = root.findall("shape")
    kind = {shape: shape.get("type", "").lower() for shape in shapes}
    drawn = [shape for shape in shapes if kind[shape] == "stroke"] or [
        shape for shape in shapes if kind[shape] == "substroke"
    ]
    inked = [(shape, points) for shape in drawn if (points := points_of(shape))]
    scale = _HIMETRIC if root.get("units") == "himetric" else 1
    strokes = []
    for key, (shape, points) in enumerate(inked):
        colour = int(number(shape, "color", 0)) & 0xFFFFFF
        strokes.append(
            _stroke(points, ("x", "y", "time", "pressure"), key, scale, Style(f"#{colour:06x}" if colour else None))
        )
    named = {
        point: shape for shape in shapes if kind[shape] not in ("stroke", "substroke") for point in points_of(shape)
    }
    groups: dict[Element, list[int]] = {}
    for key, (_, points) in enumerate(inked):
        if votes := Counter(named[point] for point in points if point in named):
            groups.setdefault(votes.most_common(1)[0][0], []).append(key)
    labels = [
        Item(TEXT, tuple(keys)) if kind[shape] in ("label", TEXT) else Item(SHAPE, tuple(keys), kind[shape])
        for shape, keys in groups.items()
    ]
    yield Page(root.get("id", "sketch"), Sketch(as_seen(strokes)), Reading(labels), root.findtext("sketcher/id"))
