"""The features, evaluate, collect and label commands."""

import argparse
import contextlib
import fnmatch
import json
import time
from pathlib import Path
from typing import TYPE_CHECKING

from sketchapp.cli.progress import progress
from sketchapp.engine.replacing import check_free, check_replaceable, write_output
from sketchapp.errors import SketchError
from sketchapp.files import error_context, mode_of, write_whole
from sketchapp.workbench.project import STARTER, Project, labelled_pages, pages_in

if TYPE_CHECKING:
    from sketchapp.workbench.datasets import Dataset, Split, Unit
    from sketchapp.workbench.results import Json, Section

_QUICK = {"divider": ["simple", "forest", "mlp", "network"], "symbol": ["rubine", "dollar", "forest", "ensemble"]}


def run_features(options: argparse.Namespace) -> None:
    """Writes a table with a row for each stroke and a column for each feature."""
    from sketchapp.workbench.tables import WRITERS, chosen_features, rows_of

    if (write := WRITERS.get(options.target.suffix.lower())) is None:
        raise SketchError(f"{options.target}: the table is written as .csv or .arff")
    check_replaceable(options.target, options.force, [options.source])
    names = chosen_features(options.features)
    pages = [
        page
        for page in pages_in(options.source)
        if page.writer in (options.participants or [page.writer])
        and any(fnmatch.fnmatch(str(page.id), pattern) for pattern in options.drawings or ["*"])
    ]
    table = write(rows_of(progress(pages, "pages"), names), names)
    write_output(options.target, table.encode(errors="replace"), mode_of(options.source))


def _measured(units: list["Unit"], task: str) -> "Dataset":
    import numpy as np

    from sketchapp.workbench.datasets import Dataset, measure

    if len({unit.truth for unit in units}) < 2:
        raise SketchError(f"a {task} task needs ink of two classes or more; is --task right for this data?")
    started, tables = time.perf_counter(), []
    with progress(None, "rows", len(units)) as bar:
        for start in range(0, len(units), 1000):
            tables.append(measure(units[start : start + 1000], task))
            bar.update(len(tables[-1]))
    return Dataset(
        task,
        units,
        np.concatenate(tables),
        1000 * (time.perf_counter() - started) / sum(len(unit.strokes) for unit in units),
    )


def _compared(
    data: "Dataset", splits: list["Split"], names: list[str], options: argparse.Namespace
) -> tuple[list["Section"], "Json"]:
    from sketchapp.workbench.results import summarise
    from sketchapp.workbench.running import Job, run_jobs

    manner = {"search": options.search, "select": options.select, "keep": options.keep}
    # The bundled network has seen every kind of diagram in the study, so it cannot stand as a general model.
    jobs = [
        Job(name, split, manner)
        for split in splits
        for name in names
        if (name, split.setting) != ("network", "general")
    ]
    with progress(None, "folds", len(jobs)) as bar:
        outcomes = run_jobs(data, jobs, options.out.with_suffix(".folds"), options.jobs, options.cluster, bar.update)
    return summarise(data, list(zip(jobs, outcomes, strict=True)))


def _is_figures(path: Path) -> bool:
    """Whether this is what an earlier evaluation wrote beside its report."""
    with contextlib.suppress(OSError, ValueError, AttributeError, RecursionError):
        return json.loads(path.read_bytes()).keys() == {"sections", "curves"}
    return False


def run_evaluate(options: argparse.Namespace) -> None:
    """Compares recognisers, or runs the whole study, and writes the report."""
    from sketchapp.classifiers.registry import build, names_for
    from sketchapp.workbench import datasets, report, study
    from sketchapp.workbench.running import remove_outcomes

    if options.folds < 2 or not 1 <= options.keep <= 100 or not options.jobs or options.out.suffix.lower() != ".html":
        raise SketchError("--folds must be 2 or more, --keep from 1 to 100, --jobs not 0, and --out an .html file")
    check_replaceable(options.out, options.force)
    if not _is_figures(options.out.with_suffix(".json")):
        check_free(options.out.with_suffix(".json"), options.force)
    sections, curves = list["Section"](), dict[str, object]()
    if options.study:
        known = {"all", *(name for task, _ in study.PARTS for name in names_for(task))}
        if unknown := set(options.recognisers or ()) - known:
            raise SketchError(f"there is no recogniser called {', '.join(sorted(unknown))}")
        for task, sets in study.PARTS:
            names = [
                name
                for name in names_for(task)
                if name in (options.recognisers or [name]) or options.recognisers == ["all"]
            ]
            if not names:
                continue
            data = _measured(list(study.study_units(options.data[0], task, sets)), task)
            sections += _compared(data, list(study.study_splits(data, sets)), names, options)[0]
    else:
        names = (
            names_for(options.task) if options.recognisers == ["all"] else options.recognisers or _QUICK[options.task]
        )
        for name in names:
            build(name, options.task)  # a wrong name is better told now than after the measuring
        units = [
            unit
            for path in options.data
            for page in labelled_pages(path)
            for unit in datasets.units_in(page, options.task, path.resolve().name.split(".")[0])
        ]
        data = _measured(units, options.task)
        splits = datasets.splits(data, options.split, options.folds) + (
            datasets.curve_splits(data, options.split == "writers") if options.curve else []
        )
        sections, curves = _compared(data, splits, names, options)
    with error_context(options.out):
        write_whole(options.out, report.as_html(sections, curves, study.PUBLISHED if options.study else ()).encode())
        write_whole(
            options.out.with_suffix(".json"),
            json.dumps({"sections": [section.figures for section in sections], "curves": curves}, indent=1).encode(),
        )
    remove_outcomes(options.out.with_suffix(".folds"))
    for figures in (section.figures for section in sections):
        print(
            f"{figures['task']}, {figures['setting']}\n{'':<14}"
            + "".join(f"{name[:13]:>14}" for name in (*figures["sets"], "mean"))
        )
        for name, own in figures["recognisers"].items():
            print(f"{name:<14}" + "".join(f"{value:14.2f}" for value in (*own["accuracy"].values(), own["mean"])))
    print(f"The report is {options.out}")


def run_collect(options: argparse.Namespace) -> None:
    """Opens the window in which a participant draws a project's tasks."""
    if not (listing := options.project / "project.toml").exists():
        with error_context(listing):
            options.project.mkdir(parents=True, exist_ok=True)
            write_whole(listing, STARTER.encode())
        print(f"Made {listing}. Put your own tasks and labels in it, then run this again.")
        return
    from sketchapp.ui.collecting import CollectingApp
    from sketchapp.ui.screen import Screen
    from sketchapp.ui.window import Window

    project = Project(options.project)
    participant = options.participant or max(project.participants(), default=0) + 1
    screen = Screen(not options.windowed)
    Window(screen, CollectingApp(project, abs(participant), screen.notify)).run()


def run_label(options: argparse.Namespace) -> None:
    """Opens the window in which a project's drawings are labelled."""
    from sketchapp.ui.labelling import LabellingApp
    from sketchapp.ui.screen import Screen
    from sketchapp.ui.window import Window

    drawings = [
        drawing for drawing in Project(options.project).finished() if options.participant in (None, drawing.participant)
    ]
    if not drawings:
        raise SketchError(f"{options.project}: it has no finished drawings to label")
    screen = Screen(not options.windowed)
    Window(screen, LabellingApp(drawings, screen.notify)).run()
