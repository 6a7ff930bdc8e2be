"""Lays out a line that has maths in it, as runs of ordinary type and a few thin lines.

Lengths are in units of the line's type size, with y down from its baseline. Setting formulas here rather than with
matplotlib's mathtext keeps them in the page's own typeface, as real text in SVG and PDF, and off a slow parser that
two threads cannot share.
"""

import itertools
import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from sketchapp import notation
from sketchapp.ink.geometry import Points
from sketchapp.notation import BAR, FRACTION, OPERATORS, SAME_BAR, SUB, SUP, Part

RULE_WIDTH = 0.055
_CAPITAL, _SMALL, _DESCENDER = 0.73, 0.55, 0.21  # heights of the typeface's letters
_AXIS = 0.31  # the height of a minus sign, and so of a fraction's bar
_SCRIPT, _STACKED, _LARGE = 0.7, 0.88, 1.45  # sizes of scripts, of a fraction's rows, and of a sum's sign
_RAISED, _LOWERED = 0.38, 0.2  # a script's baseline, at the least
_CLEARANCE = 0.13  # between a rule or a limit and what it stands over
_MARK_CLEARANCE = 0.7 * _CLEARANCE  # and between a hat and its letter
_LOWERED_UNDER_SUP = _LOWERED + 0.08
_SUP_DROP, _SUB_RISE = 0.4, 0.05  # a script's baseline, from the top or the bottom of a tall base
_SUP_LOWEST, _SUB_HIGHEST = 0.25, 0.4  # above the baseline: how far a superscript may hang, and a subscript reach
_SCRIPT_GAP = 0.02
_LEAST_STRETCH = 1.3  # below which brackets keep their size
_SIDE = 0.08  # beside a fraction or a root
_OPERATOR_SPACE = 0.22
_TAKE_LIMITS = {"Σ": "∑", "Π": "∏", "∪": "∪", "∩": "∩"}
_OPENING, _CLOSING = "([{⌊⌈⟨", ")]}⌋⌉⟩"
# Marks as lines, centred and standing on 0.
_MARK_LINES = {
    notation.HAT: [[-0.17, -0.15j, 0.17]],
    notation.TILDE: [list(np.linspace(-0.2, 0.2, 9) - 0.05j - 0.05j * np.sin(np.linspace(0, 2 * np.pi, 9)))],
    notation.VECTOR: [[-0.24 - 0.08j, 0.24 - 0.08j], [0.13 - 0.17j, 0.25 - 0.08j, 0.13 + 0.01j]],
    notation.DOT: [list(0.025 * np.exp(1j * np.linspace(0, 2 * np.pi, 6)) - 0.05j)],
}


class Run(NamedTuple):
    """Plain type, with the left end of its baseline."""

    text: str
    origin: complex
    size: float


class Setting(NamedTuple):
    """Part of a line as it has been laid out: its extent, its type and its rules."""

    width: float = 0.0
    ascent: float = 0.0
    descent: float = 0.0
    runs: tuple[Run, ...] = ()
    lines: tuple[Points, ...] = ()

    def placed(self, origin: complex, scale: float = 1) -> "Setting":
        """`width` becomes where its right end is."""
        return Setting(
            origin.real + scale * self.width,
            scale * self.ascent - origin.imag,
            scale * self.descent + origin.imag,
            tuple(Run(run.text, origin + scale * run.origin, scale * run.size) for run in self.runs),
            tuple(origin + scale * line for line in self.lines),
        )


def _together(*parts: Setting) -> Setting:
    widths, ascents, descents, runs, lines = zip(Setting(), *parts, strict=True)
    return Setting(
        max(widths), max(ascents), max(descents), tuple(itertools.chain(*runs)), tuple(itertools.chain(*lines))
    )


def _in_a_row(parts: Sequence[Setting]) -> Setting:
    lefts = itertools.accumulate((part.width for part in parts), initial=0.0)
    return _together(*(part.placed(left) for part, left in zip(parts, lefts, strict=False)))


def _line(*points: complex) -> Setting:
    path = np.array(points, complex)
    return Setting(path.real.max(), RULE_WIDTH - path.imag.min(), path.imag.max(), lines=(path,))


def _is_script(each: str | Part) -> bool:
    return isinstance(each, Part) and each.opener in (SUB, SUP)


