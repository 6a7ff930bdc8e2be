"""Build the language prior: six languages' words from wordfreq, a spelling model, and the network of outlines."""

import argparse
import unicodedata
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

import numpy as np
import torch
import wordfreq
from torch import nn

from sketchapp.notation import FUNCTIONS
from sketchapp.recognition.handwriting import outline
from sketchapp.recognition.handwriting.alphabet import UNKNOWN, readable_spelling
from sketchapp.recognition.handwriting.lexicon import ABSENT, ACCENTS, COST_STEP, LANGUAGES, LETTERS, SPELLING_ORDER
from sketchapp.recognition.handwriting.spacing import without_optional_spaces
from sketchapp.training.corpus import load_set
from sketchapp.training.handwriting.formulas import Formulas
from sketchapp.training.handwriting.phrases import Phrases, common_words
from sketchapp.training.handwriting.real import Written, as_written, formulas, labels_in

WORDS = {"en": 100_000, "es": 50_000, "it": 50_000, "fr": 45_000, "de": 60_000, "pt": 40_000}
FLATTENING = 0.8  # labels and notes use rare words more than running prose does
UNACCENTED = 0.2  # how often people leave a word's accents out
NOTEBOOK_SHARE = 0.1  # of each language's words: those that several people's notebooks have
MATHS_SHARE = 0.05
_WIDTH = 96


def word_chances(language: str, from_notebooks: Counter[str]) -> dict[str, float]:
    """How likely each word of a language is in notes, with and without its accents."""
    frequency_of = wordfreq.get_frequency_dict(language)
    weights: dict[str, float] = defaultdict(float)
    for word in common_words(WORDS[language], language):
        spelling = unicodedata.normalize("NFD", word)
        weight = frequency_of[word] ** FLATTENING
        weights[spelling] += weight
        # wordfreq folds "ß" to "ss", so both are listed.
        for variant in {spelling.translate(dict.fromkeys(map(ord, ACCENTS))), _with_sharp_s(spelling, language)}:
            weights[variant] += UNACCENTED * weight * (variant != spelling)
    weights = {word: weight for word, weight in weights.items() if len(word) > 1}
    total, shared = sum(weights.values()), {word: count for word, count in from_notebooks.items() if word in weights}
    for word, count in shared.items():
        weights[word] += NOTEBOOK_SHARE * total * count / max(sum(shared.values()), 1000)
    total = sum(weights.values())
    return {word: weight / total for word, weight in weights.items()}


def maths_runs(maths: list[Written]) -> dict[str, float]:
    """The chances of letters that run together in formulas, such as "dx" and "sinx", whatever the language."""
    runs = (place.word.lower() for text in {formula.text for formula in maths} for place, _ in outline.steps(text))
    counts = Counter(run for run in runs if len(run) > 1)
    weights = {name + letter: 0.3 for name in FUNCTIONS for letter in "abtuvxyz"}
    weights |= {run: count**0.7 for run, count in counts.items() if count > 1}
    total = sum(weights.values())
    return {run: MATHS_SHARE * weight / total for run, weight in weights.items()}


def _with_sharp_s(spelling: str, language: str) -> str:
    return spelling.replace("ss", "ß", 1) if language == "de" else spelling


def notebook_words(lines: list[Written]) -> Counter[str]:
    """How many people wrote each word, if more than one did."""
    writers = defaultdict(set)
    for line in lines:
        for place, _ in outline.steps(line.text):
            writers[place.word.lower()].add(line.writer)
    return Counter({word: len(own) for word, own in writers.items() if len(own) > 1})


def spelling_costs(words: list[str], weights: np.ndarray) -> np.ndarray:
    """The cost of each letter after each few, with Witten-Bell backing off to fewer."""
    size = len(LETTERS)
    counts = np.zeros(size**SPELLING_ORDER)
    for word, weight in zip(words, weights.tolist(), strict=True):
        context = 0
        for letter in word + " ":
            context = context % size ** (SPELLING_ORDER - 1) * size + LETTERS.index(letter)
            counts[context] += weight
    chances = np.full(size, 1 / size)
    for order in range(1, SPELLING_ORDER + 1):
        seen = counts.reshape(-1, *[size] * order).sum(axis=0)
        novelty = 4 * (seen > 0).sum(axis=-1, keepdims=True) + 1
        chances = (seen + novelty * chances) / (seen.sum(axis=-1, keepdims=True) + novelty)
    return np.minimum(np.rint(-np.log(chances) / COST_STEP), 150).astype(np.uint8).ravel()


