"""People's own notebook pages, relabelled like composed ones and varied as if other people had drawn them."""

from collections import Counter
from dataclasses import replace
from random import Random
from typing import Any

import numpy as np

from sketchapp.ink.geometry import Box, Points, path_length, points_at
from sketchapp.training.composer.figures import draw_figure
from sketchapp.training.composer.hand import Hand, box_of, centred, shifted, stretched
from sketchapp.training.composer.notebook_ink import letter_height, words_in
from sketchapp.training.corpus import LabelledPage
from sketchapp.training.distort import jitter, log_uniform, skew
from sketchapp.training.strokes.labels import VOCABULARIES

_PACK_OF_TOPIC = {
    "logic": "logic",
    "euler": "euler",
    "uml-class": "uml",
    "flowchart": "flowchart",
    "mindmap": "mindmap",
}
_DIAGRAM_TOPICS = ("automaton", "boxes", "er", "tree", "logic", "euler", "table")
_BULLETS = tuple("-–•·*∙○◦")
_TEXT_MARKS = ("underline", "strike")
_SPARE_FIGURES = ("underline", "strike", "brace", "arrow", "line", "shading")  # whose going changes no other label
_SWAPPED_FIGURES = ("ellipse", "rectangle", "rounded-rectangle", "diamond")
_STAND_INS = ("ellipse", "rectangle", "rounded-rectangle", "hexagon", "cloud", "parallelogram", "trapezium")
_SMALLEST_FIGURE, _SMALL_FIGURE = 1.3, 5  # in heights of capitals, from corner to corner


def relabelled_notes(page: LabelledPage) -> LabelledPage:
    """With the pack of its topic, and each shape's role in that pack."""
    pack = _PACK_OF_TOPIC.get(page.topic, "general")
    items = []
    for item in page.items:
        if item["kind"] == "text":
            items.append({"of": None, "bulleted": item.get("text", "").startswith(_BULLETS)} | item)
        else:
            role = item["detail"] if item.get("detail") in VOCABULARIES[pack] else None
            items.append(item | {"role": role, "loose": role == "wire"})
    return replace(page, items=items, pack=pack)


def interest(pages: list[LabelledPage]) -> list[float]:
    """How often to draw each page: more if it is full or has many shapes, and less if its writer has many pages."""
    written = Counter(page.writer for page in pages)
    return [
        (len(page.paths) / 100 + sum(item["kind"] == "shape" for item in page.items) / 4) / written[page.writer] ** 0.4
        for page in pages
    ]


def varied_notes(page: LabelledPage, random: Random, hand: Hand) -> LabelledPage:
    """The same page with another slant, other labels, other outlines, or mirrored with its writing upright."""
    hand.letter = letter_height(page)
    labels = {item.get("label") for item in page.items}
    paths = page.paths
    if page.topic in _DIAGRAM_TOPICS and random.random() < 0.5:
        upended = labels.isdisjoint(("underline", "actor", "table")) and random.random() < 0.5
        paths = _flipped(paths, upended, random.random() < 0.5)
    if page.topic in _DIAGRAM_TOPICS and labels.isdisjoint(_TEXT_MARKS) and random.random() < 0.5:
        paths = _spread(page, paths, random, hand.letter)
    inks: dict[int, list[Points]] = {at: [path] for at, path in enumerate(paths)}
    slant, new_labels, new_outlines = random.gauss(0, 0.13), random.choice((0, 0, 0.7)), random.choice((0, 0, 0.7))
    new_lines, size = random.choice((0, 0, 0.6)), log_uniform(random, 0.8, 1.12) if random.random() < 0.4 else 1
    tool = hand.with_ruler() if random.random() < 0.15 else hand
    respacing = random.random() < 0.3
    items = []
    for item in page.items:
        strokes, ink = sorted(item["strokes"]), None
        box = box_of([paths[at] for at in strokes])
        if item["kind"] == "text":
            if box.width < 9 * hand.letter and box.height < 2 * hand.letter and random.random() < new_labels:
                ink = _other_label(page.ink(item), hand)
            elif box.width > 5 * hand.letter and box.height < 2.2 * hand.letter and random.random() < new_lines:
                ink = _other_line(box, hand)
            own = _respaced(ink or page.ink(item), hand) if respacing else ink or page.ink(item)
            own = [path * size for path in skew(own, 1 / size, slant)]
            own = centred(own, box.centre + jitter(random, hand.letter / 20))
            inks |= _instead(strokes, own) if ink else {at: [path] for at, path in zip(strokes, own, strict=True)}
        elif item["label"] in _SWAPPED_FIGURES and _is_upright(page, item) and random.random() < new_outlines:
            if page.pack == "general" and min(box.width, box.height) > 2 * hand.letter and random.random() < 0.15:
                item = item | {"label": random.choice(_STAND_INS)}
            inks |= _instead(strokes, stretched(draw_figure(tool, item["label"], box), box))
        items.append(item)
    for item in items if random.random() < 0.25 else ():
        if item.get("label") in _SPARE_FIGURES and random.random() < 0.3:
            inks |= {at: [] for at in item["strokes"]}
    return replace(page, items=items).redrawn(inks) if any(inks.values()) else page


def _spread(page: LabelledPage, paths: list[Points], random: Random, letter: float) -> list[Points]:
    """A diagram drawn wider or taller, and on its side if its labels are short enough to stay upright there."""
    widest = max((box_of(page.ink(item)).width for item in page.items if item["kind"] == "text"), default=0)
    if widest < 3.5 * letter and all(item.get("label") != "actor" for item in page.items) and random.random() < 0.5:
        paths = [1j * path.conj() for path in paths]
    across, down = log_uniform(random, 0.9, 1.5), log_uniform(random, 0.9, 1.5)
    return [path.real * across + 1j * path.imag * down for path in paths]


