"""A mock-up as a plain HTML page, with real controls in rows and columns, and no script."""

from collections.abc import Iterator, Sequence
from html import escape
from statistics import median

from sketchapp.ink.clusters import reachable
from sketchapp.ink.geometry import Box
from sketchapp.packs.mockup.icons import ICONS
from sketchapp.packs.mockup.looks import MockupDiagram
from sketchapp.packs.mockup.symbols import CHOICES, INPUTS, SYMBOLS
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import OTHER, Role

_HEADING = 1.35  # times the usual height of a line
_AREA = 75.0  # pixels: a taller field is for several lines
_SAME_GROUP = 3.0  # in their heights: the most between radio buttons one under another
_OVERLAP = 0.25  # of the smaller one's height: by how much two rows may overlap
_FILLER = "Lorem ipsum dolor sit amet"
_STYLE = """\
* { box-sizing: border-box; max-width: 100%; }
body { font: 16px system-ui, sans-serif; margin: 24px; }
button, input, select, textarea { font: inherit; }
h2, p { margin: 0; }
.column, .frame { display: flex; flex-direction: column; align-items: flex-start; gap: 14px; }
.row, label { display: flex; flex-wrap: wrap; align-items: center; gap: 8px 14px; }
.row:has(> .frame, > .column) { align-items: flex-start; }
label.over { flex-direction: column; align-items: flex-start; }
.frame { border: 1px solid #888; border-radius: 6px; padding: 16px; }
.picture { background: #e5e5e5; display: grid; place-items: center; }
.filler { color: #888; }"""


def _runs(boxes: dict[int, Box], across: bool) -> list[list[int]]:
    """The keys, parted wherever a gap runs right through them: into columns if `across`, or else into rows."""
    spans = {key: (box.left, box.right) if across else (box.top, box.bottom) for key, box in boxes.items()}
    runs: list[list[int]] = []
    reached = size = 0.0
    for key in sorted(spans, key=spans.__getitem__):
        start, end = spans[key]
        if not runs or start > reached - _OVERLAP * min(size, end - start):
            runs.append([])
            reached, size = end, end - start
        runs[-1].append(key)
        reached, size = max(reached, end), min(size, end - start)
    return runs


