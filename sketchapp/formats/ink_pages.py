"""Ink pages: one JSON page a line, with strokes and the items that they form."""

import json
from collections.abc import Iterator, Mapping, Set
from dataclasses import replace
from typing import Any

from sketchapp.document.records import Note
from sketchapp.document.sketch import Sketch
from sketchapp.errors import SketchError
from sketchapp.files import error_context, interpreting
from sketchapp.formats.page import Page
from sketchapp.ink.stroke import Stroke, Style, box_around, checked_colour
from sketchapp.recognition.handwriting.lines import rows_of
from sketchapp.recognition.reading import Item, Reading
from sketchapp.recognition.vocabulary import OTHER, SHAPE, TEXT

Json = dict[str, Any]
_ENDS = {"from": "source", "to": "target", "of": "of"}


def stroke_from(record: Mapping[str, Any], number: int) -> Stroke:
    """A checked stroke with this id, from its record in an ink page."""
    with error_context(f"stroke {number}"), interpreting():
        if not isinstance(record, Mapping) or not {"x", "y"} <= record.keys():
            raise SketchError('it needs "x" and "y"')
        style = Style(
            checked_colour(record.get("colour")),
            float(record.get("width", Style.width)),
            bool(record.get("highlighter")),
        )
        return Stroke.from_xy(
            record["x"], record["y"], record.get("t"), record.get("p"), number, style, float(record.get("zoom", 1))
        )


def _place(value: Any, count: int, what: str) -> int:
    if not isinstance(value, int | float) or not 0 <= value < count or value % 1:
        raise SketchError(f"the labels name {what} {value!r:.40}, which is not the number of one on the page")
    return int(value)


def _labels(record: Json, count: int) -> Reading:
    groups = [
        tuple(sorted({_place(stroke, count, "stroke") for stroke in item["strokes"]}))
        for item in record.get("items") or ()
    ]
    links: dict[int, list[int]] = {}
    for pair in record.get("links") or ():
        first, second = (_place(end, len(groups), "item") for end in pair)
        links.setdefault(first, []).extend(groups[second][:1])
    items = []
    for at, (item, strokes) in enumerate(zip(record.get("items") or (), groups, strict=True)):
        named = {name: item[key] for key, name in _ENDS.items() if item.get(key) is not None}
        ends: dict[str, Any] = {
            name: group[0] for name, end in named.items() if (group := groups[_place(end, len(groups), "item")])
        }
        label, text = (None, item.get("text")) if item["kind"] == TEXT else (str(item.get("label") or OTHER), None)
        if strokes:
            items.append(
                replace(
                    Item(
                        SHAPE if label else TEXT,
                        strokes,
                        label,
                        None if text is None else str(text),
                        links=tuple(links.get(at, ())),
                    ),
                    **ends,
                )
            )
    return Reading(items)


def page_from(record: Any, number: int) -> Page:
    """A page, with its labels, from its JSON."""
    if not isinstance(record, dict) or not isinstance(record.get("strokes"), list):
        raise SketchError('a page must be an object with a list of "strokes"')
    strokes = [stroke_from(stroke, at) for at, stroke in enumerate(record["strokes"])]
    notes = [
        Note(str(note["text"]), complex(note["x"], note["y"]), float(note["size"]), checked_colour(note.get("colour")))
        for note in record.get("typed") or ()
        if note["text"] is not None
    ]
    sketch, name, writer = Sketch(strokes, notes), record.get("id"), record.get("writer")
    if (pack := record.get("pack")) is not None:
        if not isinstance(pack, str):
            raise SketchError('"pack" must be the name of one')
        sketch.facts["pack"] = pack
    name = number if name is None else name if isinstance(name, int) else str(name)
    return Page(name, sketch, _labels(record, len(strokes)), None if writer is None else str(writer))


def parse_pages(text: str) -> Iterator[Page]:
    """A page for each line of JSON."""
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            with error_context(f"line {number}"), interpreting():
                page = page_from(json.loads(line), number)
            yield page


def stroke_record(stroke: Stroke) -> Json:
    """A stroke as an ink page has it."""
    style, times, pressures = stroke.style, stroke.at_points(stroke.times), stroke.at_points(stroke.pressures)
    extras = {
        "t": None if times is None else times.tolist(),
        "p": None if pressures is None else pressures.tolist(),
        "colour": style.colour,
        "width": style.width != Style.width and style.width,
        "highlighter": style.highlighter,
        "zoom": stroke.pixel != 1 and 1 / stroke.pixel,
    }
    return {"x": stroke.points.real.tolist(), "y": stroke.points.imag.tolist()} | {
        name: value for name, value in extras.items() if value
    }


def in_reading_order(reading: Reading, strokes: Mapping[int, Stroke]) -> list[Item]:
    """Drawing order, except that the lines that name one thing are in the order in which they are read."""
    items = list(reading)
    blocks: dict[int | None, list[int]] = {}
    for at, item in enumerate(items):
        if item.is_text:
            blocks.setdefault(named.key if (named := reading.item_of(item.of)) else None, []).append(at)
    ordered = list(items)
    for places in blocks.values():
        rows = rows_of([box_around(strokes[stroke] for stroke in items[at].strokes) for at in places])
        for place, line in zip(places, (line for row in rows for line in row), strict=True):
            ordered[place] = items[places[line]]
    return ordered


def reading_record(reading: Reading, strokes: Mapping[int, Stroke], clean: Set[int] | None = None) -> Json:
    """`items` and `links`, with strokes named by their place in drawing order.

    `clean` has the keys of the items whose ink the canvas replaces.
    """
    place = {stroke: at for at, stroke in enumerate(sorted(strokes))}
    items = in_reading_order(reading, strokes)
    number = {stroke: at for at, item in enumerate(items) for stroke in item.strokes}
    records, links = [], set()
    for at, item in enumerate(items):
        record: Json = {"kind": item.kind} | {
            name: value for name, value in (("label", item.label), ("text", item.text)) if value is not None
        }
        record["strokes"] = [place[stroke] for stroke in item.strokes]
        record |= {key: number[anchor] for key, name in _ENDS.items() if (anchor := getattr(item, name)) in number}
        record["confidence"] = item.confidence
        if clean is not None:
            record["clean"] = item.key in clean
        if item.alternatives:
            record["alternatives"] = item.alternatives
        if item.words:
            record["words"] = [
                {"text": word.text, "strokes": [place[stroke] for stroke in word.strokes]} for word in item.words
            ]
            for word, confidence in zip(record["words"], item.word_confidences, strict=False):
                word["confidence"] = confidence
        records.append(record)
        links |= {tuple(sorted((at, number[anchor]))) for anchor in item.links if number.get(anchor, at) != at}
    return {"items": records, "links": sorted(map(list, links))}


def page_record(page: Page, reading: Reading) -> Json:
    """The JSON of a page, with this reading as its items."""
    sketch = page.sketch
    typed = [
        {"text": note.text, "x": note.corner.real, "y": note.corner.imag, "size": note.size, "colour": note.colour}
        for note in sketch.notes.values()
    ]
    extras = {
        name: value for name, value in (("writer", page.writer), ("pack", sketch.pack), ("typed", typed)) if value
    }
    return {
        "id": page.id,
        **extras,
        "strokes": list(map(stroke_record, sketch.in_order())),
        **reading_record(reading, sketch.strokes),
    }


def as_line(record: Json) -> str:
    """The record as one line of a .jsonl file, with its newline."""
    return json.dumps(record, separators=(",", ":")) + "\n"
