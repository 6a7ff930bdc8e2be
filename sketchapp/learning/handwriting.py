"""Trains the handwriting network further on the lines that the user has corrected or copied out."""

import itertools
import math
from collections.abc import Iterator, Sequence
from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np

from sketchapp.formats.page import Page
from sketchapp.ink.geometry import Floats
from sketchapp.learning.backpropagation import TrainableNetwork
from sketchapp.learning.recomposing import Line, pieces_of, recomposed
from sketchapp.recognition.handwriting.alphabet import UNKNOWN, readable_spelling
from sketchapp.recognition.handwriting.encoding import POINTS_PER_FRAME, encode, levelled
from sketchapp.recognition.handwriting.explaining import explain, wrong_share
from sketchapp.recognition.handwriting.network import FOLDER, Weights, bundled_network, bundled_weights
from sketchapp.recognition.handwriting.outline import steps
from sketchapp.recognition.scores import log_softmax
from sketchapp.recognition.transcriber import as_written

# What makes a text an edit rather than a reading of the ink. Costs are nats.
_WORST_STRETCH, _STRETCH_FRAMES = 22.0, 12  # of the few frames that fit it worst
_COST_ALLOWED, _COST_PER_CHARACTER = 8.0, 2.4
_LONGEST_LINE = 200  # characters

_MOST_LINES, _MOST_CHECKED = 300, 30  # the latest that are learnt, and of the earlier ones, that are checked
_LEAST_STEPS, _STEPS_PER_LINE, _MOST_STEPS = 10, 4, 100
_BATCH_POINTS, _MOST_BATCH_LINES = 2400, 8
_FEWEST_DRAWN, _MOST_DRAWN = 4, 32  # lines that are shared out among batches at a time
_RECOMPOSED = 0.6  # the share of those that are made up from pieces of the others
_MOST_CUT = 60  # of the latest lines, that those pieces come from
_RATE, _MOMENTUM, _SQUARE_MOMENTUM = 3e-4, 0.8, 0.99
_SMALLEST_GRADIENT = 1e-4  # a weight with less than this hardly moves
_STRENGTHS = (0.65, 0.4, 0.2)  # shares of the change, tried in turn. The whole of it reads new lines less well
_GUARD_LOSS = 0.025  # the most by which errors on other people's characters may rise
_STRETCH, _TILT, _SLANT = 0.12, 0.02, 0.12  # standard deviations of a distorted line
_SHIFT = 0.1  # the same for each stroke's place, in the line's spreads
_SIZE_ERROR = 0.15  # and for the log of the size that it is said to have
_SIZE_KNOWN = 0.7  # the chance that it is given a size


class Guard(NamedTuple):
    """Composed lines in other people's hands, as the first layers see them. Those layers are never changed."""

    states: Floats  # (lines, frames, width)
    spellings: list[str]


def lines_of(page: Page) -> list[Line]:
    """The page's lines that have a transcription."""
    return [
        Line(as_written([page.sketch.strokes[stroke] for stroke in item.strokes]), readable_spelling(item.text))
        for item in page.labels
        if item.text and item.text.strip()
    ]


def words_in(lines: Sequence[Line]) -> frozenset[str]:
    """In lower case, without those of one letter."""
    return frozenset(place.word.lower() for line in lines for place, _ in steps(line.spelling) if len(place.word) > 1)


def is_borne_out(line: Line) -> bool:
    """Whether the ink could say this. Renaming "Orders" to "Order service" is no lesson in handwriting."""
    if UNKNOWN in line.spelling or not 0 < len(line.spelling) <= _LONGEST_LINE:
        return False
    worst, cost = misfit(line)
    return worst < _WORST_STRETCH and cost < _COST_ALLOWED + _COST_PER_CHARACTER * len(line.spelling)


def misfit(line: Line) -> tuple[float, float]:
    """What the spelling costs in the stretch of ink that it fits worst, and in all."""
    scores = bundled_network().run(encode(line.paths).features).scores
    if not (explained := explain(scores, line.spelling)):
        return np.inf, np.inf
    by_frame = -(explained.shares * (scores - scores.max(axis=1, keepdims=True))).sum(axis=1)
    return float(np.convolve(by_frame, np.ones(_STRETCH_FRAMES)).max()), explained.cost


def _distorted(line: Line, random: Random) -> Floats:
    """The line's features, as if it had been written again."""
    spread = levelled(line.paths).spread
    across, down = (
        complex(random.lognormvariate(0, _STRETCH), random.gauss(0, _TILT)),
        complex(random.gauss(0, _SLANT), 1),
    )
    shifts = (complex(random.gauss(0, _SHIFT), random.gauss(0, _SHIFT)) * spread for _ in line.paths)
    paths = [path.real * across + path.imag * down + shift for path, shift in zip(line.paths, shifts, strict=True)]
    knows_size = len(line.spelling) > 3 and random.random() < _SIZE_KNOWN
    return encode(paths, spread * random.lognormvariate(0, _SIZE_ERROR) if knows_size else None).features


