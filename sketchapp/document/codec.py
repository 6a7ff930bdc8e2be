"""A sketch's records as JSON values, and back. docs/sketch-format.md describes them."""

import base64
from collections.abc import Callable
from dataclasses import fields
from typing import Any, NamedTuple

import numpy as np

from sketchapp.document import packing
from sketchapp.document.elements import BESIDE, Contact, Element
from sketchapp.document.records import LEFT, Image, Note, Sheet, checked_box
from sketchapp.ink.geometry import Box, Points, as_xy, from_xy
from sketchapp.ink.stroke import (
    MAX_COORDINATE,
    PIXEL_STEPS,
    PRESSURE_STEPS,
    TIME_STEPS,
    Placement,
    Stroke,
    Style,
    checked_colour,
    checked_fill,
)
from sketchapp.recognition.reading import Alternative, Correction, Item, Word
from sketchapp.render.connectors import Connector, Course
from sketchapp.render.forms import Form
from sketchapp.render.scene import Text

Json = dict[str, Any]
_CHANNEL_STEPS = {"t": TIME_STEPS, "p": PRESSURE_STEPS}


def _pair(point: complex) -> list[float]:
    return [point.real, point.imag]


def _fields(record: Any) -> Json:
    return {field.name: getattr(record, field.name) for field in fields(record)}


def _present(record: Json) -> Json:
    return {name: value for name, value in record.items() if value is not None and value is not False and value != ()}


def encode_stroke(stroke: Stroke, with_ink: bool = True) -> Json:
    """Without `with_ink`, only what a move or a restyle can change."""
    (scale, shift), steps = stroke.placement, [PIXEL_STEPS * stroke.zoom] * 2
    record = vars(stroke.style) | {
        "placement": None if stroke.placement == Placement() else [scale, *_pair(shift)],
        "bent": None if stroke.bent is None else packing.pack([stroke.bent.real, stroke.bent.imag], steps),
    }
    if with_ink:
        extra = {name: each for name, each in (("t", stroke.times), ("p", stroke.pressures)) if each is not None}
        channels = [stroke.drawn.real, stroke.drawn.imag, *extra.values()]
        record["ink" + "".join(extra)] = packing.pack(channels, steps + [_CHANNEL_STEPS[name] for name in extra])
        record["zoom"] = None if stroke.zoom == 1 else stroke.zoom
    return _present(record)


INK_FIELDS = ("ink", "inkp", "inkt", "inktp")  # named after the channels that follow x and y


def has_ink(record: Json) -> bool:
    return not record.keys().isdisjoint(INK_FIELDS)


def decode_stroke(key: int, record: Json, earlier: Stroke | None) -> Stroke:
    """A record with no ink changes the earlier stroke."""
    scale, x, y = map(float, record.get("placement", (1, 0, 0)))
    flags, fill = _optional(bool, record, "highlighter", "dashed"), checked_fill(record.get("fill"))
    style = Style(checked_colour(record.get("colour")), float(record["width"]), fill=fill, **flags)
    if has_ink(record) or not earlier:
        earlier = _ink(key, record)
    bent = None
    if "bent" in record:
        across, down = packing.unpack(record["bent"], [PIXEL_STEPS * earlier.zoom] * 2)
        bent = across + 1j * down
    placement = Placement(scale, complex(x, y))
    return Stroke(key, earlier.drawn, earlier.times, earlier.pressures, style, earlier.zoom, placement, bent).checked()


def _ink(key: int, record: Json) -> Stroke:
    (field,) = record.keys() & INK_FIELDS
    zoom, extra = float(record.get("zoom", 1)), field.removeprefix("ink")
    if not zoom > 0:
        raise ValueError("a stroke's zoom is not above 0")
    x, y, *rest = packing.unpack(record[field], [PIXEL_STEPS * zoom] * 2 + [_CHANNEL_STEPS[name] for name in extra])
    channels = dict(zip(extra, rest, strict=True))
    return Stroke(key, x + 1j * y, channels.get("t"), channels.get("p"), zoom=zoom)


