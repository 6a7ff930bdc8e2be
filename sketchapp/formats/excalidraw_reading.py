"""Reads Excalidraw scenes. Freehand arrives as ink; shapes, arrows, frames and their labels arrive as elements."""

import base64
import cmath
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sketchapp.beautify.looks import forms_for
from sketchapp.document.elements import BESIDE, CENTRED, INSIDE, Element
from sketchapp.document.records import CENTRE, LEFT, Image, Note
from sketchapp.document.sketch import Sketch, blob_name
from sketchapp.errors import SketchError
from sketchapp.files import error_context
from sketchapp.formats.excalidraw import FREEHAND, HALF_PRESSURE, HEADS, OWN_GROUP, Json
from sketchapp.formats.page import Page
from sketchapp.ink.geometry import Box, Points, distances_to
from sketchapp.ink.index import SpatialIndex
from sketchapp.ink.stroke import Stroke, Style
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import SHAPE, TEXT
from sketchapp.render import curves, photos
from sketchapp.render.connectors import BENT, CURVED, ELBOWED, STRAIGHT, Connector, Course, connector_marks
from sketchapp.render.forms import DIAMOND, RECTANGLE, Form
from sketchapp.render.palette import PRINT, parse_colour
from sketchapp.render.wrapping import block_box

_PACK = "general"  # whose symbols the elements are
_FRAMES = ("frame", "magicframe")
_SHAPES = ("rectangle", "ellipse", "diamond", *_FRAMES)
_HEADS = {theirs: ours for ours, theirs in reversed(HEADS.items())} | {"circle": "dot", "circle_outline": "dot"}
_USUAL_INKS = ("#1e1e1e", "#000000", PRINT.ink)  # Excalidraw's, its earlier one, and ours: no choice of colour
_SIMULATED_FREEHAND = 2.6  # as FREEHAND, for a stroke drawn briskly with a mouse, which Excalidraw thins
_HIGHLIGHTER_OPACITY = 50  # per cent, at most
_HATCHED = 0.4  # the opacity of the even fill that stands for a hatched one
_CORNER_SHARE, _CORNER_RADIUS = 0.25, 32.0  # Excalidraw's rounding: of the shorter side, and at most
_FRAME_NAME_SIZE, _FRAME_NAME_RISE = 14.0, 22.0
_LABEL_ROOM = {"ellipse": 0.707, "diamond": 0.5}  # of the width, where it is not all of it
_PADDING = 5.0  # round a label
_REACH = 20.0  # from an arrow's loose end to what it is taken to point at
_LONGEST_KIND = 30  # characters of an unknown element's type that are reported
_USUAL_FONT_SIZE = 20


def _box(record: Json) -> Box:
    corner = complex(record["x"], record["y"])
    return Box.around(np.array([corner, corner + complex(record["width"], record["height"])]))


def _turn(record: Json) -> complex:
    return cmath.rect(1, record.get("angle") or 0)


def _points(record: Json) -> Points:
    points = complex(record["x"], record["y"]) + np.array([complex(*point[:2]) for point in record["points"]])
    if not len(points) or not record.get("angle"):
        return points
    centre = Box.around(points).centre
    with np.errstate(invalid="ignore"):  # an infinite point is refused by name when it is made a stroke
        return centre + (points - centre) * _turn(record)


def _colour(record: Json) -> str | None:
    colour = parse_colour(record.get("strokeColor"))
    return None if colour in _USUAL_INKS else colour


def _is_dashed(record: Json) -> bool:
    return record.get("strokeStyle") in ("dashed", "dotted")


def _fill(record: Json) -> str | None:
    said = record.get("backgroundColor", "transparent")
    if said == "transparent" or not (colour := parse_colour(said)):
        return None
    alpha = int(said[7:], 16) if said.startswith("#") and len(said) == len("#rrggbbaa") else 255
    opacity = min(max(record.get("opacity", 100) / 100, 0), 1) * (
        1 if record.get("fillStyle") in (None, "solid") else _HATCHED
    )
    return f"{colour}{round(alpha * opacity):02x}"


def _is_unseen(record: Json) -> bool:
    return record.get("strokeColor") == "transparent" and not _fill(record)


def _ours(record: Json, name: str) -> str | None:
    """What our own export noted of a figure that Excalidraw lacks."""
    notes = record.get("customData")
    said = notes.get(name) if isinstance(notes, dict) else None
    return said if isinstance(said, str) else None


