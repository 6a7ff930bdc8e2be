"""What a diagram of sets says: in words, in a table of its zones, and as regions that light up."""

import contextlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations

import shapely

from sketchapp.notation import flattened, plain, spelling_of, text_of
from sketchapp.packs.boolean import ExpressionError
from sketchapp.packs.doubts import Doubt, is_settled, unsure_among
from sketchapp.packs.escaping import for_markdown
from sketchapp.packs.euler.figures import Figure, figures_of
from sketchapp.packs.euler.looks import EulerDiagram, filled
from sketchapp.packs.euler.regions import region_of, simplest
from sketchapp.packs.euler.zones import Zone
from sketchapp.packs.pack import Choice, Control, Field, Inputs, Insight
from sketchapp.recognition.reading import Item

SHADING_MEANS, NUMBERS_ARE, REGION = "euler.shading", "euler.numbers", "region"
SELECTED, EMPTY = "Selected", "Empty"
MEMBERS, COUNTS = "Members", "Counts"
_LIT = "#facc1580"
_SAME_SIGNS = str.maketrans("−′", "-'", " ")
_PARTLY = (0.55, 1.15)  # the weights of shading between which it is not clear whether a zone is meant


def shading_means(diagram: EulerDiagram) -> str:
    """Shading meant only "empty" when format version 1 was current, so it still does in sketches begun then."""
    chosen = diagram.options.get(SHADING_MEANS)
    return chosen if chosen in (SELECTED, EMPTY) else EMPTY if diagram.first_version == 1 else SELECTED


def _are_counts(diagram: EulerDiagram) -> bool:
    return diagram.options.get(NUMBERS_ARE) == COUNTS


class _Algebra:
    """A figure's regions. There is always room outside the sets, whether or not a universe is drawn."""

    def __init__(self, figure: Figure) -> None:
        self.figure, self.zones = figure, list(dict.fromkeys([*figure.zones, frozenset()]))
        self.everything = self.region(self.zones)
        self.sets = {
            name: self.region(zone for zone in self.zones if key in zone) for key, name in figure.names.items()
        }

    def region(self, zones: Iterable[Zone]) -> int:
        return sum(1 << self.zones.index(zone) for zone in zones)

    def expression(self, zones: Iterable[Zone]) -> str:
        return simplest(self.region(zones), self.sets, self.figure.universe_name, self.everything)

    def zones_in(self, text: str) -> list[Zone]:
        region = region_of(text, self.sets, self.figure.universe_name, self.everything)
        return [zone for at, zone in enumerate(self.zones) if region >> at & 1]


def _members(figure: Figure, zones: Iterable[Zone]) -> list[str]:
    within = set(zones)
    return [member.name for member in figure.members if member.zone in within]


def _count(figure: Figure, zones: Iterable[Zone]) -> int:
    is_counted = _are_counts(figure.diagram)
    return sum(int(name) if is_counted and re.fullmatch(r"\d{1,15}", name) else 1 for name in _members(figure, zones))


def _relations(figure: Figure, empty: Iterable[Zone]) -> Iterator[str]:
    names, zones = figure.names, set(figure.zones) - set(empty)
    within = {key: {zone for zone in zones if key in zone} for key in names}
    for first, second in combinations(names, 2):
        a, b = within[first], within[second]
        if not a & b:
            yield f"{names[first]} and {names[second]} are disjoint"
        elif a == b:
            yield f"{names[first]} equals {names[second]}"
        elif a < b or b < a:
            inner, outer = (first, second) if a < b else (second, first)
            yield f"{names[inner]} is a subset of {names[outer]}"
        else:
            yield f"{names[first]} and {names[second]} overlap"


def statements(figure: Figure) -> list[str]:
    """The diagram's relations, members, shading and counts, a sentence each."""
    is_emptied = shading_means(figure.diagram) == EMPTY
    lines = list(_relations(figure, figure.shaded * is_emptied))
    if figure.universe:
        lines.append(f"{figure.universe_name} is the universe")
    lines += [
        f"In {figure.where(zone)}: {', '.join(own)}" for zone in figure.zones if (own := _members(figure, [zone]))
    ]
    if is_emptied:
        lines += [f"Nothing is in {figure.where(zone)}" for zone in figure.shaded]
    elif figure.shaded:
        lines.append(f"Shaded: {_Algebra(figure).expression(figure.shaded)}")
    if figure.members:
        sizes = {name: [zone for zone in figure.zones if key in zone] for key, name in figure.names.items()}
        sizes |= {figure.universe_name: list(figure.zones)} if figure.universe else {}
        lines.append("Counts: " + ", ".join(f"{name} has {_count(figure, zones)}" for name, zones in sizes.items()))
    return lines or [f"{name} is a set" for name in figure.names.values()]


