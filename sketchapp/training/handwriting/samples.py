"""An endless, distorted stream of real and composed handwriting."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from random import Random

import numpy as np
from torch import nn

from sketchapp.ink.geometry import Points, resample, smooth
from sketchapp.notation import FRACTION, ROOT
from sketchapp.recognition.handwriting.encoding import USUAL_SPREAD, Encoded, encode, levelled
from sketchapp.recognition.handwriting.lines import split_lines
from sketchapp.training.corpus import load_set
from sketchapp.training.distort import jitter, log_uniform, redigitise, skew, warp
from sketchapp.training.handwriting.composing import Composer
from sketchapp.training.handwriting.formulas import with_other_symbols
from sketchapp.training.handwriting.judging import Example, harvested, like_lengths, vetted
from sketchapp.training.handwriting.phrases import squashed
from sketchapp.training.handwriting.real import Written, as_written, at_usual_size, formulas, labels_in
from sketchapp.training.handwriting.scribe import Scribe

_HARVESTED_TABLETS = 1000
_SIZE_KNOWN = 0.55  # the share of samples that are told the size of the writing round them


class Pool:
    """Draws real samples, favouring rare texts and writers so that neither is learnt by heart."""

    def __init__(self, random: Random, samples: list[Written]) -> None:
        self.random, self.samples = random, samples
        texts, writers = Counter(s.text for s in samples), Counter(s.writer for s in samples)
        weights = (
            texts[s.text] ** -0.3 * max(writers[s.writer], 30) ** -0.25 / max(len(s.text) / 30, 1) ** 0.6
            for s in samples
        )
        self.totals = list(itertools.accumulate(weights))

    def __call__(self) -> Written:
        return self.random.choices(self.samples, cum_weights=self.totals)[0]


def _one_line_each(samples: list[Written]) -> list[Written]:
    return [sample for sample in samples if len(split_lines(sample.paths)) == 1]


def _symbols_of(maths: list[Written]) -> Iterator[Written]:
    for formula in maths:
        for text, strokes in formula.glyphs:
            if text not in (FRACTION, ROOT):
                yield Written([formula.paths[at] for at in sorted(strokes)], text, formula.writer)


class Samples:
    """The mix of real and composed lines that the network is trained on."""

    def __init__(self, corpus: Path, random: Random, network: nn.Module | None, favour: Mapping[str, float]) -> None:
        """A `network` that can read already adds the notebooks' and tablets' hands, and the flowcharts' labels.

        `favour` multiplies the shares of the sources that it names.
        """
        self.random = random
        words, lines, characters, tablets = (
            at_usual_size(as_written(load_set(corpus, name)))
            for name in ("words", "lines", "characters", "tablet-words")
        )
        notes, labels = (labels_in(load_set(corpus, name)) for name in ("notes", "flowchart"))
        maths = formulas(corpus)
        scribe = Scribe(random, characters, words)
        scribe.glyphs.add([*_symbols_of(maths), *as_written(load_set(corpus, "signs"))])
        # The flowcharts' phrases repeat in dev, so none is composed.
        composer = Composer(scribe, random, frozenset(squashed(label.text) for label in labels))
        composer.maths_hands.append(sorted({formula.writer for formula in maths}))
        real_formula = Pool(random, maths)
        sources: dict[str, tuple[Callable[[], Written], float]] = {
            "words": (Pool(random, words), 52),
            "lines": (Pool(random, _one_line_each(lines)), 5),
            "characters": (Pool(random, characters), 36),
            "notes": (Pool(random, notes), 24),
            "tablets": (Pool(random, tablets), 18),
            "formulas": (real_formula, 25),
            "altered formulas": (lambda: with_other_symbols(real_formula(), scribe.glyphs, random), 22),
            "composed sentences": (composer.sentence, 24),
            "composed code": (composer.code, 14),
            "composed formulas": (composer.formula, 20),
            "composed mixtures": (composer.mixed, 4),
            "composed labels": (composer.short, 36),
            "composed of words": (composer.with_words, 5),
        }
        if network:
            chosen = set(random.sample(sorted({line.writer for line in tablets}), _HARVESTED_TABLETS))
            composer.learn_hands(harvested(network, notes), favour=2)
            composer.learn_hands(harvested(network, [line for line in tablets if line.writer in chosen]), favour=1)
            sources["flowcharts"] = Pool(random, vetted(network, _one_line_each(labels), any_case=True)), 3
        self._draws = [draw for draw, _ in sources.values()]
        self._shares = [share * favour.get(name, 1) for name, (_, share) in sources.items()]

    def line(self) -> Written:
        return self.random.choices(self._draws, self._shares)[0]()

    def distorted(self, paths: list[Points]) -> list[Points]:
        random = self.random
        spread = max(levelled(paths).spread, 0.3 * USUAL_SPREAD)
        if random.random() < 0.8:
            paths = warp(paths, random, 6 * spread, random.uniform(0.05, 0.3))
        if random.random() < 0.4:
            paths = [path + jitter(random, 0.13 * spread) for path in paths]
        if random.random() < 0.16:
            paths = self._other_habits(paths, spread)
        if random.random() < 0.25:
            paths = self._hurried(paths, spread)
        paths = skew(paths, log_uniform(random, 0.66, 1.45), random.gauss(0, 0.2), random.gauss(0, 0.04))
        return redigitise(paths, random, 0.18 * spread)

    def _hurried(self, paths: list[Points], spread: float) -> list[Points]:
        """A quick hand cuts its corners, and its small loops close up."""
        step = spread * self.random.uniform(0.25, 0.55)
        return [smooth(resample(path, step), 3) for path in paths]

    def _other_habits(self, paths: list[Points], spread: float) -> list[Points]:
        """Strokes drawn backwards, swapped, or joined because the pen did not lift."""
        changed, joining = [paths[0]], self.random.choice((0.15, 0.15, 0.5))
        for path in paths[1:]:
            habit = self.random.random()
            gap = abs(path[0] - changed[-1][-1])
            if habit > 1 - joining and gap < 3 * spread:
                changed[-1] = np.concatenate([changed[-1], path])
            elif habit < 0.1 and np.ptp(path.real) < 3 * spread:
                changed.append(path[::-1])
            elif habit < 0.2 and abs(path.real.mean() - changed[-1].real.mean()) < spread:
                changed.insert(-1, path)
            else:
                changed.append(path)
        return changed

    def encoded(self, paths: list[Points]) -> Encoded:
        """With the size of the writing round it known, or else at any zoom."""
        if self.random.random() < _SIZE_KNOWN:
            return encode(paths, USUAL_SPREAD * self.random.lognormvariate(0, 0.18))
        zoom = self.random.lognormvariate(0, 0.5)
        return encode([path * zoom for path in paths])

    def example(self) -> Example:
        line = self.line()
        return self.encoded(self.distorted(line.paths)).features, line.text

    def batches(self, points: int) -> Iterator[list[Example]]:
        """Batches of about this many points, each of lines of like length."""
        while True:
            examples = [self.example() for _ in range(4000)]
            batches = like_lengths([len(features) for features, _ in examples], points)
            self.random.shuffle(batches)
            yield from ([examples[at] for at in batch] for batch in batches)
