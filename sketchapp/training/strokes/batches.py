"""An endless stream of training batches: real and composed pages, distorted, reordered and cut short."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np

from sketchapp.ink.geometry import Floats, Ints
from sketchapp.ink.stroke import Stroke
from sketchapp.recognition.graph import StrokeGraph
from sketchapp.training.composer.bank import Bank
from sketchapp.training.composer.compose import KINDS, compose
from sketchapp.training.composer.hand import Hand
from sketchapp.training.corpus import LabelledPage
from sketchapp.training.distort import log_uniform, redigitise, skew, warp
from sketchapp.training.strokes.real_pages import REAL_SETS, relabelled, varied
from sketchapp.training.strokes.targets import COLUMN_OF, COLUMNS, PACKS, targets

SETS = (*REAL_SETS, "words", "lines", "characters", "unistrokes", "multistrokes")
_PAGE_PITCH = 1e5  # the pages of a batch lie on one canvas, out of each other's reach


class Excerpt(NamedTuple):
    page: LabelledPage
    kept: Ints  # the strokes that are present, in drawing order
    scale: float = 1.0
    live: bool = False  # whether the pen has only just lifted from the last one


class Batch(NamedTuple):
    strokes: Floats
    neighbours: Ints
    pairs: Floats
    packs: Ints  # (strokes, 2): the general pack and one other
    allowed: np.ndarray  # (strokes, 3, COLUMNS): in those two packs, and for the choice of pack
    relations: Ints  # (strokes, 2, neighbours, RELATIONS)
    weights: Floats


def make_batch(excerpts: list[Excerpt], random: Random) -> Batch:
    paths = [
        page.paths[at] * scale + _PAGE_PITCH * place
        for place, (page, kept, scale, _) in enumerate(excerpts)
        for at in kept
    ]
    graph = StrokeGraph()
    rows, features, _ = graph.update([Stroke(at, path) for at, path in enumerate(paths)], [])
    neighbours, pairs = graph.neighbours[rows], graph.pair_features(rows)
    size = np.abs(graph.outlines.extent[rows])
    gaps = (np.exp((pairs[..., _PROBES].min(axis=2) - 0.5) * 1.5) - 0.0199) * np.sqrt(size[:, None] * size[neighbours])
    gaps[neighbours == rows[:, None]] = 0
    parts, start = [], 0
    for page, kept, scale, live in excerpts:
        span = slice(start, start + len(kept))
        packs = ("general", page.pack if page.pack != "general" else random.choice(PACKS[1:]))
        views = [targets(page, kept, neighbours[span] - start, gaps[span] / scale, pack) for pack in packs]
        choice = np.zeros((len(kept), len(COLUMNS)), bool)
        choice[:, COLUMN_OF["", page.pack]] = True
        weights = np.full(len(kept), 2.0 if len(page.paths) < 3 else 1.0, np.float32)
        weights[-1] += 3 * live
        parts.append((
            np.tile([PACKS.index(pack) for pack in packs], (len(kept), 1)),
            np.stack([*(view.allowed for view in views), choice], axis=1),
            np.stack([view.relations for view in views], axis=1),
            weights,
        ))  # fmt: skip
        start += len(kept)
    return Batch(features, neighbours, pairs, *map(np.concatenate, zip(*parts, strict=True)))


_PROBES = [*range(22, 27), *range(36, 41)]  # the pair features that are log distances between the two strokes


class Batches:
    def __init__(self, sets: Mapping[str, list[LabelledPage]], random: Random) -> None:
        self.random, self.bank = random, Bank(random, sets)
        self.real = {name: [relabelled(page, name) for page in sets[name]] for name in REAL_SETS if name in sets}

    def page(self) -> LabelledPage:
        random = self.random
        shares = [REAL_SETS[name][1] for name in self.real]
        if random.uniform(0, sum(shares) + sum(KINDS.values())) > sum(shares):
            page = compose(random, self.bank)
            if page.pack == "logic":
                page = varied(page, random, Hand(random, self.bank))
        else:
            pages = random.choices(list(self.real.values()), shares)[0]
            page = varied(random.choice(pages), random, Hand(random, self.bank))
        return self.distorted(page)

    def distorted(self, page: LabelledPage) -> LabelledPage:
        random = self.random
        paths = warp(page.paths, random, log_uniform(random, 40, 300), random.uniform(0, 0.11))
        paths = skew(paths, log_uniform(random, 0.8, 1.25), random.gauss(0, 0.035), random.gauss(0, 0.035))
        if page.pack == "logic" and random.random() < 0.3:
            shapes = {at for item in page.items if item["kind"] == "shape" for at in item["strokes"]}
            paths = [path[::-1] if at in shapes and random.random() < 0.3 else path for at, path in enumerate(paths)]
        return replace(page, paths=redigitise(paths, random, 1.1))

    def order(self, page: LabelledPage) -> Ints:
        """A drawing order: as it was, or item by item, or with the text, the heads or stray strokes left till later."""
        random = self.random
        times = np.arange(len(page.paths), dtype=float)
        habit = random.random()
        for item in page.items:
            strokes = item["strokes"]
            if habit < 0.15:
                times[strokes] += (item["kind"] == "text") * 1e4
            elif habit < 0.2:
                times[strokes] += (item["kind"] == "shape") * 1e4
            elif habit < 0.3:
                times[strokes] = random.uniform(0, len(times)) + times[strokes] / 1e4
            elif (
                habit < 0.55 and page.pack != "logic" and "way" in item
            ):  # each connector beside the node that it reaches
                last = max(min(page.items[end]["strokes"]) for end in item.get("ends") or (item["from"], item["to"]))
                times[strokes] = last - 0.5 + times[strokes] / 1e4
            if len(strokes) > 1 and random.random() < 0.025:
                times[max(strokes)] += random.uniform(0, 40)
        return np.argsort(times, kind="stable")

    def excerpts(self) -> list[Excerpt]:
        """A finished page, and a few moments of its being drawn."""
        random, page = self.random, self.page()
        order = self.order(page)
        scale = log_uniform(random, 0.7, 1.5) if random.random() < 0.55 else log_uniform(random, 0.4, 3.6)
        places = np.array([page.paths[at].mean() for at in order])

        def around(last: int, count: int, among: int) -> Ints:
            apart = np.abs(places[:among] - places[last])
            apart[max(last - 3, 0) : last] = 0
            return order[np.sort(np.argsort(apart, kind="stable")[:count])]

        found = [Excerpt(page, around(random.randrange(len(order)), 130, len(order)), scale)]
        for _ in range(int(len(order) / 70 + random.random()) if len(order) > 1 else 0):
            last = int(len(order) * random.random() ** 1.3)
            found.append(Excerpt(page, around(last, random.randint(14, 26), last + 1), scale, live=True))
        return found

    def stream(self, strokes: int, reuse: int) -> Iterator[Batch]:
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
            recent = [*recent[-400:], make_batch(excerpts, self.random)]
            yield recent[-1]
            yield from self.random.choices(recent, k=min(reuse - 1, len(recent) // 20))
