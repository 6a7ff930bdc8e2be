"""Fit items' confidence to the dev notebooks, whose writers the network has not seen.

To report on those same pages honestly, `held_out_confidences` gives each writer a fit made from the others alone.
"""

import argparse
import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

import sketchapp
from sketchapp.formats.page import Page
from sketchapp.ink.geometry import Floats
from sketchapp.recognition.confidence import CALIBRATION, evidence
from sketchapp.recognition.recogniser import Recogniser
from sketchapp.recognition.vocabulary import OTHER, SHAPE, TEXT


class Case(NamedTuple):
    """An item that was found on a labelled page, and whether it is right."""

    page: str | int
    writer: str
    key: int
    kind: str
    evidence: Floats
    right: bool


def cases_in(pages: Iterable[Page]) -> list[Case]:
    """Every item that the general pack finds, other than unknown drawings, which make no claim."""
    knowledge, cases = sketchapp.load_pack(personal=False).knowledge, []
    for page in pages:
        recogniser = Recogniser(knowledge)
        recogniser.update(page.sketch.in_order())
        labelled = {stroke for item in page.labels for stroke in item.strokes}
        true = {(_figure(item.label), frozenset(item.strokes)) for item in page.labels}
        for item in recogniser.reading:
            if item.label != OTHER and (strokes := frozenset(labelled.intersection(item.strokes))):
                group = recogniser.scores_of(item.strokes)
                found = evidence(group, knowledge.vocabulary.labels.index(item.label or TEXT))
                cases.append(
                    Case(page.id, page.writer or "", item.key, item.kind, found, (_figure(item.label), strokes) in true)
                )
    return cases


def _figure(label: str | None) -> str | None:
    """Whether a box's corners are round is a matter of opinion."""
    return label and label.removeprefix("rounded-")


def _table(cases: list[Case]) -> tuple[Floats, list[bool]]:
    return np.array([case.evidence for case in cases]), [case.right for case in cases]


def _model() -> LogisticRegression:
    return LogisticRegression(C=0.1, max_iter=1000)


def held_out_confidences(cases: list[Case]) -> dict[tuple[str | int, int], float]:
    """By page and item key."""
    found: dict[tuple[str | int, int], float] = {}
    for kind in (TEXT, SHAPE):
        own = [case for case in cases if case.kind == kind]
        writers = [case.writer for case in own]
        chances = cross_val_predict(
            _model(), *_table(own), groups=writers, cv=LeaveOneGroupOut(), method="predict_proba"
        )
        found |= {(case.page, case.key): chance for case, chance in zip(own, chances[:, 1].tolist(), strict=True)}
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--out", type=Path, default=Path("models"))
    options = parser.parse_args()
    cases, fits = cases_in(sketchapp.read_pages(options.corpus / "notes.dev.jsonl.xz")), {}
    for kind in (TEXT, SHAPE):
        fitted = _model().fit(*_table([case for case in cases if case.kind == kind]))
        fits[kind] = np.append(fitted.coef_, fitted.intercept_).round(3).tolist()
    (options.out / CALIBRATION).write_text(json.dumps(fits) + "\n")


if __name__ == "__main__":
    main()