def as_markdown(diagram: EulerDiagram) -> str:
    """Each figure's statements as a list, under a heading if there are several figures."""
    lists = ["".join(f"- {for_markdown(line)}\n" for line in statements(figure)) for figure in figures_of(diagram)]
    if len(lists) == 1:
        return lists[0]
    return "\n".join(f"## Diagram {at}\n\n{each}" for at, each in enumerate(lists, 1))


def doubts(diagram: EulerDiagram) -> list[Doubt]:
    """Of what the statements rest on, and not of the rest of the page."""
    found: dict[int, Doubt] = {}
    for figure in figures_of(diagram):
        used = (*figure.sets, *figure.titles.values(), *(member.item for member in figure.members), *figure.shadings)
        found |= {doubt.item.key: doubt for doubt in unsure_among(diagram, used)}
        for zone, weight in figure.shading_weights.items():
            if _PARTLY[0] < weight < _PARTLY[1] and not is_settled(item := figure.shadings[0]):
                reason = f"the zone in {figure.where(zone)} is only partly shaded"
                found.setdefault(item.key, Doubt(item, diagram.box(item), reason))
    return list(found.values())


def _written(diagram: EulerDiagram, algebras: list[_Algebra]) -> dict[int, str]:
    """For each figure, by its place, the latest expression on the page that is about it: it is the nearest that has
    all the names.
    """
    names = {text for algebra in algebras for text in algebra.figure.titles.values()}
    latest = {}
    for text in (item for item in diagram.reading if item.text and item not in names):
        expression, fitting = _left_side(text), []
        for at, algebra in enumerate(algebras):
            with contextlib.suppress(ExpressionError):
                algebra.zones_in(expression)
                lone_names = map(str.casefold, (*algebra.sets, algebra.figure.universe_name, "∅"))
                if flattened(expression).casefold() not in lone_names:
                    fitting.append(at)
        if fitting:
            place = shapely.box(*diagram.box(text))
            latest[min(fitting, key=lambda at: shapely.box(*algebras[at].figure.box).distance(place))] = expression
    return latest


def _left_side(text: Item) -> str:
    written = text.text or ""
    return text_of(spelling_of(written).partition("=")[0]).strip() if "=" in written else written


def _explained(algebra: _Algebra, expression: str | None, title: str) -> Insight:
    figure, lines, overlay = algebra.figure, statements(algebra.figure), []
    if expression:
        try:
            zones = algebra.zones_in(expression)
        except ExpressionError as error:
            lines.insert(0, f"{plain(expression)} cannot be shown: {error}")
        else:
            shown = figure.diagram.zones(figure.diagram.areas(figure.sets), figure.universe)
            outside = shapely.box(*figure.box.grown(0.05 * figure.box.diagonal)).difference(
                shapely.union_all(list(shown.values()))
            )
            overlay = filled(
                shapely.union_all([shown.get(zone, outside if not zone else None) for zone in zones]), _LIT
            )
            members = f", with {', '.join(own)}" if (own := _members(figure, zones)) else ""
            simpler = algebra.expression(zones)
            same = "" if simpler.translate(_SAME_SIGNS) == plain(expression).translate(_SAME_SIGNS) else f" = {simpler}"
            lines.insert(0, f"Lit: {plain(expression)}{same}{members}")
    rows = (
        [[algebra.expression([zone]), str(_count(figure, [zone]))] for zone in figure.zones] if figure.members else []
    )
    return Insight(lines, table=[["Zone", "Count"], *rows] if rows else [], overlay=overlay, title=title)


def explain(diagram: EulerDiagram, inputs: Inputs) -> Insight:
    """A section for each diagram. The region in the panel's field outranks any written on the page."""
    if not (algebras := list(map(_Algebra, figures_of(diagram)))):
        return Insight()
    written = _written(diagram, algebras)
    controls: list[Control] = [Field(REGION, "Light up a region", "or write one, such as A ∩ B")]
    if any(algebra.figure.shadings for algebra in algebras):
        controls.append(Choice(SHADING_MEANS, "Shading is", (SELECTED, EMPTY), shading_means(diagram), stored=True))
    if any(member.name.isdigit() for algebra in algebras for member in algebra.figure.members):
        chosen = COUNTS if _are_counts(diagram) else MEMBERS
        controls.append(Choice(NUMBERS_ARE, "Numbers are", (MEMBERS, COUNTS), chosen, stored=True))
    parts = [
        _explained(algebra, inputs.get(REGION) or written.get(at), f"Diagram {at + 1}")
        for at, algebra in enumerate(algebras)
    ]
    return (
        replace(parts[0], title="", controls=controls) if len(parts) == 1 else Insight(controls=controls, parts=parts)
    )
