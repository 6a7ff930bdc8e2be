"""Opens sketches of format version 1, which had ink as 64-bit floats, and tweaks where there are now elements."""

import base64
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from sketchapp.document.codec import Json
from sketchapp.document.elements import UNFITTED, Element
from sketchapp.document.sketch import FIRST_VERSION, Edit, Sketch
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import Placement, Stroke, Style, box_around, checked_colour
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import SHAPE, TEXT
from sketchapp.render.forms import Form


def _floats(text: str | None, kind: str) -> Any:
    return None if text is None else np.frombuffer(base64.b64decode(text), kind)


def _stroke(key: int, record: Json, earlier: Stroke | None) -> Stroke:
    scale, x, y = map(float, record.get("placement", (1, 0, 0)))
    style = Style(checked_colour(record.get("colour")), float(record["width"]), bool(record.get("highlighter")))
    placement, bent = Placement(scale, complex(x, y)), _floats(record.get("bent"), "<c16")
    if "xy" not in record and earlier:
        return replace(earlier, style=style, placement=placement, bent=bent).checked()
    times, pressures = _floats(record.get("t"), "<f8"), _floats(record.get("p"), "<f8")
    drawn = _floats(record["xy"], "<c16")
    return Stroke(key, drawn, times, pressures, style, float(record["zoom"]), placement, bent).checked()


def holds_erased(records: Iterable[Json]) -> bool:
    """Whether a later line takes away or rewrites any ink, typed text or correction."""
    seen = set()
    for record in records:
        for table in ("strokes", "notes", "corrections"):
            for key, value in record.get(table, {}).items():
                if value is None or (table != "strokes" and key in seen):
                    return True
                seen.add(key)
    return False


class Migration:
    """Takes version 1's own records out of each line of a file as it is read."""

    def __init__(self) -> None:
        self._is_version_1 = False  # told by the ink, since the header may be damaged
        self._tweaks: dict[str, Json | None] = {}

    def upgraded(self, sketch: Sketch, record: Json) -> Json:
        """Puts the line's ink in the sketch. Returns the rest, which is the same in both versions."""
        strokes = record.get("strokes", {})
        self._is_version_1 |= any(value and "xy" in value for value in strokes.values())
        if not self._is_version_1:
            return record
        changed = {
            int(key): value and _stroke(int(key), value, sketch.strokes.get(int(key)))
            for key, value in strokes.items()
            if value is None or "xy" in value or int(key) in sketch.strokes
        }
        self._tweaks |= record.get("tweaks", {})
        sketch.apply(Edit("Open", changed))
        return {name: value for name, value in record.items() if name not in ("strokes", "tweaks")}

    def finish(self, sketch: Sketch) -> None:
        """Each tweak becomes an element that holds only geometry, and leaves the meaning to the saved reading."""
        sketch.facts.setdefault(FIRST_VERSION, "1")
        for tweak in filter(None, self._tweaks.values()):
            try:
                sketch.apply(_as_edit(sketch, tweak))
            except (LookupError, ValueError, TypeError):  # its ink has been erased, so it was doing nothing
                continue


def _as_edit(sketch: Sketch, tweak: Json) -> Edit:
    ink = [sketch.strokes[int(stroke)] for stroke in tweak["strokes"]]
    pixel, form, size = ink[0].pixel, None, None
    if "corners" in tweak:
        form = Form(UNFITTED, Box.around(box_around(ink).places([complex(*corner) for corner in tweak["corners"]])))
    if "text_size" in tweak:
        size = float(tweak["text_size"]) * pixel
    shift = Placement(1, complex(*tweak["shift"]) * pixel)
    item = Item(SHAPE if form else TEXT, tuple(stroke.id for stroke in ink))
    element = Element(item, sketch.pack or "", id=sketch.new_id(), form=form, size=size)
    moved = {stroke.id: stroke.moved(shift) for stroke in ink} if shift.shift else {}
    return Edit("Open", moved, elements={element.id: element})
