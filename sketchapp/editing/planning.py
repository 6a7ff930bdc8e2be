"""Describes elements as a plan to arrange: which are blocks, links and labels, and what each carries along."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely

from sketchapp.arranging.plan import DOWN, Arrangement, Block, Label, Link, Plan
from sketchapp.document.elements import Element
from sketchapp.editing import routes
from sketchapp.editing.belonging import Belonging, box_round, reach_of
from sketchapp.editing.editor import Editor
from sketchapp.ink.geometry import as_line, distances_to
from sketchapp.recognition.figures import GENERAL_SYMBOLS
from sketchapp.recognition.vocabulary import Role

_DEEP_INSIDE = 0.25  # of a node's shorter side: a connector that ends so far in points at that very place
_INSIDE = 4.0  # pixels: the same, in a node that lists several things
_FEWEST_FIELDS = 3  # lines in such a node
_LIKE_CELLS = 1.5  # the greatest ratio of the heights of an array's rows
_NEAR_END = 0.33  # of a connector's length
_ROUND = ("ellipse", "double-ellipse")


class Planner:
    """Only what connectors join is rearranged. Whatever touches, names or lies in such a thing keeps by it."""

    def __init__(self, editor: Editor, belonging: Belonging) -> None:
        self.editor, self.belonging = editor, belonging
        self.blocks: dict[int, Block] = {}  # containers come before what they hold
        self._carried: dict[int, int] = {}  # the block that each other element goes along with
        self._titles: dict[int, list[int]] = {}  # the texts of each container whose contents are rearranged
        self._labels: dict[int, list[int]] = {}  # the lines of each label
        self._add_level(None, frozen=False)
        links = list(self._links())
        has_hierarchy = any(editor.symbol(editor[link.key]).points_up for link in links)
        pixel = editor.pixel(editor[links[0].key]) if links else 1.0
        self.plan = Plan(self.blocks, links, pixel, DOWN if has_hierarchy else None)

    # Blocks

    def _is_node(self, key: int) -> bool:
        return self.editor.is_node(self.editor[key])

    def _add_level(self, parent: int | None, frozen: bool) -> None:
        """In a container that is rearranged everything is a block or is carried; elsewhere, only what is joined."""
        belonging, title = self.belonging, [] if parent is None else self._titles.get(parent, [])
        keys = [key for key in belonging.held[parent] if key not in title]
        for cluster in [[key] for key in keys] if frozen else belonging.with_remarks(belonging.clusters(keys)):
            if leaders := [key for key in cluster if key in belonging.joined]:
                self._add_cluster(cluster, leaders, parent, frozen)
            elif parent is not None and frozen:
                self._carried |= dict.fromkeys(belonging.within(cluster[0]), parent)
            elif parent is not None:
                self._add_cluster(cluster, [max(cluster, key=self._is_node)], parent, frozen)

    def _add_cluster(self, cluster: list[int], leaders: list[int], parent: int | None, frozen: bool) -> None:
        if len(leaders) > 1:
            group = -1 - cluster[0]  # no element has a negative key
            self.blocks[group] = Block(box_round(self.editor, cluster), parent, rigid=True, unseen=True)
            parent, frozen = group, True
        followers = [key for key in cluster if key not in leaders]
        self._carried |= {inner: leaders[0] for key in followers for inner in self.belonging.within(key)}
        for key in leaders:
            self._add_block(self.editor[key], parent, followers if key == leaders[0] else [], frozen)

    def _add_block(self, element: Element, parent: int | None, followers: list[int], frozen: bool) -> None:
        editor, key = self.editor, element.key
        box = editor.box(element).grown(editor.pixel(element))  # so that even a flat drawing has four sides
        block = Block(box, parent, attached=tuple(box_round(editor, [each]) for each in followers))
        if (form := editor.outline(element)) and form.bounds.width and form.bounds.height:
            box = editor.box(element) if element.form else form.bounds
            block = replace(block, box=box, outline=box.shares(form.outline), branches=form.figure == "diamond")
        is_open = not frozen and self._can_rearrange_inside(element)
        if is_open:
            self._titles[key] = self._title(element)
            if self._titles[key]:
                title = box_round(editor, self._titles[key])
                block = replace(block, title=complex(title.width, title.height))
        self.blocks[key] = replace(block, rigid=not is_open)
        self._add_level(key, frozen=not is_open)

    def _can_rearrange_inside(self, node: Element) -> bool:
        """A drawing in a frame, or a table, means something by where its parts are."""
        editor, held = self.editor, self.belonging.held[node.key]
        if not node.form or node.form.turn != 1 or node.form.cells or not editor.symbol(node).movable:
            return False
        if not any(key in self.belonging.joined and self._is_node(key) for key in held):
            return False
        clusters = self.belonging.clusters(held)
        return all(any(self._is_node(key) or editor[key].item.is_text for key in cluster) for cluster in clusters)

    def _title(self, container: Element) -> list[int]:
        """Its own text, or the topmost piece of that."""
        own = {text.key for text in self.editor.texts_of(container)} - self.belonging.joined
        pieces = self.belonging.clusters(own.intersection(self.belonging.held[container.key]))
        return min(pieces, key=lambda piece: box_round(self.editor, piece).top, default=[])

    # Links

    def _links(self) -> Iterator[Link]:
        lineage = Plan(self.blocks, []).lineage
        for key, (source, target) in self.belonging.ends.items():
            shared = [each for each in lineage(source) if each in lineage(target) and self.blocks[each].rigid]
            if len(shared) > (source == target):  # it keeps its route, within something rigid
                self._carried |= dict.fromkeys([key, *self.belonging.labels[key]], source)
            else:
                yield self._link(self.editor[key], source, target)

    def _link(self, join: Element, source: int, target: int) -> Link:
        assert join.connector
        symbol, (course, heads, dashed) = self.editor.symbol(join), join.connector
        pins = self._pin(source, course.points[0]), self._pin(target, course.points[-1])
        at_source, at_target = (head not in (None, "dot") and not symbol.head for head in heads)
        has_plain_ends = symbol.role is Role.ARROW or join.item.label in GENERAL_SYMBOLS  # as a pack's line may not
        roundness = [
            self._is_round(end) or symbol.role is Role.LINE and self.blocks[end].branches for end in (source, target)
        ]
        is_straight = any(roundness) if symbol.role is Role.LINE else all(roundness)
        link = Link(
            join.key,
            source,
            target,
            directed=symbol.role is Role.ARROW and not (at_source and at_target),
            labels=tuple(self._labels_of(join, self.blocks[source].branches)),
            look=(join.item.label, heads, dashed, self.editor.ink(join)[0].style) if has_plain_ends else join.key,
            square=not is_straight and pins == (None, None),
            pins=pins,
        )
        return link.reversed() if symbol.points_up or (at_source and not at_target) else link

    def _is_round(self, key: int) -> bool:
        """Straight lines suit circles, bare words and drawings better than elbows do."""
        return not self._is_node(key) or self.editor[key].figure in _ROUND

    def _pin(self, key: int, tip: complex) -> complex | None:
        """A pointer that starts in a cell or by a field, or ends at one, must keep to it."""
        editor, node = self.editor, self.editor.before.get(key)
        if not node or not editor.is_node(node) or not (form := editor.outline(node, before=True)):
            return None
        box, tips = editor.box(node, before=True), np.array([tip])
        has_fields = len(editor.texts_of(node)) >= _FEWEST_FIELDS
        depth = _INSIDE * editor.pixel(node) if has_fields else _DEEP_INSIDE * min(box.width, box.height)
        is_deep = form.holds(tip) and distances_to(form.outline, tips)[0] > depth
        cells = [cell.height for column in form.cells for cell in column]
        is_array = len(cells) > 1 and max(cells) < _LIKE_CELLS * min(cells)  # rather than a box with compartments
        return complex(box.shares(tips)[0]) if is_deep or is_array else None

    def _labels_of(self, join: Element, answers_decision: bool) -> Iterator[Label]:
        """A label goes in the middle, or by the decision that it answers. A notation's labels keep to their ends."""
        line, texts = as_line(routes.shaft_of(join)), self.belonging.labels[join.key]

        def along(keys: list[int]) -> float:
            middle = box_round(self.editor, keys).centre
            drawn = line.project(shapely.Point(middle.real, middle.imag), normalized=True)
            return 0.0 if drawn < _NEAR_END else 1.0 if drawn > 1 - _NEAR_END else 0.5

        is_general = join.item.label in GENERAL_SYMBOLS
        by_end = [texts] if is_general else [[key for key in texts if along([key]) == end] for end in (0, 1, 0.5)]
        pieces = [piece for keys in by_end for piece in self.belonging.clusters(keys)]
        for piece in pieces:
            self._labels[piece[0]], box = piece, box_round(self.editor, piece)
            usual = 0.0 if answers_decision else 0.5
            yield Label(
                piece[0], complex(box.width, box.height), usual if is_general and len(pieces) == 1 else along(piece)
            )

    # The answer

    def others(self) -> list[shapely.Geometry]:
        """The room that is taken by all that is not in the plan."""
        editor, planned = self.editor, {*self.blocks, *self._carried, *self.belonging.ends}
        planned.update(key for keys in (*self._titles.values(), *self._labels.values()) for key in keys)
        return [reach_of(editor, element) for element in editor.before if element.key not in planned]

    def middles(self, arranged: Arrangement) -> dict[int, complex]:
        """Where the middle of each element goes that is no block or link. Ask before anything is moved."""
        moves = {key: frame.centre - self.blocks[key].box.centre for key, frame in arranged.frames.items()}
        shifts = {key: moves[block] for key, block in self._carried.items() if block in moves}
        for places, members in ((arranged.titles, self._titles), (arranged.labels, self._labels)):
            for key, place in places.items():
                shifts |= dict.fromkeys(members[key], place.centre - box_round(self.editor, members[key]).centre)
        return {key: box_round(self.editor, [key]).centre + shift for key, shift in shifts.items()}
