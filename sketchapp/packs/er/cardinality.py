"""Cardinalities as they are written: 1, N, 0..*, (1,n) or 1:N."""

import re
from typing import NamedTuple

from sketchapp.packs.doubts import unmarked

_BOUND = r"(?:\d+|[nmNM*∞])"
PATTERN = rf"\(?{_BOUND}(?: ?(?:\.\.|[,:]) ?{_BOUND})?\)?"


class Count(NamedTuple):
    """How many of an entity there may be on one side of a relationship."""

    many: bool
    optional: bool = True
    is_participation: bool = False  # written as (least, most), which counts the other way
    is_stated: bool = True


UNSTATED = Count(many=True, is_stated=False)


def _bare(text: str) -> str:
    """A lone upright stroke is a one, however it was read."""
    return re.sub(r"[lI|]", "1", unmarked(text).replace(" ", ""))


def _is_many(bound: str) -> bool:
    return bound not in ("0", "1")


def count_in(text: str) -> Count | None:
    """The cardinality that the text states, or None if it states none."""
    if not re.fullmatch(PATTERN, bare := _bare(text)):
        return None
    *least, most = re.findall(_BOUND, bare)
    return Count(_is_many(most), least in ([], ["0"]), is_participation="," in bare)


def pair_in(text: str) -> tuple[Count, Count] | None:
    """Both sides of a relationship at once, as in 1:N."""
    found = re.fullmatch(rf"\(?({_BOUND}):({_BOUND})\)?", _bare(text))
    return found and (Count(_is_many(found[1])), Count(_is_many(found[2])))
