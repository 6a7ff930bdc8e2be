"""From each fold's predictions to the figures of a report."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.metrics import confusion_matrix

from sketchapp.classifiers.registry import recipes
from sketchapp.formats.page import Page
from sketchapp.workbench.datasets import Dataset
from sketchapp.workbench.running import Job, Outcome
from sketchapp.workbench.statistics import corrected_t_test, tukey_half_width, weighted_mean

Json = dict[str, Any]
Run = tuple[Job, Outcome]
_WORST = 6


class BadPage(NamedTuple):
    """A page to show with its mistakes marked."""

    page: Page
    wrong: set[int]  # strokes


class Section(NamedTuple):
    """One part of the report."""

    figures: Json
    worst: list[BadPage]  # by the best recogniser


def _right(data: Dataset, run: Run) -> np.ndarray:
    return data.truths[run[0].split.test] == run[1]["said"]


def _recogniser(data: Dataset, name: str, runs: list[Run]) -> Json:
    by_source = defaultdict(list)
    for run in runs:
        by_source[run[0].split.source].append(_right(data, run))
    rights, totals = (np.array([sum(map(count, own)) for own in by_source.values()], float) for count in (np.sum, len))
    tested = np.concatenate([job.split.test for job, _ in runs])
    confusion = confusion_matrix(
        data.truths[tested], np.concatenate([outcome["said"] for _, outcome in runs]), labels=range(len(data.classes))
    )
    hits, truly, said = np.diag(confusion), confusion.sum(axis=1), confusion.sum(axis=0)
    return {
        "about": recipes()[name].about,
        "accuracy": dict(zip(by_source, (100 * rights / totals).tolist(), strict=True)),
        "mean": float(100 * (rights / totals).mean()),
        "weighted_mean": 100 * weighted_mean(rights, totals),
        "folds": [float(100 * _right(data, run).mean()) for run in runs],
        "classes": {
            label: {
                "count": int(truly[at]),
                "recall": 100 * hits[at] / max(truly[at], 1),
                "precision": 100 * hits[at] / max(said[at], 1),
            }
            for at, label in enumerate(data.classes)
        },
        "confusion": confusion.tolist(),
        "ms_a_stroke": 1000
        * sum(outcome["predict_seconds"] for _, outcome in runs)
        / sum(len(data.units[row].strokes) for row in tested),
        "fit_seconds": float(np.mean([outcome["fit_seconds"] for _, outcome in runs])),
        "parameters": dict(Counter(str(outcome["parameters"]) for _, outcome in runs if outcome["parameters"])),
        "features": dict(
            Counter(feature for _, outcome in runs for feature in outcome.get("features", ())).most_common()
        ),
    }


def _worst_pages(data: Dataset, runs: list[Run]) -> list[BadPage]:
    pages: dict[int, BadPage] = {}
    for run in runs:
        for unit in (data.units[row] for row in run[0].split.test[~_right(data, run)]):
            pages.setdefault(id(unit.page), BadPage(unit.page, set())).wrong.update(unit.strokes)
    return sorted(pages.values(), key=lambda bad: -len(bad.wrong))[:_WORST]


def _section(data: Dataset, setting: str, by_name: dict[str, list[Run]]) -> Section:
    figures = {name: _recogniser(data, name, runs) for name, runs in by_name.items()}
    best = max(figures, key=lambda name: figures[name]["mean"])
    sources = list(figures[best]["accuracy"])
    test_to_train = float(np.mean([len(job.split.test) / len(job.split.train) for job, _ in by_name[best]]))
    for name, own in figures.items():
        own["p_against_best"] = (
            None if name == best else corrected_t_test(own["folds"], figures[best]["folds"], test_to_train)
        )
    blocks = np.array(
        [list(own["accuracy"].values()) if len(sources) > 1 else own["folds"] for own in figures.values()]
    )
    summary = {
        "task": data.task,
        "setting": setting,
        "sets": sources,
        "best": best,
        "tukey_half_width": tukey_half_width(blocks),
        "measuring_ms_a_stroke": data.measuring_ms,
    }
    return Section(summary | {"recognisers": figures}, _worst_pages(data, by_name[best]))


def summarise(data: Dataset, runs: Sequence[Run]) -> tuple[list[Section], Json]:
    """A section for each setting, and the learning curves: accuracy by recogniser and share of the data."""
    settings: dict[str, dict[str, list[Run]]] = defaultdict(lambda: defaultdict(list))
    for run in runs:
        settings[run[0].split.setting][run[0].recogniser].append(run)
    curves: Json = defaultdict(dict)
    for share in sorted(setting for setting in settings if setting.endswith("%")):
        for name, own in settings.pop(share).items():
            curves[name][share] = float(np.mean([100 * _right(data, run).mean() for run in own]))
    return [_section(data, setting, by_name) for setting, by_name in settings.items()], dict(curves)