def _optional(kind: Callable[[Any], Any], record: Json, *names: str) -> Json:
    return {name: kind(record[name]) for name in names if record.get(name) is not None}


def _ids(values: list[int]) -> tuple[int, ...]:
    return tuple(map(int, values))


def _note(record: Json) -> Note:
    return Note(
        str(record["text"] or ""),
        complex(*record["corner"]),
        float(record["size"]),
        checked_colour(record.get("colour")),
        **_optional(bool, record, "bold") | _optional(float, record, "width") | _optional(str, record, "align"),
    )


def _encode_note(note: Note) -> Json:
    plain = _fields(note) | {"corner": _pair(note.corner), "align": None if note.align == LEFT else note.align}
    return _present(plain)


def _box(sides: list[float]) -> Box:
    return checked_box(Box(*map(float, sides)), "a box")


def _sheet(record: Json) -> Sheet:
    return Sheet(_box(record["box"]), **_optional(str, record, "ruling", "blob") | _optional(int, record, "number"))


def _correction(record: Json) -> Correction:
    known = _optional(str, record, "kind", "label", "figure", "text") | _optional(int, record, "source", "target")
    return Correction(
        _ids(record["strokes"]),
        doubts=_ids(record.get("doubts", [])),
        **known | _optional(bool, record, "keep_ink", "type_anyway"),
    )


def decode_item(record: Json) -> Item:
    """Raises if the record is malformed."""
    return Item(
        str(record["kind"]),
        (int(record["strokes"][0]), *_ids(record["strokes"][1:])),
        confidence=float(record["confidence"]),
        links=_ids(record.get("links", [])),
        alternatives=tuple(Alternative(str(value), float(chance)) for value, chance in record.get("alternatives", ())),
        words=tuple(Word(str(text), _ids(strokes)) for text, strokes in record.get("words", ())),
        word_confidences=tuple(map(float, record.get("word_confidences", ())[: len(record.get("words", ()))])),
        **_optional(str, record, "label", "text")
        | _optional(int, record, "source", "target", "of")
        | _optional(bool, record, "pinned", "keep_ink", "type_anyway", "accepted"),
    )


def _points(pairs: list[list[float]], fewest: int = 2) -> Points:
    points = from_xy(np.array(pairs, float).reshape(-1, 2))
    if len(points) < fewest or not (np.abs(points) <= 4 * MAX_COORDINATE).all():
        raise ValueError("an element has an impossible outline")
    return points


def _point(pair: list[float]) -> complex:
    return complex(_points([pair], 1)[0])


def _curve(pairs: list[list[float]]) -> Points:
    if len(curve := _points(pairs)) % 3 != 1:
        raise ValueError("a curve lacks some of its control points")
    return curve


def _encode_form(form: Form) -> Json:
    return _present(
        {
            "figure": form.figure,
            "box": form.box,
            "pattern": None if form.pattern is None else as_xy(form.pattern).tolist(),
            "rounding": form.rounding or None,
            "turn": None if form.turn == 1 else _pair(form.turn),
            "drawing": form.drawing and [as_xy(curve).tolist() for curve in form.drawing],
            "text_share": None if form.text_share == 1 else form.text_share,
            "text_box": form.text_box,
            "cells": form.cells,
        }
    )


def _form(record: Json) -> Form:
    return Form(
        str(record["figure"]),
        _box(record["box"]),
        drawing=tuple(map(_curve, record.get("drawing", ()))) or None,
        cells=tuple(tuple(map(_box, column)) for column in record.get("cells", ())),
        **_optional(_curve, record, "pattern")
        | _optional(float, record, "rounding", "text_share")
        | _optional(_point, record, "turn")
        | _optional(_box, record, "text_box"),
    )


def _encode_connector(connector: Connector) -> Json:
    course, heads, dashed = connector
    return _present({"style": course.style, "points": as_xy(course.points).tolist(), "heads": heads, "dashed": dashed})


