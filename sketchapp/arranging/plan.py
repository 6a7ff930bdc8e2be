"""What is to be arranged, and the answer. Neither knows of ink, items or a sketch."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median
from typing import NamedTuple

import numpy as np

from sketchapp.ink.geometry import Box, Points
from sketchapp.render.connectors import Course

DOWN, RIGHT = 1j, 1 + 0j  # the ways that a layout can flow
_SQUARE = np.array([0, 1, 1 + 1j, 1j, 0])
_GAP_SHARE = 0.8  # of the usual node's shorter side
_LEAST_GAP, _MOST_GAP = 44.0, 80.0  # pixels


@dataclass(frozen=True, eq=False)
class Block:
    """A node, or a container of others."""

    box: Box
    parent: int | None = None
    outline: Points = field(default_factory=lambda: _SQUARE)  # a closed path, in shares of the box
    attached: tuple[Box, ...] = ()  # whatever goes along with it, such as a name written under it
    title: complex = 0j  # the size of a container's own text
    rigid: bool = False  # whether what it holds must stay as it is
    unseen: bool = False  # it only keeps its contents together
    branches: bool = False  # whether its links leave by different sides, as a decision's do

    def outline_in(self, frame: Box) -> Points:
        """Its outline, were it given this frame."""
        return frame.places(self.outline)

    def attached_to(self, frame: Box) -> list[Box]:
        """Where its attachments would be, were it given this frame."""
        return [box.moved(frame.centre - self.box.centre) for box in self.attached]


class Label(NamedTuple):
    """Writing that needs a place beside a link."""

    key: int
    size: complex
    along: float = 0.5  # where it belongs on its link, from 0 at the source to 1 at the target


class Link(NamedTuple):
    """A connector between two blocks, which it names by their keys."""

    key: int
    source: int
    target: int
    directed: bool = True
    labels: tuple[Label, ...] = ()
    look: Hashable = None  # links that look alike may share a trunk
    square: bool = True  # whether it is elbowed, rather than straight wherever it can be
    pins: tuple[complex | None, complex | None] = (None, None)  # ends that must stay put, in shares of their blocks
    is_reversed: bool = False  # whether its route is wanted from its target to its source

    def reversed(self) -> "Link":
        """The same link, to be laid out the other way up."""
        labels = tuple(label._replace(along=1 - label.along) for label in self.labels)
        turned = self._replace(source=self.target, target=self.source, is_reversed=not self.is_reversed)
        return turned._replace(labels=labels, pins=self.pins[::-1])


@dataclass(frozen=True)
class Plan:
    """Blocks by their keys, and the links between them."""

    blocks: Mapping[int, Block]
    links: Sequence[Link]
    pixel: float = 1.0
    flow: complex | None = None  # None keeps the way that most links were drawn

    @cached_property
    def children(self) -> dict[int | None, list[int]]:
        """Of each container, and under None those that are in none."""
        children: dict[int | None, list[int]] = {}
        for key in sorted(self.blocks):
            children.setdefault(self.blocks[key].parent, []).append(key)
        return children

    @cached_property
    def gap(self) -> float:
        """The room between neighbours, from which all other spacing follows."""
        leaves = [block.box for key, block in self.blocks.items() if key not in self.children]
        usual = median(min(box.width, box.height) for box in leaves) / self.pixel
        return round(min(max(_GAP_SHARE * usual, _LEAST_GAP), _MOST_GAP)) * self.pixel

    def lineage(self, key: int) -> Iterator[int]:
        """A block, and then each container round it."""
        at: int | None = key
        while at is not None:
            yield at
            at = self.blocks[at].parent


@dataclass
class Arrangement:
    """Where everything goes, by the keys that it has in the plan."""

    frames: dict[int, Box] = field(default_factory=dict)
    titles: dict[int, Box] = field(default_factory=dict)  # by container
    routes: dict[int, Course] = field(default_factory=dict)
    labels: dict[int, Box] = field(default_factory=dict)

    def moved(self, shift: complex) -> "Arrangement":
        return Arrangement(
            {key: box.moved(shift) for key, box in self.frames.items()},
            {key: box.moved(shift) for key, box in self.titles.items()},
            {key: course._replace(points=course.points + shift) for key, course in self.routes.items()},
            {key: box.moved(shift) for key, box in self.labels.items()},
        )

    def update(self, other: "Arrangement") -> None:
        self.frames |= other.frames
        self.titles |= other.titles
        self.routes |= other.routes
        self.labels |= other.labels


class Edge(NamedTuple):
    """A link as one level of nesting sees it: between two siblings, each of which may hold the link's real end."""

    source: int
    target: int
    offsets: tuple[complex, complex] = (0j, 0j)  # of the real ends, from the siblings' middles
    label: complex = 0j  # the room that its labels need
    directed: bool = True
    links: int = 1  # that it stands for

    def reversed(self) -> "Edge":
        return self._replace(source=self.target, target=self.source, offsets=self.offsets[::-1])


class Level(NamedTuple):
    """Connected siblings to be laid out. Layouts flow downwards; one that flows to the right is given transposed."""

    boxes: dict[int, Box]  # the room that each needs, about its middle
    drawn: dict[int, complex]  # where each is now
    edges: list[Edge]
    branching: frozenset[int]
    gap: float
    # Stand-ins for nodes beyond the container's border, before it (-1) or after it (1), to line its contents up with.
    outsiders: Mapping[int, int] = {}


class Placed(NamedTuple):
    """Where a layout puts the nodes of one level."""

    middles: dict[int, complex]
    box: Box  # round them, and round the room that is left for links and labels; outsiders do not count