def _respaced(line: list[Points], hand: Hand) -> list[Points]:
    """The line with each word a little narrower and off its baseline, so that its spaces are wider."""
    if box_of(line).height > 2.2 * hand.letter:  # a formula, whose parts must stay over each other
        return line
    moved: dict[int, Points] = {}
    for word in words_in(line, hand.letter):
        box = box_of(word)
        narrowing = max(1 - hand.random.uniform(0, 0.7) * hand.letter / (box.width + 1e-6), 0.75)
        place = box.centre + jitter(hand.random, hand.letter / 10)
        moved |= dict(zip(map(id, word), centred(skew(word, narrowing), place), strict=True))
    return [moved[id(path)] for path in line]


def _other_line(box: Box, hand: Hand) -> list[Points]:
    """Other writing that fills this box."""
    ink: list[Points] = []
    while not ink or box_of(ink).width < 0.85 * box.width:
        more = hand.text(5)
        ink += shifted(more, (box_of(ink).right + 0.6 * hand.letter if ink else 0) - box_of(more).left)
    left = box_of(ink).left
    ink = [path for path in ink if path.real.min() - left < box.width]
    height = float(np.clip(box_of(ink).height, 0.8 * box.height, 1.1 * box.height))
    return stretched(ink, Box.at(0, box.width, height))


def _flipped(paths: list[Points], upended: bool, both_ways: bool) -> list[Points]:
    if upended:
        return [-path if both_ways else path.conj() for path in paths]
    return [-path.conj() for path in paths]


def _instead(strokes: list[int], ink: list[Points]) -> dict[int, list[Points]]:
    return {at: [] for at in strokes} | {strokes[0]: ink}


def _is_upright(page: LabelledPage, item: dict[str, Any]) -> bool:
    """Whether the outline comes near the middle of each side of its box, as a slanting one does not."""
    ink = page.ink(item)
    box = box_of(ink)
    shares = box.shares(np.concatenate([points_at(path, np.linspace(0, 1, 40)) for path in ink]))
    return min(box.width, box.height) > 8 and abs(np.corrcoef(shares.real, shares.imag)[0, 1]) < 0.25


def _other_label(ink: list[Points], hand: Hand) -> list[Points]:
    box = box_of(ink)
    new = hand.name() if box.width < 2 * hand.letter else hand.text(1 + (box.width > 5 * hand.letter))
    squeeze = min(1.1 * max(box.width, hand.letter) / (box_of(new).width + 1e-6), 1.2)
    return skew([path * squeeze**0.5 for path in new], squeeze**0.5) if squeeze > 0.45 else ink


def with_smaller_figures(page: LabelledPage, random: Random) -> LabelledPage:
    """Some short connectors, people and small drawings shrunk towards the size of a letter, as they are in haste."""
    letter, paths = letter_height(page), list(page.paths)
    written = [paths[at][0] for item in page.items if item["kind"] == "text" for at in item["strokes"]]
    for item in page.items if written else ():
        is_free = item.get("label") in ("arrow", "other", "actor") or item.get("from") is not None
        if not is_free or item.get("loose") or not item["strokes"] or random.random() < 0.4:
            continue
        box = box_of(page.ink(item))
        if _SMALLEST_FIGURE < box.diagonal / letter < _SMALL_FIGURE and not any(map(box.holds, written)):
            scale = max(random.uniform(0.5, 1), _SMALLEST_FIGURE * letter / box.diagonal)
            for at in item["strokes"]:
                paths[at] = box.centre + scale * (paths[at] - box.centre)
    return replace(page, paths=paths)


def retouched(page: LabelledPage, random: Random) -> LabelledPage:
    """Some shapes' strokes broken by a lift of the pen or an eraser, or gone over again."""
    inks: dict[int, list[Points]] = {}
    for at in (at for item in page.items if item["kind"] == "shape" for at in item["strokes"]):
        path, pick = page.paths[at], random.random()
        if pick > 0.18 or (length := path_length(path)) < 50:
            continue
        cut = random.uniform(0.15, 0.85)
        if pick < 0.03:  # a small stroke that closes a gap, before the rest or after it
            ends = (np.linspace(0, 1 - 12 / length, 60), np.linspace(1 - random.uniform(8, 20) / length, 1, 6))
            inks[at] = [points_at(path, shares) + jitter(random, 1) for shares in ends][:: random.choice((1, -1))]
        elif pick < 0.11:
            gap = random.uniform(-4, 4) / length
            pieces = (np.linspace(0, cut - gap, 50), np.linspace(cut + gap, 1, 50))
            inks[at] = [points_at(path, shares) + jitter(random, 0.6) for shares in pieces]
        elif pick < 0.125:  # a whole second coat
            inks[at] = [
                path,
                path[:: random.choice((1, -1))] + np.linspace(jitter(random, 2), jitter(random, 2), len(path)),
            ]
        elif pick < 0.14:  # carried back further, as an afterthought
            start = points_at(path, np.array([12 / length, 0]))
            inks[at] = [
                path,
                np.linspace(start[0], start[1] + np.diff(start)[0] * random.uniform(0.7, 2), 8) + jitter(random, 2),
            ]
        else:
            again = np.linspace(cut, min(cut + log_uniform(random, 0.05, 0.5), 1), 30)
            inks[at] = [path, points_at(path, again) + jitter(random, 1.2)]
    return page.redrawn(inks)