def _form(record: Json) -> Form:
    kind, box, turn = record["type"], _box(record), _turn(record)
    if kind == "ellipse":
        return Form(kind, box, turn=turn)
    if kind == "diamond":
        return Form(kind, box, curves.polygon(DIAMOND), turn=turn)
    if kind in _FRAMES or not (roundness := record.get("roundness")) or not min(box.width, box.height):
        return Form("rectangle", box, curves.polygon(RECTANGLE), turn=turn)
    radius = roundness.get("value") or _CORNER_RADIUS
    share = min(radius / min(box.width, box.height), 0.5 if roundness.get("value") else _CORNER_SHARE)
    return Form("rounded-rectangle", box, rounding=share, turn=turn)


def _course(record: Json, points: Points) -> Course:
    if record.get("elbowed"):
        return Course(ELBOWED, points)
    return Course(STRAIGHT if len(points) == 2 else CURVED if record.get("roundness") else BENT, points)


class _Reader:
    def __init__(self, records: list[Json], files: Json) -> None:
        self._files = files
        self.sketch, self.left_out = Sketch(), Counter[str]()
        self._records = {record.get("id"): record for record in records}
        self._keys: dict[object, int] = {}  # what each record has become, by its id
        self._elements: dict[int, Element] = {}
        self._outlines: dict[str, list[Json]] = {}  # the lines that draw each of our own figures
        self._groups: dict[str, int] = {}
        self._places, self._handwriting = SpatialIndex(), SpatialIndex()
        self._added: list[tuple[Json, int]] = []
        for record in records:
            if (whole := _ours(record, "outlineOf")) in self._records and whole:
                self._outlines.setdefault(whole, []).append(record)
        for count, record in enumerate(records, 1):
            with error_context(f"element {count}"):
                self._add(record)
        self._places.update({key: each.form.bounds for key, each in self._elements.items() if each.form})
        self._frames = {key: self._keys.get(record["frameId"]) for record, key in self._added if record.get("frameId")}
        for record, key in self._added:
            self._bind(record, key)
        for element in self._elements.values():
            key = self.sketch.new_id()
            self.sketch.elements[key] = replace(element, id=key, parent=self._container(element))

    # Content

    def _add(self, record: Json) -> None:
        kind, first = record["type"], self.sketch.next_id
        if record.get("isDeleted") or _ours(record, "outlineOf") in self._outlines:
            return
        if kind == "text":
            self._add_text(record)
        elif kind == "freedraw":
            self._add_freehand(record)
        elif kind in ("line", "arrow"):
            self._add_line(record)
        elif kind in _SHAPES:
            self._add_shape(record)
        elif kind == "image" and record.get("fileId") in self._files:
            self._add_picture(record)
        else:
            self.left_out[str(kind)[:_LONGEST_KIND]] += 1
        if self.sketch.next_id > first:
            self._keys[record.get("id")] = first
            self._added.append((record, first))
            if groups := [name for name in record.get("groupIds") or () if not name.startswith(OWN_GROUP)]:
                number = self._groups.setdefault(groups[-1], first)
                self.sketch.groups |= dict.fromkeys(range(first, self.sketch.next_id), number)

    def _stroke(self, points: Points, style: Style, pressures: list[float] | None = None) -> int:
        key = self.sketch.new_id()
        self.sketch.strokes[key] = Stroke.from_xy(points.real, points.imag, None, pressures, key, style)
        return key

    def _add_freehand(self, record: Json) -> None:
        if not len(points := _points(record)):
            return
        pressures = record.get("pressures", ())
        is_real = not record.get("simulatePressure") and len(pressures) == len(points)
        width = record.get("strokeWidth", 1) * (FREEHAND if is_real else _SIMULATED_FREEHAND)
        style = Style(_colour(record), width, record.get("opacity", 100) <= _HIGHLIGHTER_OPACITY)
        key = self._stroke(points, style, pressures if is_real and set(pressures) != {HALF_PRESSURE} else None)
        self._handwriting.update({key: self.sketch.strokes[key].box})

    def _add_line(self, record: Json) -> None:
        """A plain line may be a rule, an underline or part of a figure, so it is read as ink is."""
        if len(points := _points(record)) < 2:
            return
        style, course = Style(_colour(record), record.get("strokeWidth", 1)), _course(record, points)
        if record["type"] == "line":
            fill = _fill(record) if abs(points[0] - points[-1]) < _REACH and len(points) > 3 else None
            self._stroke(curves.flattened(course.curve), replace(style, dashed=_is_dashed(record), fill=fill))
            return
        said = record.get("startArrowhead"), record.get("endArrowhead", "arrow")
        first, last = (_HEADS.get(head, "open") if head else None for head in said)
        connector = Connector(course, (first, last), _is_dashed(record))
        marks = connector_marks(connector, style.width, style.colour, 1.0)
        strokes = tuple(self._stroke(curves.flattened(mark.curve), style) for mark in marks)
        label = "arrow" if first or last else "line"
        self._elements[strokes[0]] = Element(
            Item(SHAPE, strokes, label, accepted=True), _PACK, label, connector=connector
        )

    def _add_shape(self, record: Json) -> None:
        form, pen = _form(record), record
        paths = [] if _is_unseen(record) else [form.outline]
        if lines := self._outlines.get(record.get("id", "")):
            drawn = [line for line in lines if line.get("strokeColor") != "transparent" and not line.get("isDeleted")]
            paths, pen = [*paths, *map(_points, drawn)], (drawn or [record])[0]
            fitted = forms_for([_ours(record, "figure") or ""], paths, 1.0) if paths else iter(())
            form = replace(next(fitted, form), box=form.box) if form.turn == 1 else next(fitted, form)
        if not paths:
            return
        style = Style(_colour(pen), pen.get("strokeWidth", 1))
        strokes = tuple(self._stroke(path, style) for path in paths)
        if min(form.box.width, form.box.height) > 0:
            item = Item(SHAPE, strokes, form.figure, accepted=True)
            fill = next(filter(None, map(_fill, [record, *(lines or ())])), None)
            self._elements[item.key] = Element(item, _PACK, form.figure, form=form, fill=fill, dashed=_is_dashed(pen))
        if record["type"] in _FRAMES and record.get("name") and strokes[0] in self._elements:
            name = Note(str(record["name"]), form.box.corner - 1j * _FRAME_NAME_RISE, _FRAME_NAME_SIZE)
            self.sketch.notes[key := self.sketch.new_id()] = name
            self._name(key, strokes[0], BESIDE)

    def _add_picture(self, record: Json) -> None:
        """One that cannot be used is only counted, so that it does not keep the scene from being opened."""
        box, (across, down), crop = _box(record), record.get("scale") or (1, 1), None
        corners = box.places(RECTANGLE) - box.centre
        corners = box.centre + (corners.real * np.sign(across) + 1j * corners.imag * np.sign(down)) * _turn(record)
        if part := record.get("crop"):
            crop = Box.around(
                Box(0, 0, part["naturalWidth"], part["naturalHeight"]).shares(_box(part).places([0, 1 + 1j]))
            )
        try:
            data = photos.placed(
                base64.b64decode(self._files[record["fileId"]]["dataURL"].partition(",")[2]), corners, crop
            )
        except (SketchError, ValueError):
            self.left_out["image"] += 1
            return
        self.sketch.blobs[blob_name(data)] = data
        self.sketch.images[self.sketch.new_id()] = Image(blob_name(data), Box.around(corners))

    def _add_text(self, record: Json) -> None:
        if record["text"] is None:
            return
        corner, size = complex(record["x"], record["y"]), float(record.get("fontSize", _USUAL_FONT_SIZE))
        align = {"center": CENTRE, "right": "right"}.get(record.get("textAlign", ""), LEFT)
        note, container = Note(str(record["text"]), corner, size, _colour(record), align=align), self._holder(record)
        width = record.get("width") if record.get("autoResize") is False else None
        if container and container["type"] in _SHAPES:
            width = _box(container).width * _LABEL_ROOM.get(container["type"], 1) - 2 * _PADDING
        if (whole := record.get("originalText")) and whole != note.text and width and width > 0:  # it was wrapped
            note = replace(note, text=str(whole), width=width)
        # Our letters have other widths, so the text keeps to the side that it is aligned with.
        share, box = {LEFT: 0, CENTRE: 0.5}.get(align, 1), block_box(note)
        spare = complex(record.get("width", box.width) - box.width, record.get("height", box.height) - box.height)
        note = replace(note, corner=corner + complex(share * spare.real, spare.imag / 2 if container else 0))
        self.sketch.notes[key := self.sketch.new_id()] = note
        if not container or _is_unseen(container) and container["id"] not in self._outlines:
            self._places.update({key: note.box})

    def _holder(self, text: Json) -> Json | None:
        container = self._records.get(text.get("containerId")) if text.get("containerId") else None
        return container if container and not container.get("isDeleted") else None

    # Bindings

    def _name(self, note: int, named: int, stands: str) -> None:
        item = Item(TEXT, (note,), text=self.sketch.notes[note].text, of=named, accepted=True)
        self._elements[note] = Element(item, _PACK, stands=stands)

    def _bind(self, record: Json, key: int) -> None:
        if record["type"] == "arrow":
            self._bind_arrow(record, self._elements[key])
        container = self._holder(record) if record["type"] == "text" else None
        if container and (named := self._elements.get(self._keys.get(container["id"], -1))):
            is_in_middle = record.get("verticalAlign", "middle") == "middle" and record.get("textAlign") == "center"
            self._name(key, named.key, BESIDE if named.connector else CENTRED if is_in_middle else INSIDE)

    def _bind_arrow(self, record: Json, arrow: Element) -> None:
        assert arrow.connector
        ends = []
        for side, tip in zip(("start", "end"), arrow.connector.course.points[[0, -1]].tolist(), strict=True):
            end = self._bound((record.get(f"{side}Binding") or {}).get("elementId"))
            ends.append(self._pointed_at(tip) if end is None else end)
            if ends[-1] is None and self._handwriting.meeting(Box.at(tip, 2 * _REACH, 2 * _REACH)):
                self._leave_as_ink(arrow)
                return
        self._elements[arrow.key] = arrow.with_item(source=ends[0], target=ends[1])

    def _leave_as_ink(self, arrow: Element) -> None:
        """Only the recogniser can tell which handwriting or drawing an arrow points at."""
        assert arrow.connector
        shaft = self.sketch.strokes[arrow.key]
        self.sketch.strokes[arrow.key] = replace(shaft, style=replace(shaft.style, dashed=arrow.connector.dashed))
        del self._elements[arrow.key]
        self._elements = {key: each for key, each in self._elements.items() if each.item.of != arrow.key}

    def _bound(self, name: str | None) -> int | None:
        """An unseen box stands for the text in it."""
        record = self._records.get(name) if name else None
        labels = [each.get("id") for each in (record or {}).get("boundElements") or () if each.get("type") == "text"]
        keys = (self._keys.get(each) for each in ([name, *labels] if record else ()))
        return next((key for key in keys if key in self._elements or key in self.sketch.notes), None)

    def _pointed_at(self, tip: complex) -> int | None:
        def distance(key: int) -> float:
            form = element.form if (element := self._elements.get(key)) else None
            outline = form.outline if form else self.sketch.notes[key].box.places([*RECTANGLE, 0])
            return float(distances_to(outline, np.array([tip]))[0])

        near = sorted(self._places.meeting(Box.at(tip, 2 * _REACH, 2 * _REACH)))
        return min((key for key in near if distance(key) <= _REACH), key=distance, default=None)

    def _container(self, element: Element) -> int | None:
        """The smallest shape round it. A frame also holds whatever says that it is in that frame."""
        content = self.sketch.content(element.key)
        assert content
        if element.item.is_text and element.stands != BESIDE:
            return element.item.of
        box = element.form.bounds if element.form else content.box
        around = [self._elements.get(key) for key in self._places.meeting(box)]
        bounds = {each.key: each.form.bounds for each in around if each and each.form}
        holders = [key for key, outer in bounds.items() if outer != box and outer.encloses(box)]
        holders += [
            key
            for key, outer in bounds.items()
            if key == self._frames.get(element.key) and outer.diagonal > box.diagonal
        ]
        return min(holders, key=lambda key: bounds[key].diagonal, default=None)


def parse(text: str) -> Iterator[Page]:
    """The scene as one page. Raises SketchError for JSON that is no scene."""
    scene = json.loads(text)
    if not isinstance(scene, dict) or not isinstance(scene.get("elements"), list):
        raise SketchError('it is not an Excalidraw scene: it has no list of "elements"')
    reader = _Reader(scene["elements"], scene.get("files") or {})
    yield Page("scene", reader.sketch, left_out=reader.left_out)