def _connector(record: Json) -> Connector:
    first, last = (head and str(head) for head in record["heads"])
    course = Course(str(record["style"]), _points(record["points"]))
    return Connector(course, (first, last), bool(record.get("dashed")))


def _encode_type(text: Text) -> Json:
    turn = None if text.turn == 1 else _pair(text.turn)
    return _present(text._asdict() | {"origin": _pair(text.origin), "turn": turn})


def _type(record: Json) -> Text:
    if not 0 < (size := float(record["size"])) <= MAX_COORDINATE:
        raise ValueError("an element's type has an impossible size")
    rest = _optional(_point, record, "turn") | _optional(bool, record, "bold")
    return Text(str(record["text"]), _point(record["origin"]), size, checked_colour(record.get("colour")), **rest)


def _encode_element(element: Element) -> Json:
    record = _fields(element) | {
        "id": None,
        "item": _present(vars(element.item)),
        "form": element.form and _encode_form(element.form),
        "connector": element.connector and _encode_connector(element.connector),
        "ports": element.ports != (None, None) and [port if port is None else _pair(port) for port in element.ports],
        "contacts": tuple([anchor, *_pair(share)] for anchor, share in element.contacts),
        "facing": element.facing and _pair(element.facing),
        "type": tuple(map(_encode_type, element.type)),
        "stands": element.stands != BESIDE and element.stands,
    }
    return _present(record) | ({"dashed": False} if element.dashed is False else {})


def _element(key: int, record: Json) -> Element:
    first, last = (port and _point(port) for port in record.get("ports", (None, None)))
    return Element(
        decode_item(record["item"]),
        str(record["pack"]),
        id=key,
        fill=checked_fill(record.get("fill")),
        ports=(first, last),
        contacts=tuple(Contact(int(anchor), _point(share)) for anchor, *share in record.get("contacts", ())),
        type=tuple(map(_type, record.get("type", ()))),
        **_optional(str, record, "figure", "stands")
        | _optional(int, record, "parent")
        | _optional(bool, record, "as_ink", "dashed", "bold")
        | _optional(float, record, "size")
        | _optional(_point, record, "facing")
        | _optional(_form, record, "form")
        | _optional(_connector, record, "connector"),
    )


class Table(NamedTuple):
    """How one of a sketch's tables is stored."""

    encode: Callable[[Any], Any]
    decode: Callable[[Any, Any], Any]  # given the key and the record
    fields: frozenset[str] = frozenset()  # that this version knows
    key: Callable[[str], Any] = int


def _table(kind: Any, decode: Callable[[Json], Any], encode: Callable[[Any], Json] | None = None) -> Table:
    known = frozenset(field.name for field in fields(kind))
    return Table(encode or (lambda each: _present(_fields(each))), lambda _, record: decode(record), known)


_STROKE_FIELDS = frozenset((*vars(Style()), *INK_FIELDS, "zoom", "placement", "bent"))
_NUMBERS = Table(lambda number: number, lambda _, number: int(number))
_WORDS = Table(str, lambda _, text: str(text), key=str)
TABLES = {
    "strokes": Table(encode_stroke, lambda key, record: decode_stroke(key, record, None), _STROKE_FIELDS),
    "notes": _table(Note, _note, _encode_note),
    "images": _table(Image, lambda record: Image(str(record["blob"]), _box(record["box"]))),
    "pages": _table(Sheet, _sheet),
    "blobs": Table(lambda data: base64.b64encode(data).decode(), lambda _, text: base64.b64decode(text), key=str),
    "corrections": _table(Correction, _correction),
    "elements": Table(_encode_element, _element, frozenset(field.name for field in fields(Element))),
    "depths": _NUMBERS,
    "groups": _NUMBERS,
    "options": _WORDS,
    "facts": _WORDS,
    "items": _table(Item, decode_item),
}
