"""An endless, distorted stream of real and composed handwriting."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np

from sketchapp.ink.geometry import Floats, Points
from sketchapp.recognition.handwriting.encoding import ALPHABET, USUAL_SPREAD, encode
from sketchapp.recognition.handwriting.lines import line_frame, split_lines
from sketchapp.training.corpus import load_set
from sketchapp.training.distort import jitter, log_uniform, redigitise, skew, warp
from sketchapp.training.handwriting.phrases import Phrases, common_words, squashed
from sketchapp.training.handwriting.scribe import Scribe, Written, as_written

Example = tuple[Floats, str]


def diagram_labels(corpus: Path) -> list[Written]:
    """The flowchart set's labels, each with the text that its writer was asked to copy."""
    pages = load_set(corpus, "flowchart")
    return [
        Written(page.ink(item), item["text"], page.writer) for page in pages for item in page.items if "text" in item
    ]


def _at_usual_size(samples: list[Written]) -> list[Written]:
    """Tablets differ in units, so each writer's median sample is brought to everyday size."""
    spreads = defaultdict(list)
    for sample in samples:
        spreads[sample.writer].append(line_frame(sample.paths).spread)
    scales = {writer: USUAL_SPREAD / np.median(values) for writer, values in spreads.items()}
    return [sample._replace(paths=[path * scales[sample.writer] for path in sample.paths]) for sample in samples]


class Pool:
    """Draws real samples, favouring rare texts and writers so that neither is learnt by heart."""

    def __init__(self, random: Random, samples: list[Written]) -> None:
        self.random = random
        self.samples = _at_usual_size([sample for sample in samples if set(sample.text) <= set(ALPHABET)])
        texts, writers = Counter(s.text for s in self.samples), Counter(s.writer for s in self.samples)
        weights = (
            texts[s.text] ** -0.3 * max(writers[s.writer], 30) ** -0.25 / max(len(s.text) / 30, 1) ** 0.6
            for s in self.samples
        )
        self.totals = list(itertools.accumulate(weights))

    def draw(self) -> Written:
        return self.random.choices(self.samples, cum_weights=self.totals)[0]


class Samples:
    def __init__(self, corpus: Path, random: Random, labels: list[Written]) -> None:
        """`labels` are diagram labels whose transcriptions have been checked; there may be none."""
        self.random = random
        words, lines, characters = (as_written(load_set(corpus, name)) for name in ("words", "lines", "characters"))
        self.known_texts = {sample.text.lower() for sample in words + lines}
        self.scribe = Scribe(random, characters, words)
        self.banned = frozenset(squashed(label.text) for label in diagram_labels(corpus))
        self.phrases = Phrases(random, common_words(30_000), self.banned)
        lines = [line for line in lines if len(split_lines(line.paths)) == 1]
        self.sources = [
            (Pool(random, words).draw, 50), (Pool(random, lines).draw, 4.5), (Pool(random, characters).draw, 24),
            (self._spelt, 17), (self._built, 5),
        ]  # fmt: skip
        if labels:
            self.sources.append((Pool(random, labels).draw, 2.5))

    def _spelt(self) -> Written:
        return self._sized(self.scribe.spell(self.phrases.label()))

    def _built(self) -> Written:
        while squashed((sample := self.scribe.with_words()).text) in self.banned:
            pass
        return self._sized(sample)

    def _sized(self, sample: Written) -> Written:
        return sample._replace(paths=[path * 4 * USUAL_SPREAD for path in sample.paths])

    def _distorted(self, paths: list[Points]) -> list[Points]:
        random = self.random
        spread = max(line_frame(paths).spread, 0.3 * USUAL_SPREAD)
        if random.random() < 0.8:
            paths = warp(paths, random, 6 * spread, random.uniform(0.05, 0.3))
        if random.random() < 0.4:
            paths = [path + jitter(random, 0.13 * spread) for path in paths]
        if random.random() < 0.12:
            paths = self._other_habits(paths, spread)
        paths = skew(paths, log_uniform(random, 0.72, 1.4), random.gauss(0, 0.2), random.gauss(0, 0.06))
        return redigitise(paths, random, 0.18 * spread)

    def _other_habits(self, paths: list[Points], spread: float) -> list[Points]:
        """Strokes drawn backwards, swapped, or joined because the pen did not lift."""
        changed = [paths[0]]
        for path in paths[1:]:
            habit = self.random.random()
            gap = abs(path[0] - changed[-1][-1])
            if habit < 0.2 and gap < 3 * spread:
                changed[-1] = np.concatenate([changed[-1], path])
            elif habit < 0.3 and np.ptp(path.real) < 3 * spread:
                changed.append(path[::-1])
            elif habit < 0.4 and abs(path.real.mean() - changed[-1].real.mean()) < spread:
                changed.insert(-1, path)
            else:
                changed.append(path)
        return changed

    def example(self) -> Example:
        draws, weights = zip(*self.sources, strict=True)
        sample = self.random.choices(draws, weights)[0]()
        usual = USUAL_SPREAD * self.random.lognormvariate(0, 0.45)
        return encode(self._distorted(sample.paths), usual).features, sample.text

    def batches(self, points: int) -> Iterator[list[Example]]:
        """Batches of about this many points, each of lines of like length."""
        while True:
            batches: list[list[Example]] = [[]]
            for example in sorted((self.example() for _ in range(4000)), key=lambda example: len(example[0])):
                if len(example[0]) * len(batches[-1]) > points:
                    batches.append([])
                batches[-1].append(example)
            self.random.shuffle(batches)
            yield from batches
