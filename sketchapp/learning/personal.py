"""What the user's corrections teach: about strokes for one pack, and about their handwriting for all."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from sketchapp.formats.page import Page
from sketchapp.ink.geometry import Floats, Ints, Points
from sketchapp.learning.arrays import Arrays, cached_fit, forget_fit, part, prefixed, squared_distances
from sketchapp.learning.examples import Example, readable, stored_examples
from sketchapp.learning.residual import FLOOR, Cases, amended, fit_residual, guard_set
from sketchapp.recognition.handwriting.decoding import align
from sketchapp.recognition.handwriting.encoding import ALPHABET, encode
from sketchapp.recognition.handwriting.lines import split_lines
from sketchapp.recognition.handwriting.reader import StrokeReader, run_network
from sketchapp.recognition.network import LiveNetwork
from sketchapp.recognition.recogniser import Knowledge
from sketchapp.recognition.scores import Adapter, Scores, log_softmax
from sketchapp.recognition.transcriber import as_written

_PAIR_SHARPNESS = 14.0  # a mistake of grouping is mended only for pairs much like the corrected one


def _stroke_scores(page: Page, knowledge: Knowledge) -> tuple[Scores, Ints, Ints, Ints]:
    """The scores, and the labelled rows with their label columns and their items' keys."""
    network = LiveNetwork()
    scores = Scores(network, knowledge.vocabulary, knowledge.adapter)
    scores.refresh(network.update([stroke for stroke in page.sketch.in_order() if not stroke.style.highlighter])[1])
    labels, row_of = knowledge.vocabulary.labels, network.graph.row_of
    found = []
    for item in page.labels:
        rows = [row_of[stroke] for stroke in item.strokes if stroke in row_of]
        # A label that this pack lacks still says "shape", so its likeliest shape stands in.
        column = (
            0
            if item.is_text
            else labels.index(item.label)
            if item.label in labels
            else 1 + int(scores.labels[rows, 1:].sum(axis=0).argmax())
        )
        found += [(row, column, item.key) for row in rows]
    rows_found, columns, keys = np.array(found, int).reshape(-1, 3).T
    return scores, rows_found, columns, keys


def stroke_cases(page: Page, knowledge: Knowledge) -> tuple[Cases, Arrays]:
    """The labelled strokes, and the pairs that the network groups wrongly with how far their odds must move."""
    scores, rows, columns, keys = _stroke_scores(page, knowledge)
    network = scores.network
    key_of = np.full(len(network.graph.ids), -1)
    key_of[rows] = keys
    others, odds = network.graph.neighbours[rows], scores.relations[rows, :, 0]
    same = key_of[others] == keys[:, None]
    wrong = (others != rows[:, None]) & np.where(same, odds < 1, odds > -1)
    wrong &= ~(
        same & np.isin(columns, [0, *scores.net_columns])[:, None]
    )  # the far parts of a line or a net are joined through the rest
    wrong &= ~((columns == 0)[:, None] & (scores.labels[others].argmax(axis=2) == 0))
    own, slot = np.nonzero(wrong)
    pairs = {
        "firsts": network.embeddings(rows[own]),
        "seconds": network.embeddings(others[own, slot]),
        "odds": np.where(same, 5, -5)[own, slot].astype(np.float32),
    }
    return Cases(network.embeddings(rows), scores.labels[rows], columns), pairs


@dataclass(frozen=True)
class PersonalAdapter:
    base: Adapter | None
    residual: Arrays
    pairs: Arrays

    def adjust(self, network: LiveNetwork, rows: Ints, labels: Floats, relations: Floats) -> None:
        if self.base:
            self.base.adjust(network, rows, labels, relations)
        vectors = network.embeddings(rows)
        labels[:] = amended(self.residual, vectors, log_softmax(labels))
        likeness = np.exp(-_PAIR_SHARPNESS * squared_distances(vectors, self.pairs["firsts"]))
        for at in np.flatnonzero(likeness.max(axis=1, initial=0) > 0.05):
            both = likeness[at] * np.exp(
                -_PAIR_SHARPNESS
                * squared_distances(network.embeddings(network.graph.neighbours[rows[at]]), self.pairs["seconds"])
            )
            relations[at, :, 0] += both.max(axis=1) * (self.pairs["odds"][both.argmax(axis=1)] - relations[at, :, 0])