class Page:
    """Sorts a diagram's items into their frames, and writes each as HTML."""

    def __init__(self, diagram: MockupDiagram) -> None:
        self._diagram = diagram
        heights = [self._size(item) for item in diagram.reading if item.text]
        self._usual = median(heights) if heights else 0.0
        self._held: dict[int | None, list[Item]] = {}
        for item in filter(self._stands_alone, diagram.reading):
            around = diagram.container(item)
            while around and not self._is_frame(around):
                around = None if around.label == "button" else diagram.container(around)
            self._held.setdefault(around.key if around else None, []).append(item)

    def _size(self, text: Item) -> float:
        return median(stroke.box.height for stroke in self._diagram.ink(text))

    @staticmethod
    def _is_frame(item: Item) -> bool:
        return item.label in ("frame", "table")

    def _stands_alone(self, item: Item) -> bool:
        """Rather than being a part of some control, or an arrow or a mark that comments on the design."""
        diagram = self._diagram
        if item.is_text:
            named = diagram.reading.item_of(item.of)
            return bool(item.text) and not (named and named.label in (*CHOICES, *INPUTS, "button", "placeholder"))
        around = diagram.container(item)
        is_shown = diagram.symbol(item).role is Role.NODE or item.label == OTHER
        return is_shown and not (around and around.label == "button")

    def _whole(self, item: Item) -> Box:
        parts = () if item.is_text or self._is_frame(item) else self._diagram.reading.texts_of(item)
        return Box.union(map(self._diagram.box, (item, *(text for text in parts if not self._stands_alone(text)))))

    def lines(self, within: int | None = None) -> Iterator[str]:
        """The HTML of what this container holds, or by default of the whole page."""
        return self._arranged(self._held.get(within, []), across=False)

    def _arranged(self, items: Sequence[Item], across: bool, is_stuck: bool = False) -> Iterator[str]:
        """What goes inside a row, if `across`, or inside a column."""
        by_key = {item.key: item for item in items}
        runs = _runs({item.key: self._whole(item) for item in items}, across)
        if len(runs) == 1 and is_stuck:  # they overlap both ways
            runs = [[key] for key in runs[0]]
        for run in runs:
            if len(run) == 1:
                yield from self._element(by_key[run[0]])
                continue
            yield f'<div class="{"column" if across else "row"}">'
            yield from (
                f"  {line}" for line in self._arranged([by_key[key] for key in run], not across, len(runs) == 1)
            )
            yield "</div>"

    def _sized(self, item: Item, *sides: str) -> str:
        box, pixel = self._diagram.box(item), self._diagram.pixel(item)
        lengths = (f"{side}: {(box.height if 'height' in side else box.width) / pixel:.0f}px" for side in sides)
        return f'style="{"; ".join(lengths)}"'

    def _element(self, item: Item) -> Iterator[str]:
        diagram = self._diagram
        words = escape(diagram.caption(item))
        if item.is_text:
            tag = "h2" if self._size(item) > _HEADING * self._usual else "p"
            yield f"<{tag}>{words}</{tag}>"
        elif self._is_frame(item):
            sides = ["min-width"] + (["min-height"] if len(self._held.get(item.key, ())) < 2 else [])
            yield f'<section class="frame" {self._sized(item, *sides)}>'
            yield from (*(f"  {line}" for line in self.lines(item.key)), "</section>")
        elif item.label in (*CHOICES, *INPUTS):
            yield self._labelled(item)
        elif item.label == "button":
            signs = [
                ICONS[each.label].sign
                for each in diagram.near(diagram.box(item))
                if each.label in ICONS and diagram.container(each) == item
            ]
            yield f'<button type="button" {self._sized(item, "min-width")}>{" ".join([*signs, words]).strip()}</button>'
        elif item.label in ICONS:
            icon = ICONS[item.label]
            yield f'<button type="button" aria-label="{icon.name}">{icon.sign}</button>'
        elif item.label == "squiggle":
            yield f'<p class="filler">{_FILLER}</p>'
        else:
            words = words if item.label in SYMBOLS else ""  # the writing in any other shape stands by itself
            size = self._sized(item, "width", "height")
            yield f'<div class="picture" role="img" aria-label="Picture" {size}>{words}</div>'

    def _labelled(self, item: Item) -> str:
        diagram, box = self._diagram, self._diagram.box(item)
        texts = diagram.reading.texts_of(item)
        inside = [text for text in texts if box.holds(diagram.box(text).centre)]
        outside = [text for text in texts if text not in inside]
        label = " ".join(diagram.rows(outside))
        control = self._control(item, diagram.rows(inside), label)
        if not label:
            return control
        place = Box.union(map(diagram.box, outside))
        if place.left > box.centre.real:
            return f"<label>{control} {escape(label)}</label>"
        style = ' class="over"' if place.bottom < box.top + _OVERLAP * place.height else ""
        return f"<label{style}>{escape(label)} {control}</label>"

    def _control(self, item: Item, rows: list[str], label: str) -> str:
        diagram, name, width = self._diagram, f'name="c{item.key}"', self._sized(item, "width")
        if item.label == "drop-down":
            return f"<select {name} {width}>{''.join(f'<option>{escape(row)}</option>' for row in rows)}</select>"
        if item.label == "sliders":
            return f'<input type="range" {name} value="{100 * diagram.value(item):.0f}" {width}>'
        if item.label in CHOICES:
            radio = f'type="radio" name="c{self._group_of(item)}" value="{item.key}"' if item.label == "radio" else ""
            box = f'type="checkbox" {name}' + (' role="switch"' if item.label == "switch" else "")
            return f"<input {radio or box}{' checked' * diagram.is_on(item)}>"
        hint = f' placeholder="{escape(" ".join(rows))}"' if rows else ""
        if diagram.box(item).height > _AREA * diagram.pixel(item):
            return f"<textarea {name}{hint} {self._sized(item, 'width', 'height')}></textarea>"
        is_secret = "password" in " ".join([label, *rows]).lower()
        return f'<input type="{"password" if is_secret else "text"}" {name}{hint} {width}>'

    def _group_of(self, radio: Item) -> int:
        """Radio buttons in one row, or close together in one column, exclude each other."""
        diagram = self._diagram
        others = [other for other in diagram.labelled("radio") if diagram.container(other) == diagram.container(radio)]

        def beside(one: Item) -> Iterator[Item]:
            size = diagram.box(one).height
            for other in others:
                apart = diagram.box(other).centre - diagram.box(one).centre
                if abs(apart.imag) < size / 2 or (abs(apart.real) < size and abs(apart.imag) < _SAME_GROUP * size):
                    yield other

        return min(each.key for each in reachable(radio, beside))


def as_html(diagram: MockupDiagram) -> str:
    """The mock-up as one page that needs no other file."""
    head = ["<!DOCTYPE html>", "<html>", "<head>", '<meta charset="utf-8">']
    head += ['<meta name="viewport" content="width=device-width">', "<title>Mock-up</title>"]
    body = ['<body class="column">', *(f"  {line}" for line in Page(diagram).lines()), "</body>"]
    return "\n".join([*head, "<style>", _STYLE, "</style>", "</head>", *body, "</html>", ""])
