"""How likely each word that was read is to be right, by a logistic fit on writers whom the network has not seen."""

import json
import math
import re
from functools import cache
from typing import NamedTuple

import numpy as np

from sketchapp.ink.geometry import Floats, Ints
from sketchapp.notation import MARKS, STRUCTURE
from sketchapp.recognition.handwriting.alphabet import CLASS_OF, GREEK, UNKNOWN
from sketchapp.recognition.handwriting.lexicon import lexicon
from sketchapp.recognition.handwriting.network import FOLDER
from sketchapp.recognition.handwriting.words import ReadWord

CLUES = (
    "search odds", "faintest character", "mean character", "hesitation", "ink passed over", "most passed over",
    "length", "one character", "frames a character", "unlisted letters", "listed letters", "parts", "signs",
    "rest of the line", "legibility", "lone letter",
)  # fmt: skip
_OTHER_SCRIPT = re.compile(f"{UNKNOWN}|(?:[{GREEK}o][{MARKS}]?){{4}}")
_LETTERS = re.compile(f"[A-Z]?[a-zßœ{MARKS}]{{2,}}|[A-Z{MARKS}]{{3,}}(?![a-z])")
_WITH_DIGIT = re.compile(r"\W*(?P<word>(?=\w{4})[a-z]*[01569][a-z]{2,})\W*")
_LIKE_LETTERS = str.maketrans("01569", "olsbg")
_DIGIT_FOR_LETTER = 0.2  # the most that such a word's chance is
_CLEARLY_SEEN = 0.6  # the chance of a character at which leaving it out is a doubt in itself
_CLOSE_CALL = 2.2  # the power of the search's own chance that caps a word's, so that a close call stays ink
_FOREIGN_LINE = 0.25  # the share of a line in words of another script at which none of it is trusted


def _passed_over(word: ReadWord, classes: Ints, scores: Floats) -> Floats:
    """At each of the word's frames, the chance that it shows a character for which the word has no place."""
    frames = np.arange(word.frames.start, word.frames.stop)
    following = np.searchsorted(word.peaks, frames).clip(max=len(classes) - 1)
    before, after = classes[(following - 1).clip(min=0)], classes[following]
    explained = np.exp(scores[frames, 0]) + np.exp(scores[frames, 1]) + np.exp(scores[frames, after])
    explained += np.exp(scores[frames, before]) * (before != after)
    return np.where(word.peaks[following] == frames, 0, 1 - explained).clip(min=0)


def _has_digit_for_letter(spelling: str) -> bool:
    """As in "6ook", where the letter that looks like the digit would make a word."""
    found = _WITH_DIGIT.fullmatch(spelling)
    return bool(found and lexicon().place(found["word"].translate(_LIKE_LETTERS)) is not None)


def clues_of(words: list[ReadWord], scores: Floats, legibility: float) -> Floats:
    """A row of CLUES for each word. `scores` are the network's own, without the page's say."""
    best = scores.max(axis=1)
    rows = []
    for word in words:
        classes, count = np.array([CLASS_OF[character] for character in word.spelling]), len(word.spelling)
        seen = scores[word.peaks, classes].clip(min=-8)
        passed_over = _passed_over(word, classes, scores)
        runs = [(len(run), lexicon().place(run.lower()) is not None) for run in _LETTERS.findall(word.spelling)]
        others = [other.chance for other in words if other is not word][:12]
        rows.append([
            math.log((word.agreement + 1e-3) / (1 - word.agreement + 1e-3)), seen.min(), seen.mean(),
            math.log(0.05 - best[word.frames].sum()), math.log(passed_over.sum() + 0.02), passed_over.max(),
            math.log(count),
            count == 1, math.log((word.frames.stop - word.frames.start) / count),
            sum(length for length, is_listed in runs if not is_listed) / count,
            sum(length for length, is_listed in runs if is_listed) / count,
            math.log1p(sum(sign in STRUCTURE for sign in word.spelling)),
            math.log1p(sum(not sign.isalnum() and sign not in STRUCTURE + MARKS + " " for sign in word.spelling)),
            (sum(others) + legibility) / (len(others) + 1), legibility, count == 1 and word.spelling.isalpha(),
        ])  # fmt: skip
    return np.array(rows, float)


def grouping_clue(confidence: float) -> float:
    """From the stroke network's confidence that the strokes are one whole line of writing."""
    return math.log(confidence + 0.01) - math.log(1.01)


class Calibration(NamedTuple):
    """Turns a word's clues into the chance that it is right."""

    weights: Floats  # of the CLUES
    bias: float
    grouping: float  # the weight of `grouping_clue`

    def sureness(self, words: list[ReadWord], clues: Floats) -> list[float]:
        """For a line that is surely one. Words of another script get none."""
        is_foreign = np.array([bool(_OTHER_SCRIPT.search(word.spelling)) for word in words])
        if np.average(is_foreign, weights=[len(word.spelling) for word in words]) > _FOREIGN_LINE:
            is_foreign[:] = True
        fitted = 0.5 + 0.5 * np.tanh((clues @ self.weights + self.bias) / 2)
        fitted = np.minimum(fitted, [word.agreement**_CLOSE_CALL for word in words])
        fitted = np.minimum(
            fitted, [_DIGIT_FOR_LETTER if _has_digit_for_letter(word.spelling) else 1 for word in words]
        )
        # Type must account for its ink, however well the word reads without it.
        passed_over = clues[:, CLUES.index("most passed over")]
        accounted = np.where(passed_over > _CLEARLY_SEEN, np.minimum(fitted, 1 - passed_over), fitted)
        return np.where(is_foreign, 0, accounted).tolist()

    def as_grouped(self, sureness: float, grouping: float) -> float:
        """A word's sureness, given the confidence of its line's grouping."""
        right = sureness * math.exp(self.grouping * grouping_clue(grouping))
        return round(right / (right + 1 - sureness), 3)


@cache
def calibration() -> Calibration:
    stored = json.loads((FOLDER / "sureness.json").read_text(encoding="utf-8"))
    return Calibration(np.array([stored[clue] for clue in CLUES]), stored["bias"], stored["grouping"])
