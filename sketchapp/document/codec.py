"""A sketch's records as JSON values, and back. docs/sketch-format.md describes them."""

import base64
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from sketchapp.document.records import Note, Tweak
from sketchapp.ink.stroke import Placement, Stroke, Style, checked_colour
from sketchapp.recognition.reading import Alternative, Correction, Item, Word

Json = dict[str, Any]


def _packed(values: np.ndarray | None, kind: str) -> str | None:
    return None if values is None else base64.b64encode(values.astype(kind, copy=False).tobytes()).decode()


def _unpacked(text: str | None, kind: str) -> Any:
    return None if text is None else np.frombuffer(base64.b64decode(text), kind)


def _pair(point: complex) -> list[float]:
    return [point.real, point.imag]


def _present(record: Json) -> Json:
    return {name: value for name, value in record.items() if value is not None and value is not False and value != ()}


def encode_stroke(stroke: Stroke, with_ink: bool = True) -> Json:
    style, (scale, shift) = stroke.style, stroke.placement
    record = {
        "colour": style.colour,
        "width": style.width,
        "highlighter": style.highlighter,
        "placement": None if stroke.placement == Placement() else [scale, *_pair(shift)],
        "bent": _packed(stroke.bent, "<c16"),
    }
    if with_ink:
        record |= {
            "xy": _packed(stroke.drawn, "<c16"),
            "t": _packed(stroke.times, "<f8"),
            "p": _packed(stroke.pressures, "<f8"),
            "zoom": stroke.zoom,
        }
    return _present(record)


def decode_stroke(key: int, record: Json, earlier: Stroke | None) -> Stroke:
    scale, x, y = map(float, record.get("placement", (1, 0, 0)))
    style = Style(checked_colour(record.get("colour")), float(record["width"]), bool(record.get("highlighter")))
    placement, bent = Placement(scale, complex(x, y)), _unpacked(record.get("bent"), "<c16")
    if "xy" not in record and earlier:
        return replace(earlier, style=style, placement=placement, bent=bent).checked()
    drawn, times, pressures = (
        _unpacked(record["xy"], "<c16"),
        _unpacked(record.get("t"), "<f8"),
        _unpacked(record.get("p"), "<f8"),
    )
    return Stroke(key, drawn, times, pressures, style, float(record["zoom"]), placement, bent).checked()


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
    )


def _correction(record: Json) -> Correction:
    known = _optional(str, record, "kind", "label", "figure", "text") | _optional(int, record, "source", "target")
    return Correction(
        _ids(record["strokes"]),
        doubts=_ids(record.get("doubts", [])),
        **known | _optional(bool, record, "keep_ink", "type_anyway"),
    )


def _tweak(record: Json) -> Tweak:
    corners = (complex(*record["corners"][0]), complex(*record["corners"][1])) if "corners" in record else None
    return Tweak(
        _ids(record["strokes"]), corners, shift=complex(*record["shift"]), **_optional(float, record, "text_size")
    )


def _item(record: Json) -> Item:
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
        | _optional(bool, record, "pinned", "keep_ink", "type_anyway"),
    )


ENCODERS: dict[str, Callable[[Any], Any]] = {
    "strokes": encode_stroke,
    "notes": lambda note: _present(vars(note) | {"corner": _pair(note.corner)}),
    "corrections": lambda correction: _present(vars(correction)),
    "tweaks": lambda tweak: _present(
        vars(tweak) | {"corners": tweak.corners and list(map(_pair, tweak.corners)), "shift": _pair(tweak.shift)}
    ),
    "facts": str,
    "items": lambda item: _present(vars(item)),
}
DECODERS: dict[str, Callable[[Any], Any]] = {
    "notes": _note,
    "corrections": _correction,
    "tweaks": _tweak,
    "facts": str,
    "items": _item,
}
