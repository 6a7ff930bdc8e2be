"""Runs folds on all cores or on a cluster. Each result is kept as it comes, so an interrupted run resumes."""

import contextlib
import hashlib
import json
import time
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import joblib
import numpy as np

from sketchapp import __version__
from sketchapp.classifiers.registry import COLUMNS, build
from sketchapp.errors import SketchError
from sketchapp.files import write_whole
from sketchapp.ink.geometry import Floats, Ints
from sketchapp.workbench.datasets import Dataset, Split

Outcome = dict[str, Any]


class Job(NamedTuple):
    """One recogniser, to be trained and tested on one split."""

    recogniser: str
    split: Split
    options: Mapping[str, Any]  # for `build`


def run_job(at: int, job: Job, task: str, table: Floats, truths: Ints) -> tuple[int, Outcome]:
    """Gives `at` back with the outcome, since jobs finish in any order."""
    model = build(job.recogniser, task, **job.options)
    started = time.perf_counter()
    with warnings.catch_warnings(action="ignore"):
        try:
            model.fit(table[job.split.train], truths[job.split.train])
        except ValueError as error:
            return at, {"error": str(error).strip().splitlines()[0]}
        fitted = time.perf_counter()
        outcome = {
            "said": model.predict(table[job.split.test]).tolist(),
            "fit_seconds": fitted - started,
            "predict_seconds": time.perf_counter() - fitted,
        }
    if "select" in model.named_steps:
        outcome["features"] = model[2:-1].get_feature_names_out(np.array(COLUMNS[task], object)).tolist()
    return at, outcome | {"parameters": getattr(model[-1], "best_params_", {})}


def _on_cluster(address: str, jobs: Mapping[int, Job], data: Dataset) -> Iterator[tuple[int, Outcome]]:
    try:
        import distributed
    except ImportError:
        raise SketchError("--cluster needs Dask: install sketchapp with its 'cluster' extra") from None
    try:
        client = distributed.Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise SketchError(f"{address}: no Dask scheduler answers there") from error
    with client, warnings.catch_warnings(action="ignore"):
        # The table is made by a task, not scattered, so that it comes back if the worker that holds it dies.
        table = client.submit(np.asarray, data.table)
        futures = [
            client.submit(run_job, at, job, data.task, table, data.truths, pure=False) for at, job in jobs.items()
        ]
        yield from (result for _, result in distributed.as_completed(futures, with_results=True))


def run_jobs(
    data: Dataset,
    jobs: Sequence[Job],
    cache: Path,
    processes: int,
    cluster: str | None,
    progress: Callable[[int], object],
) -> list[Outcome]:
    """The outcome of each job. Those that were run before come from the cache."""
    cache.mkdir(parents=True, exist_ok=True)
    whole = hashlib.sha256(data.table.tobytes() + data.truths.tobytes() + __version__.encode()).digest()
    paths = [
        cache
        / (
            hashlib.sha256(
                whole
                + repr((job.recogniser, job.options, len(job.split.train))).encode()
                + job.split.train.tobytes()
                + job.split.test.tobytes()
            ).hexdigest()[:24]
            + ".json"
        )
        for job in jobs
    ]
    outcomes: dict[int, Outcome] = {}
    for at, path in enumerate(paths):
        with contextlib.suppress(OSError, ValueError):
            outcomes[at] = json.loads(path.read_bytes())
    progress(len(outcomes))
    waiting = {at: job for at, job in enumerate(jobs) if at not in outcomes}
    local = (joblib.delayed(run_job)(at, job, data.task, data.table, data.truths) for at, job in waiting.items())
    for at, outcome in (
        _on_cluster(cluster, waiting, data)
        if cluster
        else joblib.Parallel(processes, return_as="generator_unordered", max_nbytes=None)(local)
    ):
        if "error" in outcome:
            raise SketchError(
                f"{jobs[at].recogniser} cannot be fitted for {jobs[at].split.source} ({jobs[at].split.setting}): "
                f"{outcome['error']}"
            )
        write_whole(paths[at], json.dumps(outcome).encode())
        outcomes[at] = outcome
        progress(1)
    return [outcomes[at] for at in range(len(jobs))]


def remove_outcomes(folder: Path) -> None:
    """Removes what `run_jobs` kept there, and the folder too unless someone else's files are in it."""
    for path in folder.glob("[0-9a-f]" * 24 + ".json"):
        path.unlink()
    with contextlib.suppress(OSError):
        folder.rmdir()
