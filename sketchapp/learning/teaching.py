"""Turns a user's examples into a pack that works like a bundled one."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from sketchapp.beautify.fitting import FITTERS
from sketchapp.classifiers.arrays import Arrays, part, prefixed, squared_distances
from sketchapp.classifiers.ensemble import ensemble_chances, fit_ensemble
from sketchapp.errors import SketchError
from sketchapp.features.symbols import BLOCKS, symbol_table
from sketchapp.formats.page import Page
from sketchapp.ink.geometry import Floats, Points
from sketchapp.ink.stroke import Stroke
from sketchapp.learning.fit_cache import cached_fit
from sketchapp.learning.ideal_form import ideal_form
from sketchapp.learning.pack_file import PackFile
from sketchapp.learning.spotting import SymbolSpotter, fit_familiarity
from sketchapp.learning.taught_head import TaughtHead, fit_head
from sketchapp.packs import DEFAULT, installed_packs
from sketchapp.packs.pack import OWN, Pack
from sketchapp.recognition.figures import GENERAL_SYMBOLS
from sketchapp.recognition.scores import Adapter
from sketchapp.recognition.vocabulary import OTHER, TEXT, Role, Symbol, Vocabulary

_NAMES_A_USER_MAY_TAKE = GENERAL_SYMBOLS.keys() - {"line", "arrow", *FITTERS}
_TYPICAL = 3
Progress = Callable[[int], object]
_MOST_FOR_TEMPLATE = 300  # examples of a symbol, among which its clean form is chosen


class Sample(NamedTuple):
    """One labelled symbol."""

    strokes: list[Stroke]
    label: str
    writer: str | None
    alone: bool  # on a page of its own


class Taught(NamedTuple):
    """A user's pack, with the models that recognise its symbols."""

    pack: Pack
    labels: list[str]
    chances: Callable[[Floats], Floats] | None  # of `labels`, for rows of `symbol_table`
    adapter: Adapter | None
    spotter: SymbolSpotter | None


def samples_in(pages: Sequence[Page]) -> Iterator[Sample]:
    """Every labelled symbol, whether alone or in a diagram."""
    for page in pages:
        for item in page.labels:
            if item.label and item.label != OTHER:
                yield Sample(
                    [page.sketch.strokes[stroke] for stroke in item.strokes],
                    item.label,
                    page.writer,
                    len(page.labels) == 1,
                )


def base_for(pages: Sequence[Page]) -> str:
    """A bundled pack that already has every label of these whole diagrams, or else the default."""
    labels = {sample.label for sample in samples_in(pages) if not sample.alone}
    return next((name for name, pack in installed_packs().items() if labels <= pack.vocabulary.symbols.keys()), DEFAULT)


def measured(samples: Sequence[Sample], progress: Progress = lambda count: None) -> Floats:
    """The samples' `symbol_table`, reporting progress as it goes."""
    tables = []
    for start in range(0, len(samples), 100):
        tables.append(symbol_table([sample.strokes for sample in samples[start : start + 100]]))
        progress(len(tables[-1]))
    return np.concatenate(tables)


def _template(examples: Sequence[Sample], pictures: Floats) -> list[Points]:
    """Of the few most typical examples, the one whose clean form is simplest."""
    typical = squared_distances(pictures, pictures).sum(axis=1).argsort()[:_TYPICAL]
    forms = (ideal_form([stroke.points for stroke in examples[at].strokes]) for at in typical)
    return min(forms, key=lambda form: sum(map(len, form)))


def _roles(pages: Sequence[Page]) -> dict[str, Role]:
    items = [item for page in pages for item in page.labels if item.label]
    counts, joining = (
        Counter(item.label for item in items),
        Counter(item.label for item in items if item.target is not None),
    )
    return {str(label): Role.ARROW if joining[label] > count / 2 else Role.NODE for label, count in counts.items()}


def _vocabulary(source: PackFile, model: Arrays) -> Vocabulary:
    base, added = installed_packs()[source.base].vocabulary, {}
    # Examples of a single symbol give it the user's own look, even if its name is that of a general figure.
    drawn_alone = {sample.label for sample in samples_in(source.pages) if sample.alone} & _NAMES_A_USER_MAY_TAKE
    for label, role in sorted(_roles(source.pages).items()):
        curves = part(f"template{model['labels'].tolist().index(label)}", model) if model and role is Role.NODE else {}
        taught = Symbol(role, template=tuple(curves.values()), how="as you taught it")
        if label not in base.symbols or label in drawn_alone:
            added[label] = taught
    return replace(base, symbols={**base.symbols, **added})


def fit_pack(source: PackFile, table: Floats | None = None) -> Arrays:
    """All the models that the pack's examples allow. `table` saves measuring them again."""
    samples = list(samples_in(source.pages))
    if any(sample.label == TEXT for sample in samples):
        raise SketchError(f"a symbol cannot be called {TEXT!r}")
    labels, truths = np.unique([sample.label for sample in samples], return_inverse=True)
    model: Arrays = {"labels": labels}
    if samples:
        table = measured(samples) if table is None else table
        if source.recogniser:
            from sketchapp.learning.classic import SYMBOL, to_store

            model |= to_store(source.recogniser, SYMBOL, {"table": table, "truths": truths})
        else:
            model |= prefixed("ensemble", fit_ensemble(table, truths))
        if any(sample.alone for sample in samples):
            model |= prefixed("familiar", fit_familiarity([sample.strokes for sample in samples]))
        for truth in range(len(labels)):
            own = np.flatnonzero(truths == truth)[:_MOST_FOR_TEMPLATE]
            template = _template([samples[at] for at in own], table[own, BLOCKS["picture"]])
            model |= prefixed(f"template{truth}", {str(at): curve for at, curve in enumerate(template)})
    diagrams = [page for page in source.pages if len(page.labels) > 1]
    if len({item.label for page in diagrams for item in page.labels}) > 1:
        model |= prefixed("head", fit_head(diagrams, _vocabulary(source, {})))
    if source.divider:
        from sketchapp.learning.classic import fit_divider

        model |= prefixed("divider", fit_divider(source.divider, source.pages))
    return model


def taught(source: PackFile, identity: bytes, table: Floats | None = None) -> Taught:
    """`identity` is the pack's file; `table` saves measuring its samples again."""
    return from_model(source, cached_fit(f"pack-{source.name}", [identity], lambda _: fit_pack(source, table)))


def from_model(source: PackFile, model: Arrays) -> Taught:
    """The pack, ready for use, from what `fit_pack` gave."""
    pack, labels = (
        replace(installed_packs()[source.base], vocabulary=_vocabulary(source, model)),
        model["labels"].tolist(),
    )
    if source.name != source.base:
        pack = replace(
            pack,
            name=source.name,
            rank=len(installed_packs()),
            group=OWN,
            base=source.base,
            title=source.name,
            summary=f"Your own: {', '.join(labels)}.",
        )
    chances: Callable[[Floats], Floats] | None = partial(ensemble_chances, part("ensemble", model)) if labels else None
    adapter: Adapter | None = TaughtHead(head) if (head := part("head", model)) else None
    if source.recogniser or source.divider:
        from sketchapp.learning import classic

        chances = (
            classic.stored_chances(source.recogniser, classic.SYMBOL, model)
            if source.recogniser and labels
            else chances
        )
        adapter = classic.Divider(source.divider, part("divider", model), adapter) if source.divider else adapter
    familiar = part("familiar", model)
    return Taught(
        pack, labels, chances, adapter, SymbolSpotter(labels, chances, familiar) if familiar and chances else None
    )
