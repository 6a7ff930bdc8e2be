"""The clean look of each item, worked out on demand and kept until something that it depends on changes."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import wraps
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
import shapely

from sketchapp.beautify import fitting, typesetting
from sketchapp.beautify.connectors import ELBOWED, Connector, Course, attached, connector_marks, course_of
from sketchapp.beautify.forms import Form
from sketchapp.beautify.routing import square_route
from sketchapp.beautify.tracing import Trace, trace
from sketchapp.beautify.typesetting import Writing
from sketchapp.document.records import Tweak
from sketchapp.ink.geometry import Box, Points, as_line, distances_to, nearest_axis, nearest_on, path_length
from sketchapp.ink.index import SpatialIndex
from sketchapp.ink.stroke import Stroke, box_around
from sketchapp.recognition.handwriting.lines import rows_of
from sketchapp.recognition.reading import Change, Item, Reading
from sketchapp.recognition.vocabulary import CONNECTORS, Role, Symbol, Vocabulary
from sketchapp.render import curves
from sketchapp.render.scene import Line, Mark, Text

SURE_SHAPE, SURE_TEXT = 0.5, 0.45  # the confidence below which ink stays ink
Method = TypeVar("Method", bound=Callable[..., Any])


def remembered(method: Method) -> Method:
    """Keeps a Diagram method's answer for an item until that item is refreshed."""

    @wraps(method)
    def recall(self: "Diagram", item: Item) -> Any:
        memory = self.memory.setdefault(item.key, {})
        if method not in memory:
            memory[method] = method(self, item)
        return memory[method]

    return cast(Method, recall)


def is_sure(item: Item) -> bool:
    return item.confidence >= (SURE_TEXT if item.is_text else SURE_SHAPE)


class Layout(NamedTuple):
    """A clean node: its outline, the text set inside it by key, and any further lines."""

    form: Form
    texts: Mapping[int, Text] = {}
    details: tuple[Points, ...] = ()