class Typesetter:
    """Lays lines out for one typeface."""

    def __init__(self, measure: Callable[[str], float]) -> None:
        """`measure` gives the width of plain text at size 1."""
        self._measure = measure

    def line(self, text: str) -> Setting:
        """Text with any LaTeX between dollars, at size 1."""
        return _in_a_row(
            [
                self._row(notation.parse(notation.spelling_of(f"${piece}$")), spaced=True)
                if is_latex
                else self._type(piece)
                for piece, is_latex in notation.spans(text)
            ]
        )

    def _type(self, text: str) -> Setting:
        ascent = _SMALL if re.fullmatch("[acegmnopqrsuvwxyzαγεημπρστυω.,:=+−·× ]*", text) else _CAPITAL
        descent = _DESCENDER if re.search(r"[gjpqyQβγημρφχψ,;()\[\]{}|/∫∑∏]", text) else 0.0
        return Setting(self._measure(text), ascent, descent, (Run(text, 0j, 1),))

    def _row(self, row: list[str | Part], spaced: bool) -> Setting:
        """With `spaced`, operators get room on both sides, as they do everywhere but in scripts."""
        bases: list[tuple[list[str | Part], list[Part]]] = []  # what stands on the line, and its scripts
        for at, each in enumerate(row):
            if isinstance(each, Part) and _is_script(each):
                bases = bases or [([], [])]
                bases[-1][1].append(each)
            elif bases and not bases[-1][1] and _joins(bases[-1][0], each, row[at + 1 : at + 2]):
                bases[-1][0].append(each)
            else:
                bases.append(([each], []))
        parts = [self._scripted(base, scripts, spaced) for base, scripts in bases]
        self._stretch_brackets(bases, parts)
        signs = [notation.spelt(base) for base, _ in bases]
        for at, (sign, (_, scripts)) in enumerate(zip(signs, bases, strict=True)):
            before, after = "".join(signs[:at]).rstrip()[-1:], "".join(signs[at + 1 :]).lstrip()[:1]
            is_prefix = sign in "+-±" and (not before or before in OPERATORS or before in _OPENING + ",")
            if sign == " " and (before in OPERATORS or after in OPERATORS):
                parts[at] = Setting()
            elif spaced and sign in OPERATORS and not scripts and not is_prefix:
                left, right = (Setting(_OPERATOR_SPACE if side else 0.0) for side in (before, after))
                parts[at] = _in_a_row([left, parts[at], right])
        return _in_a_row(parts)

    def _stretch_brackets(self, bases: list[tuple[list[str | Part], list[Part]]], parts: list[Setting]) -> None:
        """Brackets round a fraction grow to hold it."""
        opened: list[int] = []
        for at, (base, _) in enumerate(bases):
            if len(base) == 1 and base[0] in tuple(_OPENING):
                opened.append(at)
            elif len(base) == 1 and base[0] in tuple(_CLOSING) and opened:
                first = opened.pop()
                inside = _together(*parts[first + 1 : at])
                scale = 2 * min(inside.ascent - _AXIS, inside.descent + _AXIS)
                for end in (first, at) if scale > _LEAST_STRETCH else ():
                    grown = self._type(str(bases[end][0][0])).placed(1j * _AXIS * (scale - 1), scale)
                    parts[end] = self._with_scripts(grown, bases[end][1])

    def _scripted(self, base: list[str | Part], scripts: list[Part], spaced: bool) -> Setting:
        sign = notation.spelt(base)
        if scripts and (sign in _TAKE_LIMITS or sign == "lim"):
            large = self._type(sign) if sign == "lim" else self._enlarged(_TAKE_LIMITS[sign])
            return self._with_limits(large, scripts)
        return self._with_scripts(self._enlarged(sign) if sign in ("∫", "∮") else self._base(base, spaced), scripts)

    def _enlarged(self, sign: str) -> Setting:
        return self._type(sign).placed(1j * _AXIS * (_LARGE - 1), _LARGE)

    def _base(self, base: list[str | Part], spaced: bool) -> Setting:
        first = base[0] if base else ""
        if isinstance(first, Part):
            rows = [self._row(row, spaced) for row in first.rows]
            return _fraction(*rows) if first.opener == FRACTION else _root(rows[-1], *rows[:-1])
        if first[-1:] in (BAR, SAME_BAR):
            under = self._row([str(sign)[:-1] for sign in base], spaced)
            level = -1j * (under.ascent + _CLEARANCE)
            return _together(under, _line(level + _SIDE, level + under.width - _SIDE))
        if len(base) == 1 and first[-1:] in _MARK_LINES:
            under = self._type(first[:-1])
            place = under.width / 2 - 1j * (under.ascent + _MARK_CLEARANCE)
            return _together(under, *(_line(*(place + np.array(line))) for line in _MARK_LINES[first[-1]]))
        text = unicodedata.normalize("NFC", notation.spelt(base))
        room = _SIDE if text in notation.FUNCTIONS else 0.0
        return _in_a_row([Setting(room), self._type(text.replace("-", "−")), Setting(room)])

    def _with_scripts(self, base: Setting, scripts: list[Part]) -> Setting:
        placed, left = [base], base.width
        for at, script in enumerate(scripts):
            if any(earlier.opener == script.opener for earlier in scripts[:at]):
                left = _together(*placed).width
            row = self._row(script.rows[0], spaced=False)
            if script.opener == SUP:
                level = -max(_RAISED, base.ascent - _SUP_DROP, _SCRIPT * row.descent + _SUP_LOWEST)
            else:
                least = _LOWERED_UNDER_SUP if len(scripts) > 1 else _LOWERED
                level = max(least, base.descent - _SUB_RISE, _SCRIPT * row.ascent - _SUB_HIGHEST)
            placed.append(row.placed(complex(left + _SCRIPT_GAP, level), _SCRIPT))
        return _together(*placed)

    def _with_limits(self, sign: Setting, scripts: list[Part]) -> Setting:
        rows = [self._row(script.rows[0], spaced=False).placed(0j, _SCRIPT) for script in scripts]
        width = max(part.width for part in (sign, *rows))
        whole = sign.placed((width - sign.width) / 2)
        for script, row in zip(scripts, rows, strict=True):
            below = whole.descent + _CLEARANCE + row.ascent
            level = below if script.opener == SUB else -whole.ascent - _CLEARANCE - row.descent
            whole = _together(whole, row.placed(complex((width - row.width) / 2, level)))
        return whole._replace(width=width + _SIDE).placed(_SIDE)


