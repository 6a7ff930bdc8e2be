"""Finds other people's packs by entry point, and keeps the faults of each to itself."""

from collections.abc import Callable, Collection
from dataclasses import replace
from importlib.metadata import EntryPoint, entry_points
from typing import Any, NamedTuple, TypeVar

from sketchapp.errors import SketchError
from sketchapp.log import log_fault
from sketchapp.packs.doubts import Computed
from sketchapp.packs.pack import ADDED, Insight, Pack
from sketchapp.recognition.vocabulary import OTHER, Vocabulary

ENTRY_POINTS = "sketchapp.packs"
Result = TypeVar("Result")


class Found(NamedTuple):
    """The outside packs that can be used, and why each of the others cannot."""

    packs: list[Pack]
    faults: dict[str, str]  # by the pack's name


def _guarded(name: str, job: str, function: Callable[..., Result], gives: type = object) -> Callable[..., Result]:
    """The function, but with any failure of its own put down to the pack."""

    def run(*arguments: Any) -> Result:
        try:
            if not isinstance(result := function(*arguments), gives):
                raise TypeError(f"it gave no {gives.__name__}")
        except SketchError:
            raise
        except Exception as error:
            log_fault("running an installed pack", error)
            raise SketchError(f"the installed pack {name!r} failed to {job}: {error!r:.200}") from error
        return result

    return run


def _guarded_export(name: str, suffix: str, export: Callable[[Any], str]) -> Callable[[Any], str]:
    job = f"write {suffix}"
    if isinstance(export, Computed):
        return Computed(_guarded(name, job, export.write, str), _guarded(name, job, export.doubts, list))
    return _guarded(name, job, export, str)


def _checked(entry: EntryPoint, taken: Collection[str]) -> Pack:
    if entry.name in taken:
        raise SketchError("another pack has its name")
    pack = entry.load()
    if not isinstance(pack, Pack) or not isinstance(pack.vocabulary, Vocabulary):
        raise SketchError(f"{entry.value} is no Pack with a Vocabulary")
    if pack.name != entry.name:
        raise SketchError(f"its entry point must bear its own name, {pack.name!r}")
    if OTHER not in pack.vocabulary.symbols:
        raise SketchError("its vocabulary lacks the general symbols, which with_general adds")
    if not all(suffix.startswith(".") and suffix == suffix.lower() for suffix in pack.exports):
        raise SketchError('each export must be named by a suffix in lower case, such as ".csv"')
    return replace(
        pack,
        group=ADDED,
        rank=int(pack.rank),
        demo=_guarded(pack.name, "draw its demo", pack.demo),
        explain=_guarded(pack.name, "explain the diagram", pack.explain, Insight),
        exports={suffix: _guarded_export(pack.name, suffix, export) for suffix, export in pack.exports.items()},
    )


def find_outside_packs(taken: Collection[str]) -> Found:
    """`taken` are the names that none may have."""
    found = Found([], {})
    for entry in sorted(entry_points(group=ENTRY_POINTS), key=lambda entry: (entry.name, entry.value)):
        try:
            found.packs.append(_checked(entry, {*taken, *(pack.name for pack in found.packs)}))
        except (Exception, SystemExit) as error:  # importing runs the package's own code
            cause = str(error) if isinstance(error, SketchError) else f"{error!r:.200}"
            package = entry.dist.name if entry.dist else entry.module
            found.faults[entry.name] = f"the pack {entry.name!r} of the package {package} cannot be used: {cause}"
    return found
