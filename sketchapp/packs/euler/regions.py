"""Regions of a diagram as expressions, and expressions as regions. A region has a bit for each zone."""

import contextlib
import itertools
import operator
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sketchapp.packs.boolean import ExpressionError, evaluate

_UNION, _MEET, _LESS = " ∪ ", " ∩ ", " − "
_OPERATIONS = {_MEET: operator.and_, _UNION: operator.or_, _LESS: lambda left, right: left & ~right}
_MOST_TRIED = 300_000  # pairs of expressions, after which a union of intersections will do
# What a handwritten or typed ∩ and ∪ may be read as, unless a set has that name.
_ALIASES = {"n": "∩", "Π": "∩", "u": "∪", "U": "∪", "v": "∪", "intersect": "∩", "union": "∪", "minus": "-"}


class Term(NamedTuple):
    """An expression, as it is written."""

    text: str
    sign: str = ""  # its outermost, if it has two sides

    def operand(self, sign: str) -> str:
        """Its text as an operand of this sign, in brackets where it needs them."""
        is_associative = self.sign == sign and sign != _LESS
        return self.text if not self.sign or is_associative else f"({self.text})"

    @property
    def complement(self) -> "Term":
        return Term(f"{self.text}′" if not self.sign else f"({self.text})′")


def region_of(text: str, sets: Mapping[str, int], universe: str, everything: int) -> int:
    """Raises ExpressionError. A U between two sets is their union, and anywhere else the universe."""
    known = {"∅": 0, "Ø": 0, **sets}
    with contextlib.suppress(ExpressionError):
        return evaluate(text, known, everything, _ALIASES)
    return evaluate(text, {universe: everything, **known}, everything, _ALIASES)


def _terms(sets: Mapping[str, int], everything: int) -> Iterator[tuple[int, Term]]:
    """Each region once, those with fewest names first, and of those the ones without a complement."""
    seen, tried = {0, everything}, 0
    levels: list[dict[int, Term]] = []
    while tried < _MOST_TRIED and len(seen) <= everything and len(levels) < 3 * len(sets):
        level = (
            {}
            if levels
            else {region: Term(name) for name, region in reversed(list(sets.items())) if region not in seen}
        )
        level = dict(reversed(level.items()))
        for sign, (lefts, rights) in itertools.product(_OPERATIONS, zip(levels, reversed(levels), strict=True)):
            if (tried := tried + len(lefts) * len(rights)) > _MOST_TRIED:
                break
            for (left, first), (right, second) in itertools.product(lefts.items(), rights.items()):
                if (region := _OPERATIONS[sign](left, right)) not in seen:
                    term = Term(f"{first.operand(sign)}{sign}{second.operand(sign)}", sign)
                    if region not in level or term.text.count("′") < level[region].text.count("′"):
                        level[region] = term
        for region, term in list(level.items()):
            opposite, complement = everything ^ region, term.complement
            if opposite not in level or complement.text.count("′") <= level[opposite].text.count("′"):
                level[opposite] = complement
        level = {region: term for region, term in level.items() if region not in seen}
        seen.update(level)
        levels.append(level)
        yield from level.items()


def _union_of_meets(region: int, sets: Mapping[str, int], everything: int) -> str:
    """Each zone's own intersection, less every name that it can do without."""
    terms, left = [], region
    while left:
        zone = left & -left
        sides = dict((name, own) if own & zone else (f"{name}′", everything ^ own) for name, own in sets.items())

        def meet(parts: Mapping[str, int]) -> int:
            return list(itertools.accumulate(parts.values(), operator.and_, initial=everything))[-1]

        for name in sorted(sides, key=lambda name: not name.endswith("′")):
            fewer = {other: own for other, own in sides.items() if other != name}
            sides = sides if meet(fewer) & ~region else fewer
        terms.append(Term(_MEET.join(sides), _MEET * (len(sides) > 1)))
        left &= ~(meet(sides) | zone)
    return _UNION.join(term.operand(_UNION) for term in terms) if len(terms) > 1 else terms[0].text


def simplest(region: int, sets: Mapping[str, int], universe: str, everything: int) -> str:
    """With the fewest names. Zones that were not drawn make no difference, so it may hold of this diagram alone."""
    if region in (0, everything):
        return universe if region else "∅"
    found = next((term.text for own, term in _terms(sets, everything) if own == region), None)
    return found or _union_of_meets(region, sets, everything)