class Diagram:
    """A pack that draws its symbols in its own way overrides `fitted`, `arranged` or `shape_marks`."""

    def __init__(
        self,
        strokes: Mapping[int, Stroke],
        reading: Reading,
        vocabulary: Vocabulary,
        tweaks: Mapping[int, Tweak] | None = None,
        best_guess: bool = False,
    ) -> None:
        """With `best_guess`, unsure items are made clean too."""
        self.strokes, self.reading, self.vocabulary = strokes, reading, vocabulary
        self.tweaks, self.best_guess = dict(tweaks or {}), best_guess
        self.memory: dict[int, dict[object, Any]] = {}
        self._known: dict[int, tuple[Item, Box]] = {}
        self._index = SpatialIndex()
        self.refresh(Change([], list(reading)))

    def refresh(self, change: Change) -> list[Item]:
        """Take in a change that the reading already shows. Returns every item whose look may have changed."""
        before = [
            self._known.pop(key)
            for key in (*change.removed, *(item.key for item in change.items))
            if key in self._known
        ]
        now = {item.key: (item, box_around(self.ink(item))) for item in change.items}
        self._known |= now
        self._index.update({key: box for key, (_, box) in now.items()}, change.removed)
        stale = set(now)
        if len(now) < len(self._known):
            for item, box in (*before, *now.values()):
                stale.update(
                    other.key for other in (*self.reading.items_of(item.anchors), *self.reading.referrers(item))
                )
                stale.update(other.key for other in self.near(box) if not other.is_text)
            for _ in range(2):  # a node moves its connectors, and they their labels
                stale.update(other.key for key in list(stale) for other in self.dependants(self.reading.items[key]))
        for key in (*stale, *change.removed):
            self.memory.pop(key, None)
        return [self.reading.items[key] for key in sorted(stale)]

    def dependants(self, item: Item) -> list[Item]:
        return self.reading.referrers(item)

    def retweak(self, tweaks: Mapping[int, Tweak | None]) -> Change:
        """Returns the change to refresh with."""
        for key, tweak in tweaks.items():
            self.tweaks.pop(key, None)
            if tweak:
                self.tweaks[key] = tweak
        return Change([], [self.reading.items[key] for key in tweaks if key in self.reading.items])

    def ink(self, item: Item) -> list[Stroke]:
        return [self.strokes[stroke] for stroke in item.strokes]

    def paths(self, item: Item) -> list[Points]:
        return [stroke.points for stroke in self.ink(item)]

    def box(self, item: Item) -> Box:
        return self._known[item.key][1]

    def pixel(self, item: Item) -> float:
        return self.strokes[item.key].pixel

    def near(self, box: Box) -> list[Item]:
        return [self._known[key][0] for key in sorted(self._index.meeting(box))]

    def symbol(self, item: Item) -> Symbol:
        return self.vocabulary.symbol(item.label)

    def playing(self, *roles: Role) -> list[Item]:
        return [item for item in self.reading if not item.is_text and self.symbol(item).role in roles]

    def labelled(self, *labels: str) -> list[Item]:
        return [item for item in self.reading if item.label in labels]

    def ends(self, item: Item) -> tuple[Item | None, Item | None]:
        """What a connector joins. One that ends at a node's text ends at the node."""
        source, target = (
            self.owner(end) or end if end and end.is_text else end
            for end in map(self.reading.item_of, (item.source, item.target))
        )
        return source, target

    def owner(self, text: Item) -> Item | None:
        """The node that this text is written in."""
        node = self.reading.item_of(text.of)
        inside = node and self.symbol(node).role is Role.NODE and self.box(node).holds(self.box(text).centre)
        return node if inside else None

    def rows(self, texts: Iterable[Item]) -> list[str]:
        """What these texts say, in reading order."""
        lines = [text for text in texts if text.text]
        return [" ".join(lines[at].text or "" for at in row) for row in rows_of([self.box(line) for line in lines])]

    def caption(self, item: Item) -> str:
        return item.text or "" if item.is_text else " ".join(self.rows(self.reading.texts_of(item)))

    def wants_clean(self, item: Item) -> bool:
        return not item.keep_ink and (self.best_guess or is_sure(item))

    def tweak(self, item: Item) -> Tweak | None:
        tweak = self.tweaks.get(item.key)
        return tweak if tweak and tweak.strokes == item.strokes else None

    @remembered
    def fitted(self, item: Item) -> Form | None:
        """The clean form that lies on the ink, if one does."""
        paths = self.paths(item)
        form = fitting.fit(self.symbol(item).figures, paths)
        if form and fitting.strays(form.outline, paths):
            others = [
                path
                for other in self.near(form.bounds.grown(8 * self.pixel(item)))
                if not other.is_text
                for path in self.paths(other)
            ]
            return None if fitting.strays(form.outline, paths, others) else form
        return form

    @remembered
    def layout(self, item: Item) -> Layout | None:
        if (
            item.is_text
            or self.symbol(item).role in CONNECTORS
            or not self.wants_clean(item)
            or not (form := self.fitted(item))
        ):
            return None
        if (tweak := self.tweak(item)) and tweak.corners:
            form = replace(form, box=Box.around(self.box(item).places(tweak.corners)))
        return self.arranged(item, form)

    def arranged(self, item: Item, form: Form) -> Layout:
        """Text is centred in a node that holds nothing else, and was written about its middle."""
        texts = [text for text in self.reading.texts_of(item) if self.owner(text)]
        lines = [line for text in texts if (line := self.writing(text))]
        if not lines or len(lines) < len(texts) or form.turn != 1 or any(line.turn != 1 for line in lines):
            return Layout(form)
        box, block = self.box(item), Box.union(line.box for line in lines)
        inner = Box.at(box.centre, box.width / 2, box.height / 2)
        crowded = any(
            other.key != item.key and other not in texts and self._intrudes(other, inner) for other in self.near(inner)
        )
        off_centre = abs(block.centre.imag - box.centre.imag) > max(0.25 * box.height, block.height)
        if crowded or off_centre:
            return Layout(form)
        form, placed = typesetting.centred_in(form, lines, float(np.median([line.size for line in lines])))
        return Layout(form, {text.key: mark for text, mark in zip(texts, placed, strict=True)})

    def _intrudes(self, other: Item, box: Box) -> bool:
        return any(as_line(path).intersects(shapely.box(*box)) for path in self.paths(other))

    @remembered
    def writing(self, item: Item) -> Writing | None:
        if not item.text or not self.wants_clean(item):
            return None
        line, tweak = typesetting.writing_of(item.text, self.ink(item)), self.tweak(item)
        return line._replace(size=tweak.text_size * line.pixel) if tweak and tweak.text_size else line

    def typed(self, item: Item) -> Text | None:
        named, line = self.reading.item_of(item.of), self.writing(item)
        layout = self.layout(named) if named else None
        if layout and item.key in layout.texts:
            return layout.texts[item.key]
        if not line:
            return None
        if tweak := self.tweak(item):
            line = line._replace(centre=line.centre + tweak.shift * line.pixel)
        if named is None:
            return typesetting.in_place(line, self.leaning(item))
        if layout.form.holds(line.centre) if layout else self.owner(item):
            return typesetting.in_place(line, line.centre)
        typed = typesetting.in_place(
            line, complex(nearest_on(np.concatenate(self.paths(named)), np.array([line.centre]))[0])
        )
        if layout:
            return typesetting.clear_of(typed, layout.form.outline)
        # A connector that ends on text depends on where text is set, so text cannot depend on it in turn.
        connector = None if any(end and end.is_text for end in self.ends(named)) else self.connector(named)
        return typesetting.clear_of(typed, curves.flattened(connector.course.curve)) if connector else typed

    def leaning(self, text: Item) -> complex | None:
        """Text that things point at stays centred between them; other text keeps its left margin."""
        return self.box(text).centre if self.reading.referrers(text) else None

    @remembered
    def traced(self, item: Item) -> Trace:
        """The connector's ink, from its source to its target."""
        found = trace(self.paths(item), self.pixel(item), self.symbol(item).role is Role.ARROW)
        source, target = self.ends(item)
        leaning = (
            0.0
            if source is target
            else self._nearer_start(source, found.shaft) - self._nearer_start(target, found.shaft)
        )
        return found.reversed() if (leaning or found.head_ink[1] - found.head_ink[0]) < 0 else found

    def _nearer_start(self, end: Item | None, shaft: Points) -> float:
        if end is None:
            return 0.0
        to_start, to_end = np.min([distances_to(path, shaft[[0, -1]]) for path in self.paths(end)], axis=0)
        return float(to_end - to_start)

    @remembered
    def connector(self, item: Item) -> Connector | None:
        symbol, pixel = self.symbol(item), self.pixel(item)
        if symbol.role not in CONNECTORS or item.is_text or not self.wants_clean(item):
            return None
        found = self.traced(item)
        length = path_length(found.shaft)
        if found.stray or length < 4 * pixel:
            return None
        course = course_of(found.shaft, pixel)
        if distances_to(curves.flattened(course.curve), found.shaft).max() > 10 * pixel + 0.06 * length:
            return None
        heads: tuple[str | None, str | None] = (None, None)
        if symbol.role is Role.ARROW:
            both = all(found.heads) and min(found.head_ink) > 0.5 * max(found.head_ink) and not symbol.head
            heads = (found.heads[0] if both else None, symbol.head or found.heads[1] or found.heads[0] or "open")
        ends = self.ends(item)
        layouts = [self.layout(end) if end else None for end in ends]
        forms = [layout.form if layout else self._around(end) for layout, end in zip(layouts, ends, strict=True)]
        shifts = [
            self.displacement(end, tip) if end else 0j
            for end, tip in zip(ends, found.shaft[[0, -1]].tolist(), strict=True)
        ]
        alone = [
            end is None or self._alone_at(item, end, tip)
            for end, tip in zip(ends, found.shaft[[0, -1]].tolist(), strict=True)
        ]
        course = attached(course, (forms[0], forms[1]), (shifts[0], shifts[1]), pixel, (alone[0], alone[1]))
        if forms[0] and forms[1] and ends[0] is not ends[1] and (bodies := self._cut_through(course, found.shaft)):
            others = [box for box in bodies if box not in (forms[0].bounds, forms[1].bounds)]
            around = Course(
                ELBOWED, square_route((forms[0].bounds, forms[1].bounds), others, 14 * pixel, [found.shaft])
            )
            course = attached(around, (forms[0], forms[1]), (0j, 0j), pixel, (False, False))
        return Connector(course, heads, found.dashed if symbol.dashed is None else symbol.dashed)

    def _cut_through(self, course: Course, drawn: Points) -> list[Box]:
        """The nodes near a course, if it now runs through one that its ink kept out of."""
        forms = {
            other.key: layout.form
            for other in self.near(Box.around(course.points).grown(Box.around(drawn).diagonal / 4))
            if (layout := self.layout(other))
        }
        clean, ink = as_line(curves.flattened(course.curve)), as_line(drawn)
        for key, form in forms.items():
            inside, fitted = clean.intersection(form.area).length, self.fitted(self.reading.items[key])
            if (
                fitted
                and inside > 0.25 * min(form.box.width, form.box.height) + ink.intersection(fitted.area).length * 1.5
            ):
                return [form.bounds for form in forms.values()]
        return []

    def _around(self, end: Item | None) -> Form | None:
        """Bare text is approached as if it had a ring round it."""
        typed = self.typed(end) if end and end.is_text else None
        return Form("text", typed.box.grown(0.3 * typed.size), rounding=0.4) if typed else None

    def displacement(self, node: Item, place: complex) -> complex:
        """How far the clean node has carried this place on its ink."""
        layout, drawn = self.layout(node), None if node.is_text else self.fitted(node)
        if not layout or not drawn:
            return 0j
        return complex(layout.form.box.places(drawn.box.shares(np.array([place])))[0]) - place

    def _alone_at(self, item: Item, node: Item, tip: complex) -> bool:
        """Whether no other connector meets the same side of the node, so that this one may take its middle."""
        box = self.box(node)
        others = [
            other
            for other in self.reading.referrers(node)
            if other.key != item.key and not other.is_text and self.symbol(other).role in CONNECTORS
        ]
        tips = [
            end
            for other in others
            for end, met in zip(self.traced(other).shaft[[0, -1]].tolist(), self.ends(other), strict=True)
            if met is node
        ]
        own, *sides = (nearest_axis(share - 0.5 - 0.5j) for share in box.shares(np.array([tip, *tips])).tolist())
        return own not in sides

    def line(self, item: Item, curve: Points, fill: str | None = None, dashed: bool = False) -> Line:
        """A clean line in the pen that the item was drawn with."""
        first = self.strokes[item.key]
        return Line(curve, 0.9 * first.width, first.style.colour, dashed, fill)

    def shape_marks(self, item: Item) -> tuple[Mark, ...] | None:
        if connector := self.connector(item):
            pen = self.line(item, connector.course.curve)
            return connector_marks(connector, pen.width, pen.colour, self.pixel(item))
        if layout := self.layout(item):
            outline = self.line(item, layout.form.curve, dashed=self._is_dashed(item, layout.form))
            return outline, *(self.line(item, detail) for detail in layout.details)
        return tuple(self.line(item, self.box(item).places(curve)) for curve in self.symbol(item).template) or None

    def _is_dashed(self, item: Item, form: Form) -> bool:
        return len(item.strokes) > 9 and sum(map(path_length, self.paths(item))) < 0.85 * path_length(form.outline)

    @remembered
    def marks(self, item: Item) -> tuple[Mark, ...] | None:
        """None if the item stays ink."""
        if item.is_text:
            return (typed,) if (typed := self.typed(item)) else None
        return self.shape_marks(item) if self.wants_clean(item) else None
