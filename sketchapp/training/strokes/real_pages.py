"""The corpus's diagrams, relabelled like composed pages and varied beyond what their writers drew."""

import cmath
import math
from dataclasses import replace
from random import Random
from typing import Any

from sketchapp.recognition.handwriting.lines import split_lines
from sketchapp.training.composer.hand import Hand, box_of, centred
from sketchapp.training.corpus import LabelledPage
from sketchapp.training.distort import jitter, log_uniform
from sketchapp.training.strokes.labels import VOCABULARIES
from sketchapp.training.strokes.notebooks import relabelled_notes

# Each set's own pack, and how often its pages are drawn.
REAL_SETS = {
    "notes": ("general", 42), "flowchart": ("flowchart", 13), "circuits": ("logic", 7), "circuits-extra": ("logic", 4),
    "gates": ("logic", 1.5), "coursework": ("logic", 9), "statics": ("general", 5), "tables": ("general", 0.7),
    "shapes": ("general", 30),
}  # fmt: skip
ANY_FIGURE = tuple(VOCABULARIES["general"])
_FIGURES: dict[str, str | tuple[str, ...]] = {
    "process": "rectangle",
    "decision": "diamond",
    "data": "parallelogram",
    "connection": "ellipse",
    "box": ("rectangle", "other"),
    "terminator": ("ellipse", "rounded-rectangle"),
    "other": ANY_FIGURE,
}
_UNGROUPED = ("wire", "bubble", "not", "other")  # how these split into general figures is not labelled


def relabelled(page: LabelledPage, name: str) -> LabelledPage:
    """A page of the named set, with general figures as labels and the set's own as roles."""
    if name == "notes":
        return relabelled_notes(page)
    items: list[dict[str, Any]] = []
    later_lines = []
    for item in page.items:
        if item["kind"] == "shape":
            label = item["label"]
            figure = _FIGURES.get(label, label if label in ANY_FIGURE else "other")
            role = label if REAL_SETS[name][0] != "general" else None
            figure = "table" if name == "tables" else figure
            items.append(item | {"label": figure, "role": role, "loose": label in _UNGROUPED})
        elif name == "flowchart":
            strokes = sorted(item["strokes"])
            first, *rest = (item | {"strokes": [strokes[at] for at in line]} for line in split_lines(page.ink(item)))
            items.append(first)
            later_lines += rest
        else:
            items.append(item | {"loose": name in ("statics", "tables", "circuits-extra")})
    return replace(page, items=items + later_lines, pack=REAL_SETS[name][0])


def varied(page: LabelledPage, random: Random, hand: Hand) -> LabelledPage:
    """The page turned or mirrored with its writing upright, and some of the writing swapped for other writing."""
    texts = [item for item in page.items if item["kind"] == "text"]
    turn, mirror = 1 + 0j, False
    if page.pack == "logic" and random.random() < 0.5:
        turn, mirror = random.choice((1, 1, 1, -1, 1j, 1j, -1j)), random.random() < 0.7
        if not texts and random.random() < 0.4:
            turn = cmath.rect(1, random.uniform(0, math.tau))
    elif page.pack == "flowchart" and random.random() < 0.35:
        turn, mirror = random.choice(((-1, False), (-1, False), (-1, True), (1, True)))
    paths = [(path.conj() if mirror else path) * turn for path in page.paths]
    inks = {index: [path] for index, path in enumerate(paths)}
    swapping = random.choice((0, 0, 0.5, 1)) if page.pack != "general" else 0
    for item in texts:
        strokes = sorted(item["strokes"])
        box, centre = box_of(page.ink(item)), box_of([paths[at] for at in strokes]).centre
        if random.random() < swapping:
            ink = hand.name() if box.width < 1.6 * box.height else hand.text(1 + (box.width > 4 * box.height))
            new = box_of(ink)
            scale = min(
                max(box.height, 8) / (new.height + 1e-6), 1.3 * max(box.width, box.height, 8) / (new.width + 1e-6)
            )
            inks |= {at: [] for at in strokes} | {strokes[0]: centred([path * scale for path in ink], centre)}
        else:
            scale = log_uniform(random, 0.7, 1.15) if swapping else 1
            moved = centred([path * scale for path in page.ink(item)], centre + jitter(random, box.height / 25))
            inks |= {at: [path] for at, path in zip(strokes, moved, strict=True)}
    return page.redrawn(inks)
