"""Tells a whole taught symbol from a part of one, from one with a letter of its label, and from other ink.

Nobody draws examples of those, so they are made: from the symbols' own strokes, and with the demos' pen.
"""

from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from sketchapp.classifiers.arrays import Arrays, squared_distances
from sketchapp.features.symbols import detail, picture
from sketchapp.ink.geometry import Box, Floats, Points
from sketchapp.packs.demo_letters import LETTERS
from sketchapp.packs.demo_pen import DemoPen

Ink = Sequence[Points]
_MOST_EXAMPLES, _WHOLE_ROWS, _OTHER_INKS = 500, 900, 260
_WIDTH = 1.6  # of the kernel, over the usual squared distance between two symbols
_ALIKE = 0.75  # of the usual distance from an example to its nearest: ink nearer than this to one is no counter-example
_TURN, _SLANT = 0.09, 0.13  # standard deviations of a bent copy
_BOW = 0.12
_SMALLEST_LABEL, _LARGEST_LABEL = 0.15, 0.45  # of its symbol's size
_WRITING_SHARE = 0.7  # of the other ink
_LABELLED_ROWS = 500  # symbols with the start of a label
_MOST_COPIES = 8
_FAR = 9  # a squared distance greater than any between two views
_USUAL_QUANTILE, _MOST_USUAL = 0.8, 0.3  # of the squared distances from each example to its nearest
_RIDGE = 0.1


def view_of(ink: Ink) -> Floats:
    """Maps of the ink as one row, the same in any order of drawing."""
    return np.concatenate([picture(ink), detail(ink)]).astype(np.float32)


def _box(ink: Ink) -> Box:
    return Box.around(np.concatenate(ink))


def _bent(ink: Ink, random: Random) -> Ink:
    box = _box(ink)
    turn, slant = np.exp(1j * random.gauss(0, _TURN)), random.gauss(0, _SLANT)
    bow = complex(random.gauss(0, _BOW), random.gauss(0, _BOW)) / (box.diagonal + 1e-9)
    centred = ((path - box.centre) * turn for path in ink)
    return [path + slant * path.imag + bow * path**2 for path in centred]


def _written(random: Random, count: int) -> Ink:
    pen = DemoPen(random.randrange(10**6))
    pen.write("".join(random.choices([sign for sign in LETTERS if sign.isalnum()], k=count)), 0j)
    return [stroke.points for stroke in pen.strokes]


def _with_writing(ink: Ink, random: Random) -> Ink:
    """The symbol, and the start of a label beside it."""
    box, letters = _box(ink), _written(random, random.choice((1, 1, 2)))
    scale = random.uniform(_SMALLEST_LABEL, _LARGEST_LABEL) * box.diagonal / _box(letters).diagonal
    own, way = _box(letters).moved(0, scale), random.choice((1, 1, 1j, 1j, -1, -1j))
    gap = random.uniform(0.2, 1) * own.height
    reach = complex(way.real * ((box.width + own.width) / 2 + gap), way.imag * ((box.height + own.height) / 2 + gap))
    aside = complex(way.imag * box.width, way.real * box.height) * random.uniform(-0.5, 0.5)
    return [*ink, *(path * scale - own.centre + box.centre + reach + aside for path in letters[: random.randint(1, 4)])]


def _other_ink(random: Random) -> Ink:
    """Writing, or a plain figure."""
    if random.random() < _WRITING_SHARE:
        letters = _written(random, random.choice((1, 1, 2, 3, 5)))
        return letters[: random.choice((1, len(letters), len(letters)))]
    pen, sides = DemoPen(random.randrange(10**6)), (random.uniform(60, 200), random.uniform(50, 120))
    if random.random() < 0.5:
        random.choice((pen.box, pen.oval, pen.diamond))(0j, *sides)
        if random.random() < 0.5:
            pen.write(random.choice(("a", "start", "N1")), 0j, 20)
    else:
        random.choice((pen.lines, pen.arrow))(0j, sides[0] * 1j ** random.choice((0, 1, 2, 3, random.uniform(0, 4))))
    return [stroke.points for stroke in pen.strokes]


def _counter_examples(symbols: Sequence[Ink], random: Random) -> Iterator[Ink]:
    for ink in symbols:
        yield from (_with_writing(ink, random) for _ in range(max(1, min(4, _LABELLED_ROWS // len(symbols)))))
        if len(ink) > 1:
            cut = random.randrange(1, len(ink))
            yield from (ink[:cut], ink[cut:])
    yield from (_other_ink(random) for _ in range(_OTHER_INKS))


def fit_wholeness(symbols: Sequence[Ink]) -> Arrays:
    """A kernel machine over `view_of` that gives about 1 for these symbols and 0 for other ink."""
    random = Random(0)
    symbols = random.sample(list(symbols), min(len(symbols), _MOST_EXAMPLES))
    copies = (_bent(ink, random) for _ in range(min(_WHOLE_ROWS // len(symbols), _MOST_COPIES)) for ink in symbols)
    whole = np.array([view_of(ink) for ink in (*symbols, *copies)])
    others = np.array([view_of(_bent(ink, random)) for ink in _counter_examples(symbols, random)])
    drawn = whole[: len(symbols)]
    nearest = (squared_distances(drawn, drawn) + _FAR * np.eye(len(drawn))).min(axis=1)
    # A part of one symbol may be the whole of another, and a symbol may be a letter or a box.
    others = others[
        squared_distances(others, whole).min(axis=1)
        > _ALIKE**2 * min(np.quantile(nearest, _USUAL_QUANTILE), _MOST_USUAL)
    ]
    centres, truths = np.concatenate([whole, others]), np.repeat([1.0, 0.0], [len(whole), len(others)])
    sharpness = 1 / (_WIDTH * centres.var(axis=0).sum())
    kernel = np.exp(-sharpness * squared_distances(centres, centres))
    weights = np.linalg.solve(kernel + _RIDGE * np.eye(len(kernel)), truths).astype(np.float32)
    return {"centres": centres, "weights": weights, "sharpness": np.full(1, sharpness, np.float32)}
