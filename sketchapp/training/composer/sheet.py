"""A page being composed, with the things that many kinds of diagram share: nodes, captions and connectors.

An item's `label` is its figure in the general pack. `role` is its label in the page's own pack, where `part_of`
makes it a piece of another item; without a role it is that figure in every pack. Outside its own pack, an item with
`in_line` is part of that line of writing, as a bullet is. `detail` is a finer label that no pack has yet.
"""

import cmath
import math
from random import Random
from typing import Any

import numpy as np
import shapely

from sketchapp.ink.geometry import (
    Box,
    Points,
    as_line,
    from_xy,
    hull_of,
    path_length,
    points_at,
    resample,
    smooth,
    unit,
)
from sketchapp.render import curves
from sketchapp.training.composer.bank import Bank, Ink
from sketchapp.training.composer.figures import draw_figure, dummy_text, turned
from sketchapp.training.composer.hand import Hand, box_of, centred, shifted
from sketchapp.training.corpus import LabelledPage
from sketchapp.training.distort import jitter

Ends = tuple[int | None, int | None]
_ROOM = {
    "ellipse": 1.25,
    "diamond": 1.6,
    "triangle": 1.9,
    "parallelogram": 1.2,
    "double-ellipse": 1.25,
    "hexagon": 1.3,
    "trapezium": 1.3,
    "cloud": 1.3,
}


