"""An endless stream of training batches: real and composed pages, distorted, reordered and cut short."""

import importlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np

from sketchapp.errors import SketchError
from sketchapp.ink.geometry import Floats, Ints
from sketchapp.ink.stroke import Stroke
from sketchapp.packs import packs_with_heads
from sketchapp.recognition.features import DISTANCE_COLUMNS
from sketchapp.recognition.graph import StrokeGraph
from sketchapp.training.composer.bank import Bank
from sketchapp.training.composer.borrowing import Lenders
from sketchapp.training.composer.compose import KINDS, compose
from sketchapp.training.composer.hand import Hand, box_of
from sketchapp.training.corpus import LabelledPage
from sketchapp.training.distort import log_uniform, loosened, redigitise, skew, warp
from sketchapp.training.strokes.labels import DETAILS, PACKS
from sketchapp.training.strokes.notebooks import interest, retouched, varied_notes, with_smaller_figures
from sketchapp.training.strokes.orders import drawing_order
from sketchapp.training.strokes.real_pages import REAL_SETS, relabelled, varied
from sketchapp.training.strokes.targets import UNKNOWN, targets

SETS = (*REAL_SETS, "words", "lines", "characters", "unistrokes", "multistrokes", "maths", "doodles", "controls")
_EXCERPT_STROKES = 130
_MOST_TRIES = 5000
_OWN_COMPOSER_SHARE = 0.1  # of tries: about as many as find a real page of a well-stocked notation
_PAGE_PITCH = 1e5  # the pages of a batch lie on one canvas, out of each other's reach


class Excerpt(NamedTuple):
    """Part of a page, at some moment of its being drawn."""

    page: LabelledPage
    kept: Ints  # the strokes that are present, in drawing order
    scale: float = 1.0
    live: bool = False  # whether the pen has only just lifted from the last one


class Batch(NamedTuple):
    """The network's inputs and targets, a row for each stroke."""

    strokes: Floats
    neighbours: Ints
    pairs: Floats
    packs: Ints  # (strokes, 2): the general pack and one other
    allowed: np.ndarray  # (strokes, 2, COLUMNS): the right labels in those two packs
    notation: Ints  # the pack that each stroke's page belongs to
    details: Ints  # a place in DETAILS, or UNKNOWN
    relations: Ints  # (strokes, 2, neighbours, RELATIONS)
    weights: Floats


def make_batch(excerpts: list[Excerpt], random: Random, pack: str | None = None) -> Batch:
    """Targets are in the general pack and in `pack`; without one, in the page's own or in any other."""
    paths = [
        page.paths[at] * scale + _PAGE_PITCH * place
        for place, (page, kept, scale, _) in enumerate(excerpts)
        for at in kept
    ]
    graph = StrokeGraph()
    rows, features, _ = graph.update([Stroke(at, path) for at, path in enumerate(paths)], [])
    neighbours, pairs = graph.neighbours[rows], graph.pair_features(rows)
    size = np.abs(graph.outlines.extent[rows])
    nearest = pairs[..., DISTANCE_COLUMNS].min(axis=2)
    gaps = (np.exp((nearest - 0.5) * 1.5) - 0.0199) * np.sqrt(size[:, None] * size[neighbours])  # in pixels again
    gaps[neighbours == rows[:, None]] = 0
    parts, start = [], 0
    for page, kept, scale, live in excerpts:
        span = slice(start, start + len(kept))
        other = pack or (page.pack if page.pack != "general" and random.random() < 0.9 else random.choice(PACKS[1:]))
        packs = ("general", other)
        views = [targets(page, kept, neighbours[span] - start, gaps[span] / scale, each) for each in packs]
        details, weights = np.full(len(page.paths), UNKNOWN), np.ones(len(page.paths), np.float32)
        for item in page.items:
            if item.get("detail") in DETAILS:
                details[item["strokes"]] = DETAILS.index(item["detail"])
            if item["kind"] == "shape" and item["strokes"]:  # a symbol counts about the same however many it took
                weights[item["strokes"]] = (0.6 + 1.2 / len(item["strokes"])) * (2 if page.topic else 1)
        weights = weights[kept] * (1.5 if len(page.paths) < 3 else 1)
        weights[-1] += 2 * live
        parts.append((
            np.tile([PACKS.index(each) for each in packs], (len(kept), 1)),
            np.stack([view.allowed for view in views], axis=1),
            np.full(len(kept), PACKS.index(page.pack)),
            details[kept],
            np.stack([view.relations for view in views], axis=1),
            weights,
        ))  # fmt: skip
        start += len(kept)
    return Batch(features, neighbours, pairs, *map(np.concatenate, zip(*parts, strict=True)))


