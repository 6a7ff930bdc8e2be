"""The learn and train commands."""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sketchapp.classifiers.ensemble import ensemble_chances, fit_ensemble
from sketchapp.cli.progress import progress
from sketchapp.engine.loading import LoadedPack, load_pack
from sketchapp.errors import SketchError
from sketchapp.formats.page import Page
from sketchapp.ink.geometry import Floats
from sketchapp.learning.examples import save_example
from sketchapp.learning.pack_file import (
    PackFile,
    checked_name,
    pack_path,
    read_pack,
    save_pack,
    set_aside,
    user_pack_names,
)
from sketchapp.learning.teaching import Sample, base_for, measured, samples_in, taught
from sketchapp.packs import installed_packs
from sketchapp.workbench.project import labelled_pages

_FOLDS = 4


def _pages(paths: Sequence[Path]) -> list[Page]:
    return [page for path in paths for page in labelled_pages(path)]


def _without_repeats(pages: Sequence[Page]) -> list[Page]:
    def content(page: Page) -> tuple[object, ...]:
        labels = tuple((item.label, item.strokes) for item in page.labels)
        return labels, *(stroke.points.tobytes() for stroke in page.sketch.in_order())

    return list({content(page): page for page in pages}.values())


def _share_right(loaded: LoadedPack, pages: Sequence[Page]) -> float:
    right = []
    for page in pages:
        reading = loaded.recognize(page.sketch.in_order())
        right += [
            bool((found := reading.item_of(stroke)) and found.label == item.label)
            for item in page.labels
            for stroke in item.strokes
        ]
    return 100 * float(np.mean(right))


def run_learn(options: argparse.Namespace) -> None:
    """Stores labelled pages as the user's corrections to a pack."""
    loaded, pages = load_pack(options.pack), _pages(options.data)
    if (
        unknown := {item.label for page in pages for item in page.labels if item.label}
        - loaded.pack.vocabulary.symbols.keys()
    ):
        raise SketchError(
            f"{options.data[0]}: the {options.pack} pack has no {', '.join(sorted(unknown))}; choose another "
            "with --pack, or use 'sketchapp train'"
        )
    before = _share_right(loaded, pages)
    for page in progress(pages, "pages"):
        save_example(options.pack, page)
    counted = "1 page" if len(pages) == 1 else f"{len(pages)} pages"
    print(
        f"Learnt {counted} for {options.pack}. The strokes were {before:.1f}% right, and are now "
        f"{_share_right(load_pack(options.pack), pages):.1f}%."
    )


def _report(samples: list[Sample], table: Floats, recogniser: str | None) -> None:
    """Each writer is tested on a model that saw none of their ink; with one writer, each example is."""
    writers = [sample.writer or "unknown" for sample in samples]
    by_writer = len(set(writers)) > 1
    _, truths = np.unique([sample.label for sample in samples], return_inverse=True)
    folds = (
        np.unique(writers, return_inverse=True)[1] if by_writer else np.argsort(np.argsort(truths, kind="stable"))
    ) % _FOLDS
    if len(set(folds.tolist())) < 2:
        return
    right = np.zeros(len(samples), bool)
    for fold in progress(np.unique(folds), "folds"):
        held = folds == fold
        if recogniser:
            from sketchapp.learning.classic import symbol_chances

            chances = symbol_chances(recogniser, table[~held], truths[~held])(table[held])
        else:
            chances = ensemble_chances(fit_ensemble(table[~held], truths[~held]), table[held])
        right[held] = chances.argmax(axis=1) == truths[held]
    print(
        "Accuracy on each writer, held out of training:"
        if by_writer
        else "Accuracy on examples held out of training (one writer, so others will score lower):"
    )
    for writer, count in sorted(Counter(writers).items()) if by_writer else ():
        print(f"  {writer:<20}{100 * right[np.array(writers) == writer].mean():6.1f}%  of {count}")
    print(f"  {'all':<20}{100 * right.mean():6.1f}%  of {len(right)}")


def run_train(options: argparse.Namespace) -> None:
    """Makes a pack of the user's own from labelled pages."""
    if checked_name(options.name) in installed_packs():
        raise SketchError(
            f"{options.name!r} is a bundled pack: choose another name, or correct it with 'sketchapp learn'"
        )
    exists = options.name in user_pack_names()
    if exists and not (options.add or options.force):
        raise SketchError(
            f"{pack_path(options.name)}: you have this pack already; keep its examples too with --add, or replace it "
            "with --force"
        )
    pages, recogniser, divider = _pages(options.data), options.recogniser, options.divider
    earlier = read_pack(pack_path(options.name)) if exists and options.add else None
    if earlier:
        pages = _without_repeats([*earlier.pages, *pages])
        recogniser, divider = recogniser or earlier.recogniser, divider or earlier.divider
    samples, table = list(samples_in(pages)), None
    if not samples and not divider:
        raise SketchError(f"{options.data[0]}: it has no labelled symbols")
    if samples:
        with progress(None, "symbols", len(samples)) as bar:
            table = measured(samples, bar.update)
        _report(samples, table, recogniser)
    source = PackFile(options.name, earlier.base if earlier else base_for(pages), pages, recogniser, divider)
    labels = taught(source, source.packed(), table).labels
    if exists and not earlier:
        print(f"The pack that it replaces is kept as {set_aside(options.name)}")
    print(f"Saved the pack {options.name}, with {len(labels)} symbols, as {save_pack(source)}")