def _batches(lines: Sequence[Line], random: Random) -> Iterator[list[tuple[Floats, str]]]:
    """Lines of like length go together, since the shorter are padded."""
    cut_lines = list(map(pieces_of, lines[-_MOST_CUT:]))
    while True:
        count = min(max(2 * len(lines), _FEWEST_DRAWN), _MOST_DRAWN)
        drawn = random.sample(lines, count, counts=[-(-count // len(lines))] * len(lines))
        drawn = [recomposed(cut_lines, random) if random.random() < _RECOMPOSED else line for line in drawn]
        examples = [(_distorted(line, random), line.spelling) for line in drawn]
        batches: list[list[tuple[Floats, str]]] = [[]]
        for features, spelling in sorted(examples, key=lambda example: len(example[0])):
            if len(batches[-1]) == _MOST_BATCH_LINES or len(features) * len(batches[-1]) > _BATCH_POINTS:
                batches.append([])
            batches[-1].append((features, spelling))
        yield from random.sample(batches, len(batches))


def _padded(rows: Sequence[Floats]) -> Floats:
    longest = max(map(len, rows))
    return np.stack([np.pad(row, ((0, longest - len(row)), (0, 0))) for row in rows])


def trained(lines: Sequence[Line]) -> Weights:
    """How far each weight moves from the bundled one, under Adam."""
    start, random = bundled_weights(), Random(0)
    network = TrainableNetwork({name: values.copy() for name, values in start.items()})
    means: Weights = {}
    squares: Weights = {}
    count = min(round(_LEAST_STEPS + _STEPS_PER_LINE * len(lines)), _MOST_STEPS)
    for step, batch in enumerate(itertools.islice(_batches(lines, random), count), 1):
        states = network.front(_padded([features for features, _ in batch]))[0]
        outputs, back = network.body(states)
        scores, errors = log_softmax(outputs), np.zeros_like(outputs)
        for row, (features, spelling) in enumerate(batch):
            own = scores[row, : len(features) // POINTS_PER_FRAME]
            if explained := explain(own, spelling):
                errors[row, : len(own)] = np.exp(own) - explained.shares
        back(errors)
        unbiased = math.sqrt(1 - _SQUARE_MOMENTUM**step) / (1 - _MOMENTUM**step)
        rate = _RATE * unbiased * min(2 * (1 - (step - 1) / count), 1)  # it falls over the second half
        for name, gradient in network.gradients.items():
            means[name] = _MOMENTUM * means.get(name, 0) + (1 - _MOMENTUM) * gradient
            squares[name] = _SQUARE_MOMENTUM * squares.get(name, 0) + (1 - _SQUARE_MOMENTUM) * gradient**2
            network.weights[name] -= rate * means[name] / (np.sqrt(squares[name]) + _SMALLEST_GRADIENT)
    return {name: network.weights[name] - start[name] for name in means}


def with_changes(changes: Weights) -> Weights:
    """The bundled weights with these added to them."""
    return {name: values + changes[name] if name in changes else values for name, values in bundled_weights().items()}


@cache
def _guard() -> Guard:
    with np.load(FOLDER / "guard.npz") as stored:
        return Guard(stored["states"] * stored["scale"].astype(np.float32), stored["spellings"].tolist())


def errors_on_guard(changes: Weights) -> float:
    """The share of the guard's characters that is misread with these changes to the weights."""
    return wrong_share(TrainableNetwork(with_changes(changes)).body(_guard().states)[0], _guard().spellings)


@cache
def _bundled_errors_on_guard() -> float:
    return errors_on_guard({})


def _errors_on(lines: Sequence[Line], changes: Weights) -> float:
    network = TrainableNetwork(with_changes(changes))
    scores = [network.scores(encode(line.paths).features[None])[0] for line in lines]
    return wrong_share(scores, [line.spelling for line in lines])


def guarded_fit(lines: Sequence[Line], earlier: Sequence[Line], current: Weights) -> Weights:
    """The strongest share of a new fit that spares other people's writing and is no worse than `current` on the
    `earlier` lines, which that was fitted to. Failing that, `current` stays.
    """
    if not lines:
        return {}
    changes, known = trained(lines[-_MOST_LINES:]), earlier[-_MOST_CHECKED:]
    most_on_known = _errors_on(known, current) + _GUARD_LOSS
    for strength in _STRENGTHS:
        tried = {name: (strength * change).astype(np.float16) for name, change in changes.items()}
        if (
            errors_on_guard(tried) <= _bundled_errors_on_guard() + _GUARD_LOSS
            and _errors_on(known, tried) <= most_on_known
        ):
            return tried
    return current