class Sheet:
    """Methods that add an item give back its place among the page's."""

    def __init__(self, random: Random, bank: Bank) -> None:
        self.random, self.hand, self.page = random, Hand(random, bank), LabelledPage()
        self.chance, self.letter = self.hand.chance, self.hand.letter
        self.tool = self.hand.with_ruler() if self.chance(0.15) else self.hand  # for outlines, rules and connectors
        self.padding = self.letter * random.uniform(0.15, 1.0)
        self.text_first = self.chance(0.35)

    def add(self, ink: Ink, **facts: Any) -> int:
        """A new item, drawn after all that is there."""
        start = len(self.page.paths)
        self.page.paths += ink
        self.page.items.append({"strokes": list(range(start, start + len(ink))), **facts})
        return len(self.page.items) - 1

    def shape(
        self, ink: Ink, label: str | tuple[str, ...], role: str | None = None, ends: Ends = (None, None), **facts: Any
    ) -> int:
        """`ends` are what a connector goes from and to."""
        joins = {"from": ends[0], "to": ends[1]} if label in ("line", "arrow") or ends != (None, None) else {}
        if self.chance(0.025):  # the pen touches down again as it leaves, or to close a gap
            place = self.random.choice(ink)[self.random.choice((0, -1))] + jitter(self.random, 1.5)
            ink = [*ink, place + np.array([0, jitter(self.random, 1.5)])]
        return self.add(ink, kind="shape", label=label, role=role, **joins | facts)

    def write(self, ink: Ink, of: int | None = None) -> int:
        return self.add(ink, kind="text", of=of)

    def ink(self, item: int) -> Ink:
        return self.page.ink(self.page.items[item])

    def box(self, item: int) -> Box:
        return box_of(self.ink(item))

    def block(self, most_lines: int = 2, words: int = 2) -> list[Ink]:
        """Lines of text, centred on 0."""
        count = 1 if self.chance(0.7) else self.random.randint(1, most_lines)
        pitch = self.letter * self.random.uniform(1.4, 2)
        return [centred(self.hand.text(words), 1j * pitch * (row - (count - 1) / 2)) for row in range(count)]

    def room_for(self, figure: str, lines: list[Ink]) -> Box:
        """A box centred on 0 that this figure needs in order to hold the lines."""
        if not lines:
            size = self.letter * self.random.uniform(1.2, 5)
            return Box.at(0, size * self.random.choice((1, 1, 1.5, 2.2)), size)
        text = Box.union(map(box_of, lines)).grown(self.padding * self.random.uniform(0.7, 1.4))
        room = _ROOM.get(figure, 1)
        width = text.width * room * self.random.uniform(1, 1.25)
        return Box.at(0, max(width, text.height * room), max(text.height * room, width * (0.4 if room > 1.5 else 0.15)))

    def node(self, figure: str, box: Box, lines: list[Ink], role: str | None = None) -> int:
        """An outline round its lines of text, which are given centred on 0."""
        centre = box.centre + jitter(self.random, self.padding / 4) + (0.2j * box.height if figure == "triangle" else 0)
        node = len(self.page.items) + (len(lines) if self.text_first else 0)
        outline = draw_figure(self.tool, figure, box)
        if not self.text_first:
            self.shape(outline, figure, role)
        for line in lines:
            self.write(shifted(line, centre), node)
        if self.text_first:
            self.shape(outline, figure, role)
        return node

    def doodle(self, centre: complex, size: float) -> int:
        """A drawing that is no symbol."""
        random, hand, kind = self.random, self.hand, self.random.randrange(14)
        box = Box.at(centre, size * random.uniform(0.7, 1.4), size)
        if size > 1.5 * self.letter and self.chance(0.1):
            return self.shape(dummy_text(hand, box), "other")
        if kind < 7 and hand.bank.drawings:
            detail, ink = random.choice(hand.bank.drawings)
            scale = size * 1.4 / (box_of(ink).diagonal + 1e-6)
            mirrored = detail == "doodle" and self.chance(0.5)
            ink = [(-path.conj() if mirrored else path) * scale for path in ink]
            if detail == "doodle" and self.chance(0.7):  # the source keeps only each stroke's corners
                ink = [smooth(resample(path, 2.5), 2) for path in ink]
            return self.shape(centred(ink, centre), "other", detail=detail)
        if kind < 10:
            ink = draw_figure(hand, "other", box)
        elif kind == 10:  # a spring or a resistor
            count = random.randint(5, 10)
            zigzag = [0.25 + 0.5 * at / count + 0.5j + 0.12j * (-1) ** at * (0 < at < count) for at in range(count + 1)]
            ink = turned([hand.stroke(box.places([0.5j, *zigzag, 1 + 0.5j]))], random.choice((0, math.pi / 2)))
        elif kind > 11 and size > 3 * self.letter:  # an aimless scrawl
            places = box.places([complex(random.random(), random.random()) for _ in range(random.randint(5, 10))])
            ink = [hand.curve(curves.flattened(curves.through(places)))]
        else:
            ink = hand.mark("doodle", centre, size)
        return self.shape(ink, "other")

    def route(self, source: int, target: int, style: str) -> Points:
        """The ideal way from one item's edge to another's: its corners, or many points if it is curved."""
        random = self.random
        first, last = self.box(source), self.box(target)
        start, end = (box.centre + jitter(random, min(box.width, box.height) / 10) for box in (first, last))
        if source == target:
            radius = self.letter * random.uniform(1, 2)
            centre = first.places([random.choice((1, 1 + 1j, 0) if style == "elbowed" else (0.5, 1 + 0.5j, 0.5 + 1j))])[
                0
            ]
            inward = complex(unit(np.array(start - centre)))
            if style == "elbowed":
                inward = complex(np.sign(inward.real), np.sign(inward.imag))
                way = centre + min(radius, first.height / 2) * inward * np.array([1, 1.3j, -1.3, -1.3j, 1])
            else:
                way = centre + radius * inward * (np.exp(1j * np.linspace(0, math.tau, 30)) - 0.6)
        elif style == "curved":
            shares, span = np.linspace(0, 1, 30), end - start
            bow = (
                random.uniform(0.08, 0.3)
                * random.choice((1, -1))
                * np.sin(shares * math.pi * random.choice((1, 1, 1, 2)))
            )
            way = start + span * (shares + 1j * bow)
        elif (
            style == "elbowed"
            and min(abs((end - start).real) - last.width / 2, abs((end - start).imag) - first.height / 2) > 12
        ):
            way = np.array([start, complex(start.real, end.imag), end])
        elif style == "elbowed" and abs((end - start).imag) > (first.height + last.height) / 2 and self.chance(0.4):
            side = max(first.right, last.right) + self.letter * random.uniform(1, 3)
            way = np.array([start, complex(side, start.imag), complex(side, end.imag), end])
        else:
            way = np.array([start, end])
        line: shapely.Geometry = as_line(way)
        for item in (source, target):
            bare = self.page.items[item]["kind"] == "text"
            gap = self.letter * random.uniform(0.15, 0.7) if bare else abs(random.gauss(0, 2 * self.hand.miss)) - 1.5
            line = line.difference(
                hull_of(*(np.append(path[:: 1 + len(path) // 12], path[-1]) for path in self.ink(item))).buffer(
                    gap, quad_segs=2
                )
            )
        return from_xy(shapely.get_coordinates(max(shapely.get_parts(line), key=lambda part: part.length)))

    def shaft_and_head(self, way: Points, head: str | None, dashed: bool = False) -> Ink:
        """A connector's ink along this way."""
        hand = self.tool if len(way) <= 8 and not dashed else self.hand
        if head == "open" and len(way) == 2 and not dashed and not hand.exact and hand.bank.arrows and self.chance(0.4):
            return hand.real_arrow(way[0], way[1])
        heading = complex(unit(np.array(way[-1] - way[-2])))
        tip, short = hand.head(way[-1], heading, head) if head else ([], 0.0)
        if len(way) > 8:
            ink = [hand.curve(points_at(way, np.linspace(0, max(1 - short / path_length(way), 0.3), 30)))]
        else:
            ink = hand.strokes(
                np.append(way[:-1], way[-1] - heading * min(short, 0.7 * abs(way[-1] - way[-2]))), hand.lifts * 0.6
            )
        if dashed:
            ink = hand.dashes(np.concatenate(ink))
        elif head in ("open", "barb") and self.chance(
            0.8 if hand.exact or head == "barb" else 0.25
        ):  # the head without lifting the pen
            return [*ink[:-1], np.concatenate([ink[-1], *tip])]
        elif self.chance(0.15):
            ink = [path[::-1] for path in ink[::-1]]
        ink = ink if dashed else hand.overtraced(ink)
        return tip + ink if self.chance(0.12) else ink + tip

    def connect(
        self, source: int, target: int, style: str, head: str | None, role: str | None = None, dashed: bool = False
    ) -> int | None:
        """Joins two items, unless they are too close or something is in the way."""
        way = self.route(source, target, style)
        if len(way) < 2 or path_length(way) < (1.3 if head in (None, "open", "barb") else 3) * self.hand.head_size:
            return None
        others = [
            self.box(at)
            for at, item in enumerate(self.page.items)
            if at not in (source, target) and item.get("label", "line") not in ("line", "arrow")
        ]
        others = [box for box in others if not (box.holds(way[0]) or box.holds(way[-1]))]  # containers are crossed
        probes = resample(way, 10)[1:-1].tolist()
        if sum(box.holds(probe) for box in others for probe in probes) > 1 and self.chance(0.95):
            return None
        ink = self.shaft_and_head(way, head, dashed)
        if head == "open" and role is None and self.chance(0.04):
            ink = self.hand.dot(way[0]) + ink
        elif head and role is None and source != target and self.chance(0.1):
            ink += self.hand.head(way[0], complex(unit(np.array(way[0] - way[1]))), head)[0]
            return self.shape(ink, "arrow", way=way, two_headed=True, detail="two-headed", ends=(source, target))
        return self.shape(ink, "arrow" if head else "line", role, way=way, ends=(source, target))

    def caption(self, connector: int, text: Ink, share: float) -> None:
        """Text beside a connector, this far along it."""
        before, place = points_at(self.page.items[connector]["way"], np.array([share - 0.02, share]))
        heading = complex(unit(np.array(place - before)))
        aside, box = heading * 1j * self.random.choice((1, -1)), box_of(text)
        if box.width > 3 * box.height and abs(heading.real) > 0.5 and self.chance(0.4):
            turn = heading * np.sign(heading.real)
            text, reach = [path * turn for path in text], box.height / 2
        else:
            reach = abs(aside.real) * box.width / 2 + abs(aside.imag) * box.height / 2
        self.write(centred(text, place + aside * (reach + self.letter * self.random.uniform(0.1, 0.6))), connector)

    def beside(self, item: int, text: Ink, angle: float) -> int:
        """Text that names an item from outside it."""
        box, own = self.box(item), box_of(text)
        gap, way = self.letter * self.random.uniform(0.1, 0.7), cmath.rect(1, angle)
        offset = complex(
            way.real * ((box.width + own.width) / 2 + gap), way.imag * ((box.height + own.height) / 2 + gap)
        )
        return self.write(centred(text, box.centre + offset), item)

    def grid(self, boxes: list[Box]) -> list[Box]:
        """The boxes, moved to loosely kept rows and columns."""
        random = self.random
        columns = random.randint(1, 4)
        gap, slack = self.letter * random.uniform(1.8, 7), random.uniform(0, 0.22)
        cells = sorted(random.sample(range(len(boxes) + random.randint(0, 3)), len(boxes)))
        rows, cols = np.divmod(cells, columns)
        widths, heights = np.full(columns, gap), np.full(rows.max() + 1, gap)
        np.maximum.at(widths, cols, [box.width + gap for box in boxes])
        np.maximum.at(heights, rows, [box.height + gap for box in boxes])
        centres = (np.cumsum(widths) - widths / 2)[cols] + 1j * (np.cumsum(heights) - heights / 2)[rows]
        return [
            Box.at(centre + jitter(random, gap * slack), box.width, box.height)
            for box, centre in zip(boxes, centres, strict=True)
        ]

    def near_pairs(self, nodes: list[int]) -> list[tuple[int, int]]:
        """A tree over the nodes, with a few more joins."""
        centres = {node: self.box(node).centre for node in nodes}
        pairs = []
        for count, node in enumerate(nodes[1:], 1):
            nearest = sorted(nodes[:count], key=lambda other: abs(centres[other] - centres[node]))
            pairs += [
                (other, node) if self.chance(0.65) else (node, other)
                for other in nearest[: self.random.choice((1, 1, 2, 3))]
            ]
        return pairs