def _unit(states: Floats) -> Floats:
    return states / np.linalg.norm(states, axis=1, keepdims=True)


def letter_cases(paths: list[Points], text: str) -> Cases | None:
    """The line's frames, each with the class that it should show."""
    if not text or not set(text) <= set(ALPHABET) or len(split_lines(paths)) > 1:
        return None
    frames, states = run_network(encode(paths).features)
    if (places := align(frames, text)) is None:
        return None
    truths, said = np.zeros(len(frames), int), frames.argmax(axis=1)
    classes = np.array([ALPHABET.index(character) + 1 for character in text])
    for beside in (
        np.maximum(places - 1, 0),
        np.minimum(places + 1, len(frames) - 1),
    ):  # a letter may last several frames
        truths[beside] = np.where(said[beside] == classes, classes, truths[beside])
    truths[places] = classes
    return Cases(_unit(states), frames.clip(min=FLOOR), truths)


def _lines(page: Page) -> Iterator[tuple[list[Points], str]]:
    return (
        (as_written([page.sketch.strokes[stroke] for stroke in item.strokes]), item.text)
        for item in page.labels
        if item.text
    )


def _refit(cases: dict[Path, list[Cases]], guard: Callable[[int], Cases], last: Arrays) -> Arrays:
    """The last model counts only if none of its examples has since been taken back."""
    names = {path.stem for path in cases}
    before = set(last["names"].tolist()) if last else set()
    current = part("residual", last) if before <= names else {}
    parts = [(path.stem in before, each) for path, own in cases.items() for each in own]
    if not parts:
        return {"names": np.array(sorted(names))}
    whole = Cases.joined(*(each for _, each in parts))
    if current and current["weights"].shape[1] != whole.scores.shape[1]:
        current = {}
    earlier = np.flatnonzero(np.concatenate([np.full(len(each.truths), old) for old, each in parts]))
    return prefixed("residual", fit_residual(whole, guard(whole.scores.shape[1]), current, earlier)) | {
        "names": np.array(sorted(names))
    }


def _fit_strokes(examples: list[Example], knowledge: Knowledge, last: Arrays) -> Arrays:
    found = {path: stroke_cases(page, knowledge) for path, page in readable(examples).items() if len(page.labels)}
    fitted = _refit(
        {path: [cases] for path, (cases, _) in found.items()}, partial(guard_set, knowledge.vocabulary.head), last
    )
    pairs = {
        name: np.concatenate([own[name] for _, own in found.values()])
        for name in ("firsts", "seconds", "odds")
        if found
    }
    return fitted | prefixed("pairs", pairs)


def _fit_handwriting(examples: list[Example], last: Arrays) -> Arrays:
    lines = {path: list(_lines(page)) for path, page in readable(examples).items()}
    words = {word for own in lines.values() for _, text in own for word in re.findall("[a-z]{2,}", text.lower())}
    cases = {path: [found for line in own if (found := letter_cases(*line))] for path, own in lines.items()}
    return _refit(cases, partial(guard_set, "handwriting"), last) | {"words": np.array(sorted(words), str)}


def personalised(pack: str, knowledge: Knowledge, identity: bytes) -> Knowledge:
    """`identity` changes whenever the pack's own model does."""
    everything = stored_examples()
    if examples := [example for example in everything if example.pack == pack]:
        fitted = cached_fit(
            f"corrections-{pack}",
            [identity, *(example.data for example in examples)],
            partial(_fit_strokes, examples, knowledge),
        )
        if pairs := part("pairs", fitted):
            knowledge = replace(knowledge, adapter=PersonalAdapter(knowledge.adapter, part("residual", fitted), pairs))
    else:
        forget_fit(f"corrections-{pack}")
    written = [example for example in everything if b'"text":' in example.data]
    if written and isinstance(knowledge.reader, StrokeReader):
        fitted = cached_fit("handwriting", [example.data for example in written], partial(_fit_handwriting, written))
        letters = part("residual", fitted)
        reader = StrokeReader(
            frozenset(fitted["words"].tolist()),
            lambda frames, states: log_softmax(amended(letters, _unit(states), frames)),
        )
        knowledge = replace(knowledge, reader=reader)
    elif not written:
        forget_fit("handwriting")
    return knowledge
