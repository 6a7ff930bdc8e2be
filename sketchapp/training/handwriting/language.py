"""Build the language prior from the wordfreq English list: word frequencies, and a spelling model for other words."""

import argparse
from pathlib import Path

import numpy as np
import wordfreq

from sketchapp.recognition.handwriting.prior import COST_STEP, LETTERS, SPELLING_ORDER
from sketchapp.training.handwriting.phrases import common_words

WORDS = 150_000
FLATTENING = 0.75  # labels and notes use rare words more than running prose does


def spelling_costs(words: list[str], weights: np.ndarray) -> np.ndarray:
    """The cost of each letter after each few, with Witten-Bell backing off to fewer."""
    counts = np.zeros(LETTERS**SPELLING_ORDER)
    for word, weight in zip(words, weights.tolist(), strict=True):
        context = 0
        for code in [*(ord(letter) - 96 for letter in word), 0]:
            context = context % LETTERS ** (SPELLING_ORDER - 1) * LETTERS + code
            counts[context] += weight
    chances = np.full(LETTERS, 1 / LETTERS)
    for order in range(1, SPELLING_ORDER + 1):
        seen = counts.reshape(-1, *[LETTERS] * order).sum(axis=0)
        novelty = 4 * (seen > 0).sum(axis=-1, keepdims=True) + 1
        chances = (seen + novelty * chances) / (seen.sum(axis=-1, keepdims=True) + novelty)
    return np.minimum(np.rint(-np.log(chances) / COST_STEP), 150).astype(np.uint8).ravel()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("models"))
    words, frequency_of = sorted(common_words(WORDS)), wordfreq.get_frequency_dict("en")
    frequencies = np.array([frequency_of[word] for word in words])
    np.savez_compressed(
        parser.parse_args().out / "language.npz",
        words=np.frombuffer("\n".join(words).encode(), np.uint8),
        rarity=np.rint(-100 * FLATTENING * np.log10(frequencies)).astype(np.int16),
        spelling=spelling_costs(words, (frequencies / frequencies.min()) ** 0.2),
    )


if __name__ == "__main__":
    main()
