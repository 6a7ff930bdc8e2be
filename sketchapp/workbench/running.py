"""Runs folds on all cores or on a cluster. Each result is kept as it comes, so an interrupted run resumes."""

import contextlib
import hashlib
import json
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import joblib
import numpy as np
from sklearn.pipeline import Pipeline

from sketchapp import __version__
from sketchapp.classifiers.registry import COLUMNS, build, recipes
from sketchapp.errors import SketchError
from sketchapp.files import write_whole
from sketchapp.ink.geometry import Floats, Ints
from sketchapp.workbench.datasets import Dataset, Split

Outcome = dict[str, Any]
_NAME_DIGITS = 24


class Job(NamedTuple):
    """One recogniser, to be trained and tested on one split."""

    recogniser: str
    split: Split
    options: Mapping[str, Any]  # for `build`


class _Fit(NamedTuple):
    model: Pipeline
    seconds: float  # with those of its members, as if it had been fitted alone


def _fit(name: str, job: Job, task: str, table: Floats, truths: Ints, fits: dict[str, _Fit]) -> _Fit:
    if name not in fits:
        model = build(name, task, **job.options)
        members = [_fit(member, job, task, table, truths, fits) for member in recipes()[name].members]
        started = time.perf_counter()
        if members:
            model[-1].combine([member.model for member in members], table, truths)
        else:
            model.fit(table, truths)
        fits[name] = _Fit(model, time.perf_counter() - started + sum(member.seconds for member in members))
    return fits[name]


def _chosen_features(model: Pipeline, task: str) -> list[str]:
    if "select" not in model.named_steps:
        return []
    after_scaling = model[2:-1]
    return after_scaling.get_feature_names_out(np.array(COLUMNS[task], object)).tolist()


def run_job(at: int, job: Job, task: str, table: Floats, truths: Ints, fits: dict[str, _Fit]) -> tuple[int, Outcome]:
    """Gives `at` back with the outcome, since jobs finish in any order.

    `fits` has the recognisers that were fitted to this split already, and gains those that this job fits.
    """
    with warnings.catch_warnings(action="ignore"):
        try:
            model, seconds = _fit(job.recogniser, job, task, table[job.split.train], truths[job.split.train], fits)
        except ValueError as error:
            return at, {"error": str(error).strip().splitlines()[0]}
        started = time.perf_counter()
        said = model.predict(table[job.split.test]).tolist()
        predict_seconds = time.perf_counter() - started
    parts = [fits[member].model for member in recipes()[job.recogniser].members] or [model]
    return at, {
        "said": said,
        "fit_seconds": seconds,
        "predict_seconds": predict_seconds,
        "features": list(dict.fromkeys(name for part in parts for name in _chosen_features(part, task))),
        "parameters": getattr(model[-1], "best_params_", {}),
    }


def _run_batch(batch: Mapping[int, Job], task: str, table: Floats, truths: Ints) -> list[tuple[int, Outcome]]:
    fits: dict[str, _Fit] = {}
    return [run_job(at, job, task, table, truths, fits) for at, job in batch.items()]


def _batches(jobs: Mapping[int, Job]) -> list[dict[int, Job]]:
    """Combinations go with their members, so that each is fitted once for a split. Any other job goes alone."""
    combinations = {job.recogniser for job in jobs.values() if recipes()[job.recogniser].members}
    sharing = combinations.union(*(recipes()[name].members for name in combinations))
    batches: dict[Hashable, dict[int, Job]] = defaultdict(dict)
    for at, job in jobs.items():
        same_fits = job.split.train.tobytes(), repr(job.options)
        batches[same_fits if job.recogniser in sharing else at][at] = job
    return list(batches.values())


def _on_this_machine(processes: int, jobs: Mapping[int, Job], data: Dataset) -> Iterator[tuple[int, Outcome]]:
    calls = (joblib.delayed(_run_batch)(batch, data.task, data.table, data.truths) for batch in _batches(jobs))
    for results in joblib.Parallel(processes, return_as="generator_unordered", max_nbytes=None)(calls):
        yield from results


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
            client.submit(_run_batch, batch, data.task, table, data.truths, pure=False) for batch in _batches(jobs)
        ]
        for _, results in distributed.as_completed(futures, with_results=True):
            yield from results


def _outcome_file(job: Job, data_digest: bytes) -> str:
    """A name that changes with anything that could change the outcome."""
    settings = repr((job.recogniser, job.options, len(job.split.train))).encode()
    digest = hashlib.sha256(data_digest + settings + job.split.train.tobytes() + job.split.test.tobytes())
    return f"{digest.hexdigest()[:_NAME_DIGITS]}.json"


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
    digest = hashlib.sha256(data.table.tobytes() + data.truths.tobytes() + __version__.encode()).digest()
    paths = [cache / _outcome_file(job, digest) for job in jobs]
    outcomes: dict[int, Outcome] = {}
    for at, path in enumerate(paths):
        with contextlib.suppress(OSError, ValueError):
            outcomes[at] = json.loads(path.read_bytes())
    progress(len(outcomes))
    waiting = {at: job for at, job in enumerate(jobs) if at not in outcomes}
    results = _on_cluster(cluster, waiting, data) if cluster else _on_this_machine(processes, waiting, data)
    for at, outcome in results:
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
    for path in folder.glob("[0-9a-f]" * _NAME_DIGITS + ".json"):
        path.unlink()
    with contextlib.suppress(OSError):
        folder.rmdir()
