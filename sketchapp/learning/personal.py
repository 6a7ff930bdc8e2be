"""What the user's corrections teach: about strokes for one pack, and about their handwriting for all."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from sketchapp.classifiers.arrays import Arrays, part, prefixed, squared_distances
from sketchapp.formats.page import Page
from sketchapp.ink.geometry import Floats, Ints
from sketchapp.learning.examples import Example, readable, stored_examples
from sketchapp.learning.fit_cache import cached_fit, forget_fit
from sketchapp.learning.handwriting import guarded_fit, is_borne_out, lines_of, with_changes, words_in
from sketchapp.learning.residual import ANY_SHAPE, Cases, amended, fit_residual, guard_set
from sketchapp.locations import home
from sketchapp.recognition.handwriting.network import Network
from sketchapp.recognition.handwriting.reader import StrokeReader
from sketchapp.recognition.network import LiveNetwork
from sketchapp.recognition.recogniser import Knowledge
from sketchapp.recognition.scores import Adapter, Scores, log_softmax

_PAIR_SHARPNESS = 14.0  # a mistake of grouping is mended only for pairs much like the corrected one
_LINES_RECALLED = 40  # the latest corrected ones, which count as if they were on every page
_ONLY_GROUPED = -2  # the column of a stroke of which the user has said only what it belongs with
_CORRECTED_ODDS = 5  # log-odds of a pair of strokes that the user has grouped or parted
_LEAST_LIKENESS = 0.05  # to a corrected stroke, for its pairs to be worth looking at


def _stroke_scores(page: Page, knowledge: Knowledge) -> tuple[Scores, Ints, Ints, Ints]:
    """The scores, and the labelled rows with their label columns and their items' keys."""
    network = LiveNetwork()
    scores = Scores(network, knowledge.vocabulary, knowledge.adapter)
    scores.refresh(network.update([stroke for stroke in page.sketch.in_order() if not stroke.style.highlighter])[1])
    labels, row_of = knowledge.vocabulary.labels, network.graph.row_of
    found = []
    for item in page.labels:
        rows = [row_of[stroke] for stroke in item.strokes if stroke in row_of]
        # No label, or one that this pack lacks, still says "shape".
        column = 0 if item.is_text else labels.index(item.label) if item.label in labels else ANY_SHAPE
        column = column if item.kind else _ONLY_GROUPED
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
        "odds": np.where(same, _CORRECTED_ODDS, -_CORRECTED_ODDS)[own, slot].astype(np.float32),
    }
    said = columns != _ONLY_GROUPED
    return Cases(network.embeddings(rows[said]), scores.labels[rows[said]], columns[said]), pairs


@dataclass(frozen=True)
class PersonalAdapter:
    """What the user's corrections have taught, on top of any other adapter."""

    base: Adapter | None
    residual: Arrays
    pairs: Arrays

    def adjust(self, network: LiveNetwork, rows: Ints, labels: Floats, relations: Floats) -> None:
        """Changes these rows' log-odds in place."""
        if self.base:
            self.base.adjust(network, rows, labels, relations)
        vectors = network.embeddings(rows)
        labels[:] = amended(self.residual, vectors, log_softmax(labels))
        likeness = np.exp(-_PAIR_SHARPNESS * squared_distances(vectors, self.pairs["firsts"]))
        for at in np.flatnonzero(likeness.max(axis=1, initial=0) > _LEAST_LIKENESS):
            both = likeness[at] * np.exp(
                -_PAIR_SHARPNESS
                * squared_distances(network.embeddings(network.graph.neighbours[rows[at]]), self.pairs["seconds"])
            )
            relations[at, :, 0] += both.max(axis=1) * (self.pairs["odds"][both.argmax(axis=1)] - relations[at, :, 0])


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
        {path: [cases] for path, (cases, _) in found.items()}, partial(guard_set, knowledge.vocabulary), last
    )
    pairs = {
        name: np.concatenate([own[name] for _, own in found.values()])
        for name in ("firsts", "seconds", "odds")
        if found
    }
    return fitted | prefixed("pairs", pairs)


def _fit_handwriting(examples: list[Example], last: Arrays) -> Arrays:
    """Lines that the ink does not bear out are set aside. The last model counts only if none has been taken back."""
    lines = {path.stem: list(filter(is_borne_out, lines_of(page))) for path, page in readable(examples).items()}
    before = set(last["names"].tolist()) if last else set()
    current = part("changes", last) if before <= lines.keys() else {}
    everything = [line for own in lines.values() for line in own]
    earlier = [line for name, own in lines.items() if name in before for line in own]
    words = words_in(everything)
    changes = guarded_fit(everything, earlier if current else [], current)
    latest = [line.spelling for line in everything[-_LINES_RECALLED:]]
    texts = {"words": sorted(words), "lines": latest, "names": sorted(lines)}
    return prefixed("changes", changes) | {name: np.array(values, str) for name, values in texts.items()}


@lru_cache(maxsize=1)
def _personal_reader(written: tuple[Example, ...], folder: Path) -> StrokeReader:
    """Kept for as long as the examples in this user's folder stay the same."""
    sources = [example.data for example in written]
    fitted = cached_fit("handwriting", sources, partial(_fit_handwriting, list(written)))
    changes = part("changes", fitted)
    network = Network(with_changes(changes)) if changes else None
    return StrokeReader(frozenset(fitted["words"].tolist()), network, tuple(fitted["lines"].tolist()))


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
        knowledge = replace(knowledge, reader=_personal_reader(tuple(written), home()))
    elif not written:
        forget_fit("handwriting")
    return knowledge