def save_words(notes: list[Written], maths: list[Written], path: Path) -> None:
    """Writes the lexicon of all the languages."""
    from_notebooks = notebook_words(notes)
    languages = [word_chances(language, from_notebooks) for language in LANGUAGES]
    runs = maths_runs(maths)
    words = sorted(set(runs).union(*languages))
    chances = np.array([[own.get(word, 0.0) + runs.get(word, 0.0) for word in words] for own in languages])
    costs = np.where(chances > 0, np.rint(-np.log(chances + 1e-30) / COST_STEP).clip(max=ABSENT - 1), ABSENT)
    weights = ((chances / chances[chances > 0].min()) ** 0.15).T @ np.array([1, 0.3, 0.3, 0.3, 0.3, 0.3]) / 2
    np.savez_compressed(
        path,
        words=np.frombuffer("\n".join(words).encode(), np.uint8),
        costs=costs.astype(np.uint8),
        spelling=spelling_costs(words, weights),
    )


def weighted_lines(
    notes: list[Written], maths: list[Written], prose: list[Written], random: Random
) -> list[tuple[str, float]]:
    """Notebooks count most, and no one writer too much. Composed lines see that nothing is thought impossible."""
    per_writer = Counter(line.writer for line in notes)
    lines = [(line.text, min((100 / per_writer[line.writer]) ** 0.5, 1.5)) for line in notes]
    lines += [(text, 0.25) for text in sorted({formula.text for formula in maths})]
    lines += [(line.text, 0.3) for line in random.sample(prose, 5000)]
    phrases, invented = Phrases(random, common_words(5000)), Formulas(random)
    for _ in range(4000):
        plain = [text.replace("$", "\\$") for text in (phrases.label(), phrases.sentence(), phrases.short())]
        lines += [(readable_spelling(text), 0.12) for text in (*plain, f"${invented.any().strip()}$")]
    return [(without_optional_spaces(text), weight) for text, weight in lines if UNKNOWN not in text]


def save_outlines(lines: list[tuple[str, float]], path: Path) -> None:
    """Trains and writes the small network that knows which token follows which."""
    cases = [
        (outline.inputs_of(place.tokens, place.open[-1:]), token, weight)
        for text, weight in lines
        for place, token in outline.steps(text)
    ]
    inputs, targets, weights = (torch.tensor(column) for column in zip(*cases, strict=True))
    # Each place in the memory has its own map from one shared table, so that rare tokens learn from every place.
    tokens, places = nn.Embedding(outline.TOKENS, 24), nn.Linear(24, outline.MEMORY * _WIDTH, bias=False)
    openers, output = nn.Embedding(len(outline.OPENERS), _WIDTH), nn.Linear(_WIDTH, outline.TOKENS)
    nn.init.normal_(tokens.weight, std=0.3)
    nn.init.normal_(openers.weight, std=0.1)

    def table() -> torch.Tensor:
        by_place = places(tokens.weight).view(outline.TOKENS, outline.MEMORY, _WIDTH).transpose(0, 1)
        return torch.cat([by_place.reshape(-1, _WIDTH), openers.weight])

    optimiser = torch.optim.AdamW(nn.ModuleList([tokens, places, openers, output]).parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1e-2, total_steps=4000, pct_start=0.1)
    for batch in torch.multinomial(weights, 4000 * 256, replacement=True).view(4000, 256):
        hidden = nn.functional.embedding_bag(inputs[batch], table(), mode="sum").relu()
        scores = output(nn.functional.dropout(hidden, 0.2))
        nn.functional.cross_entropy(scores, targets[batch], label_smoothing=0.005).backward()
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    shares = torch.bincount(targets, weights, outline.TOKENS) / weights.sum()
    arrays = {"inputs": table(), "outputs": output.weight.T, "bias": output.bias, "shares": shares}
    np.savez_compressed(path, **{name: values.detach().half().numpy() for name, values in arrays.items()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--out", type=Path, default=Path("models"))
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    folder = options.out / "handwriting"
    folder.mkdir(parents=True, exist_ok=True)
    notes = labels_in(load_set(options.corpus, "notes"))
    maths = formulas(options.corpus)
    save_words(notes, maths, folder / "words.npz")
    prose = [line for name in ("words", "lines") for line in as_written(load_set(options.corpus, name))]
    save_outlines(weighted_lines(notes, maths, prose, Random(0)), folder / "outline.npz")


if __name__ == "__main__":
    main()
