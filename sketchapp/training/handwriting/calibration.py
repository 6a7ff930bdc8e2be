"""Fit how sure the reader may be of each word, on whole notebook pieces by writers whom the network has not seen.

Run it after the stroke network too has changed: a word is also wrong if it was a drawing, or its line was cut wrongly.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from sketchapp.engine.loading import load_pack
from sketchapp.ink.geometry import Floats, Points
from sketchapp.ink.stroke import Stroke
from sketchapp.recognition import transcriber
from sketchapp.recognition.handwriting import reader
from sketchapp.recognition.handwriting.alphabet import readable_spelling
from sketchapp.recognition.handwriting.interface import Context, Transcription
from sketchapp.recognition.handwriting.reader import StrokeReader
from sketchapp.recognition.handwriting.sureness import CLUES, Calibration, grouping_clue
from sketchapp.recognition.reading import Item
from sketchapp.recognition.recogniser import Recogniser
from sketchapp.training.corpus import LabelledPage, load_set
from sketchapp.training.handwriting.phrases import squashed

_PROSE_LETTERS, _TURNED_EVERY = 6, 4


class Case(NamedTuple):
    """A word that was read on a labelled page, and whether it is right."""

    writer: str
    clues: Floats  # and last that of the grouping
    is_right: bool


class _Recorder:
    """A reader that keeps the clues of each line that it reads, by the line's first point."""

    def __init__(self) -> None:
        self.clues: dict[complex, Floats] = {}

    def read(self, paths: Sequence[Points], context: Context) -> Transcription:
        deciphered = StrokeReader().decipher(paths, context)
        self.clues[complex(paths[0][0])] = deciphered.clues
        return StrokeReader().transcribe(deciphered, context)


def right_words(page: LabelledPage, line: Item) -> list[bool]:
    """Letter case and spaces do not count. Nothing is right in a drawing or a matrix."""
    home_of = {stroke: at for at, item in enumerate(page.items) for stroke in item["strokes"]}
    homes = [page.items[at] for at in {home_of[stroke] for stroke in line.strokes if stroke in home_of}]
    homes.sort(key=lambda item: min(path.real.min() for path in page.ink(item)))
    truth = "".join(squashed(readable_spelling(item.get("text", ""))) for item in homes)
    is_whole = all(set(item["strokes"]) <= set(line.strokes) for item in homes)
    spellings = [squashed(readable_spelling(word.text)) for word in line.words]
    word_at = np.repeat(np.arange(len(spellings)), list(map(len, spellings)))
    wrong: set[int] = set()
    for change, start, end, _, _ in SequenceMatcher(None, "".join(spellings), truth, False).get_opcodes():
        if change == "insert" and (is_whole or 0 < start < len(word_at)):
            wrong.update(word_at[max(start - 1, 0) : start + 1].tolist())
        elif change in ("replace", "delete"):
            wrong.update(word_at[start:end].tolist())
    has_text = [
        Counter("text" in page.items[home_of[stroke]] for stroke in word.strokes if stroke in home_of)
        for word in line.words
    ]
    return [at not in wrong and not counts[False] for at, counts in enumerate(has_text)]


def _upside_down(page: LabelledPage) -> Iterator[Case]:
    """Prose turned over stands in for the scripts that the reader has never seen, in which no word is right."""
    prose = [item for item in page.items if sum(map(str.islower, item.get("text", ""))) >= _PROSE_LETTERS]
    for item in prose[::_TURNED_EVERY]:
        _, _, words, clues = StrokeReader().decipher([path.conj() for path in page.ink(item)], Context())
        long = (row for word, row in zip(words, clues, strict=True) if len(word.spelling) > 2)
        yield from (Case(page.writer, np.append(row, 0), False) for row in long)


def cases_in(pages: list[LabelledPage]) -> Iterator[Case]:
    """The words of these pages, and as wrong examples their prose upside down."""
    knowledge = load_pack(personal=False).knowledge
    for page in pages:
        yield from _upside_down(page)
        recogniser = Recogniser(replace(knowledge, reader=(recorder := _Recorder())))
        recogniser.update([Stroke(at, path) for at, path in enumerate(page.paths)])
        grouping = {item.key: item.confidence for item in recogniser.reading}
        judged = (item for item in page.items if item["kind"] != "text" or "text" in item or item.get("stacked"))
        labelled = {stroke for item in judged for stroke in item["strokes"]}
        for line in recogniser.read_text().items:
            clues = recorder.clues[complex(page.paths[line.key][0])]
            if len(clues) == len(line.words) and labelled.issuperset(line.strokes):
                for row, is_right in zip(clues, right_words(page, line), strict=True):
                    yield Case(page.writer, np.append(row, grouping_clue(grouping[line.key])), is_right)


def fitted(cases: Sequence[Case]) -> Calibration:
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(max_iter=2000).fit([case.clues for case in cases], [case.is_right for case in cases])
    return Calibration(model.coef_[0, :-1], float(model.intercept_[0]), float(model.coef_[0, -1]))


@contextmanager
def in_use(fit: Calibration) -> Iterator[None]:
    """For measuring a fit on the writers who were left out of it."""
    with patch.object(reader, "calibration", lambda: fit), patch.object(transcriber, "calibration", lambda: fit):
        yield


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--out", type=Path, default=Path("models"))
    options = parser.parse_args()
    weights, bias, grouping = fitted(list(cases_in(load_set(options.corpus, "notes", "dev"))))
    named = dict(zip(CLUES, weights.tolist(), strict=True)) | {"grouping": grouping, "bias": bias}
    rounded = {name: round(value, 4) for name, value in named.items()}
    (options.out / "handwriting" / "sureness.json").write_text(json.dumps(rounded, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