def _joins(base: list[str | Part], each: str | Part, following: list[str | Part]) -> bool:
    """Whether this goes in one run with what is before it: under one bar, or in one number or name."""
    if isinstance(each, Part) or not base or isinstance(base[-1], Part):
        return False
    if each.endswith(SAME_BAR):
        return base[-1][-1] in (BAR, SAME_BAR)
    if notation.spelt(base) in notation.FUNCTIONS and each != "h":
        return False
    is_large = each in _TAKE_LIMITS and any(map(_is_script, following))
    return unicodedata.normalize("NFC", notation.spelt([*base, each])).isalnum() and not is_large and len(each) == 1


def _fraction(above: Setting, below: Setting = Setting()) -> Setting:  # noqa: B008 - it is immutable
    above, below = (row.placed(0j, _STACKED) for row in (above, below))
    width = max(above.width, below.width) + 4 * _SIDE
    whole = _together(
        above.placed(complex((width - above.width) / 2, -_AXIS - _CLEARANCE - above.descent)),
        _line(complex(_SIDE, -_AXIS), complex(width - _SIDE, -_AXIS)),
        below.placed(complex((width - below.width) / 2, _CLEARANCE - _AXIS + max(below.ascent, _STACKED * _CAPITAL))),
    )
    return whole._replace(width=width)


def _root(under: Setting, index: Setting = Setting()) -> Setting:  # noqa: B008
    index = index.placed(0j, _SCRIPT**2)
    left, roof, foot = (
        max(index.width - 0.25, 0) + _SIDE,
        -max(under.ascent, _CAPITAL) - _CLEARANCE,
        under.descent + 0.05,
    )
    hook = foot + 0.42 * (roof - foot)
    under = under.placed(left + 0.58)
    sign = _line(
        complex(left, hook + 0.05), complex(left + 0.1, hook), complex(left + 0.27, foot), complex(left + 0.52, roof),
        complex(under.width + _SIDE, roof),
    )  # fmt: skip
    whole = _together(index.placed(complex(_SIDE, hook - _CLEARANCE)), sign, under)
    return whole._replace(width=whole.width + _SIDE)