class Batches:
    """Makes pages, and batches of them, from the real sets and the composer."""

    def __init__(
        self, sets: Mapping[str, list[LabelledPage]], random: Random, favoured: tuple[str, float] = ("", 0)
    ) -> None:
        """`favoured` is a pack, and a share of the pages that must be of its notation."""
        self.random, self.bank, self.favoured = random, Bank(random, sets), favoured
        self.real = {name: [relabelled(page, name) for page in sets[name]] for name in REAL_SETS if name in sets}
        self._interest = interest(self.real.get("notes", []))
        lending = [*sets.get("notes", ()), *sets.get("statics", ()), *sets.get("maths", [])[::6]]
        self._lenders = Lenders(path for page in lending for path in page.paths)

    def page(self) -> LabelledPage:
        """A real or composed page, retouched and distorted."""
        (pack, share), page = self.favoured, self._any_page()
        if share and self.random.random() < share:
            tries = (self._own_page(pack) for _ in range(_MOST_TRIES))
            if not (found := next((each for each in tries if each.pack == pack), None)):
                raise SketchError(f"the composer and the corpus have no page for the pack {pack!r}")
            page = found
        page = retouched(page, self.random) if self.random.random() < 0.3 else page
        if page.pack == "general" and self.random.random() < 0.3:
            page = with_smaller_figures(page, self.random)
        return self.distorted(self._lenders.reinked(page, self.random))

    def _own_page(self, pack: str) -> LabelledPage:
        """A page that may be of this pack's notation. Its own composer is used for no other pack's head."""
        page, composer = self._any_page(), packs_with_heads()[pack].composer
        if composer and page.pack != pack and self.random.random() < _OWN_COMPOSER_SHARE:
            kinds = importlib.import_module(composer).KINDS
            return compose(self.random, self.bank, self.random.choices(list(kinds), kinds.values())[0])
        return page

    def _any_page(self) -> LabelledPage:
        random = self.random
        shares = [REAL_SETS[name][1] for name in self.real]
        if random.uniform(0, sum(shares) + sum(KINDS.values())) > sum(shares):
            page = compose(random, self.bank)
            if page.pack == "logic":
                page = varied(page, random, Hand(random, self.bank))
        else:
            name, hand = random.choices(list(self.real), shares)[0], Hand(random, self.bank)
            if name == "notes":
                page = varied_notes(random.choices(self.real[name], self._interest)[0], random, hand)
            else:
                page = varied(random.choice(self.real[name]), random, hand)
        return page

    def distorted(self, page: LabelledPage) -> LabelledPage:
        """The page as another hand and device might have given it."""
        random = self.random
        paths = page.paths
        if random.random() < 0.85:  # the rest keep what was drawn with a ruler exact
            paths = warp(paths, random, log_uniform(random, 40, 300), random.uniform(0, 0.13))
            paths = loosened(paths, random, random.uniform(0, 1))
            paths = skew(paths, log_uniform(random, 0.75, 1.33), random.gauss(0, 0.05), random.gauss(0, 0.035))
        if (page.pack == "logic" or page.topic) and random.random() < 0.3:
            shapes = {at for item in page.items if item["kind"] == "shape" for at in item["strokes"]}
            paths = [path[::-1] if at in shapes and random.random() < 0.3 else path for at, path in enumerate(paths)]
        return replace(page, paths=redigitise(paths, random, 1.1))

    def neighbourhood(self, page: LabelledPage) -> Ints:
        """The strokes of the whole items that lie nearest to one, which is more often a shape than a line of text."""
        if len(page.paths) <= _EXCERPT_STROKES:
            return np.arange(len(page.paths))
        items = [item for item in page.items if item["strokes"]]
        boxes = np.array([box_of(page.ink(item)) for item in items])
        chosen = self.random.choices(boxes, [3 if item["kind"] == "shape" else 1 for item in items])[0]
        centre = (chosen[:2] + chosen[2:]) / 2
        apart = np.hypot(*np.maximum(np.maximum(boxes[:, :2] - centre, centre - boxes[:, 2:]), 0).T)
        nearest = [items[at]["strokes"] for at in np.argsort(apart, kind="stable")]
        count = int(np.searchsorted(np.cumsum(list(map(len, nearest))), _EXCERPT_STROKES)) + 1
        return np.concatenate(nearest[:count])

    def excerpts(self) -> list[Excerpt]:
        """A finished page, and a few moments of its being drawn."""
        random, page = self.random, self.page()
        order = drawing_order(page, random)
        scale = log_uniform(random, 0.7, 1.5) if random.random() < 0.7 else log_uniform(random, 0.4, 3.6)
        places = np.array([page.paths[at].mean() for at in order])

        def around(last: int, count: int, among: int) -> Ints:
            apart = np.abs(places[:among] - places[last])
            apart[max(last - 3, 0) : last] = 0
            return order[np.sort(np.argsort(apart, kind="stable")[:count])]

        found = [Excerpt(page, order[np.isin(order, self.neighbourhood(page))], scale)]
        for _ in range(int(min(len(order), 130) / 150 + random.random()) if len(order) > 1 else 0):
            last = int(len(order) * random.random() ** 1.3)
            found.append(Excerpt(page, around(last, random.randint(14, 26), last + 1), scale, live=True))
        return found

    def stream(self, strokes: int, reuse: int, pack: str | None = None) -> Iterator[Batch]:
        """Making a batch costs more than learning from it, so each is used about `reuse` times, far apart."""
        recent: list[Batch] = []
        waiting: list[Excerpt] = []
        while True:
            excerpts, room = [], strokes
            while room:  # batches of one size keep oneDNN from building new kernels at each step
                waiting = waiting or self.excerpts()
                excerpt = waiting.pop()
                excerpts.append(excerpt._replace(kept=excerpt.kept[:room]))
                room -= len(excerpts[-1].kept)
            recent = [*recent[-600:], make_batch(excerpts, self.random, pack)]
            yield recent[-1]
            yield from self.random.choices(recent, k=min(reuse - 1, len(recent) // 20))
