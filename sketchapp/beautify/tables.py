"""Finds a table's rules in its ink, and rules it straight and even."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sketchapp.ink.clusters import components
from sketchapp.ink.geometry import Box, Floats, Points, path_length, resample, simplify
from sketchapp.render import curves
from sketchapp.render.forms import RECTANGLE, Form

_CORNER = 3.0  # pixels by which a stroke must bend to have a corner
_SHORTEST_RUN = 9.0  # pixels
_ONE_RULE = 6.0  # pixels between runs that are the same rule, gone over again or carried on
_MEETS = 14.0  # pixels by which a rule may stop short of another, or run past it
_MEETS_SHARE = 0.3  # the same, of the narrowest cell
_SLASH = 0.35  # the least slope of a stroke that is no rule
_EVEN = 0.18  # of a cell: the furthest that a rule is moved to make the cells equal
_ALONG = 1.5  # how many times further a level run goes along than up or down
_STRAIGHT = 1.1  # the most that a straight stroke's length is of its span


class Rule(NamedTuple):
    """Told as if it were level. For an upright one, x and y are swapped."""

    level: float
    spans: list[tuple[float, float]]


def _swapped(points: Points) -> Points:
    return 1j * points.conj()


def _level_runs(paths: Sequence[Points], pixel: float) -> Iterator[Points]:
    """The stretches of the ink that go along rather than up or down, each from left to right."""
    for path in paths:
        corners = simplify(path, _CORNER * pixel)
        steps = np.diff(corners)
        along = np.abs(steps.real) > _ALONG * np.abs(steps.imag)
        edges = np.flatnonzero(np.diff(along, prepend=False, append=False))
        for start, end in edges.reshape(-1, 2):
            run = corners[start : end + 1]
            if np.ptp(run.real) > _SHORTEST_RUN * pixel:
                yield np.sort(resample(run, 1, 12, 12))


def _rules(paths: Sequence[Points], pixel: float) -> list[Rule]:
    runs = list(_level_runs(paths, pixel))

    def one_rule(first: Points, second: Points) -> bool:
        """Compared where they overlap, or at their nearest ends, since a hand-drawn rule drifts."""
        middle = (max(first[0].real, second[0].real) + min(first[-1].real, second[-1].real)) / 2
        here, there = (np.interp(middle, run.real, run.imag) for run in (first, second))
        return bool(abs(here - there) < _ONE_RULE * pixel)

    rules = []
    every = range(len(runs))
    for group in components(every, lambda at: [other for other in every if one_rule(runs[at], runs[other])]):
        own = sorted((runs[at] for at in group), key=lambda run: run[0].real)
        spans = [(own[0][0].real, own[0][-1].real)]
        for run in own[1:]:
            if run[0].real < spans[-1][1] + _MEETS * pixel:
                spans[-1] = (spans[-1][0], max(spans[-1][1], run[-1].real))
            else:
                spans.append((run[0].real, run[-1].real))
        level = np.average([run.imag.mean() for run in own], weights=[np.ptp(run.real) for run in own])
        rules.append(Rule(float(level), spans))
    return sorted(rules)


def _edges(rules: list[Rule], crossing: list[Rule], pixel: float) -> Floats:
    """Where the cells begin and end: at each rule, and at an open side where the crossing rules stop."""
    levels = [rule.level for rule in rules]
    if not crossing:
        return np.array(levels)
    first = float(np.median([rule.spans[0][0] for rule in crossing]))
    last = float(np.median([rule.spans[-1][1] for rule in crossing]))
    before = [first] * (not levels or first < levels[0] - _MEETS * pixel)
    after = [last] * (not levels or last > levels[-1] + _MEETS * pixel)
    return np.array(before + levels + after)


def _evened(edges: Floats) -> Floats:
    even = np.linspace(edges[0], edges[-1], len(edges))
    return even if np.abs(even - edges).max() < _EVEN * (even[1] - even[0]) else edges


def _ruled(
    rules: list[Rule], rows: tuple[Floats, Floats], columns: tuple[Floats, Floats], pixel: float
) -> list[Points]:
    """`rows` and `columns` each give the edges as drawn, and where those are to be."""
    reach = max(_MEETS * pixel, _MEETS_SHARE * float(np.diff(columns[0]).min()))

    def placed(x: float) -> float:
        nearest = np.abs(columns[0] - x).argmin()
        return float(columns[1][nearest]) if abs(columns[0][nearest] - x) < reach else x

    lines = [
        np.array([placed(start), placed(end)]) + 1j * np.interp(rule.level, *rows)
        for rule in rules
        for start, end in rule.spans
    ]
    return [line for line in lines if line[0] != line[1]]


def _is_slash(path: Points, pixel: float) -> bool:
    """A straight stroke across a cell, which marks it as empty or parts a heading in two."""
    span = path[-1] - path[0]
    across, down = abs(span.real), abs(span.imag)
    return min(across, down) > max(_MEETS * pixel, _SLASH * max(across, down)) and path_length(path) < _STRAIGHT * abs(
        span
    )


def _at_corners(ends: Points, columns: tuple[Floats, Floats], rows: tuple[Floats, Floats], pixel: float) -> Points:
    """The ends, carried with the rules, and on to any that they nearly meet."""

    def placed(drawn: Floats, edges: Floats, moved: Floats) -> Floats:
        nearest = edges[np.abs(drawn[:, None] - edges).argmin(axis=1)]
        return np.interp(np.where(np.abs(nearest - drawn) < _MEETS * pixel, nearest, drawn), edges, moved)

    return placed(ends.real, *columns) + 1j * placed(ends.imag, *rows)


def table(paths: Sequence[Points], pixel: float) -> Iterator[Form]:
    """Ruled evenly, and then with each rule where it was drawn."""
    slashes = [path[[0, -1]] for path in paths if _is_slash(path, pixel)]
    paths = [path for path in paths if not _is_slash(path, pixel)]
    level, upright = _rules(paths, pixel), _rules(list(map(_swapped, paths)), pixel)
    xs, ys = _edges(upright, level, pixel), _edges(level, upright, pixel)
    if min(len(xs), len(ys)) < 2 or min(np.diff(xs).min(), np.diff(ys).min()) <= 0:
        return
    box = Box(xs[0], ys[0], xs[-1], ys[-1])
    for new_xs, new_ys in ((_evened(xs), _evened(ys)), (xs, ys)):
        lines = _ruled(level, (ys, new_ys), (xs, new_xs), pixel)
        lines += map(_swapped, _ruled(upright, (xs, new_xs), (ys, new_ys), pixel))
        lines += [_at_corners(slash, (xs, new_xs), (ys, new_ys), pixel) for slash in slashes]
        columns = tuple(
            tuple(
                Box.around(box.shares(np.array([left + 1j * top, right + 1j * bottom])))
                for top, bottom in pairwise(new_ys)
            )
            for left, right in pairwise(new_xs)
        )
        drawing = tuple(curves.polyline(box.shares(line)) for line in lines)
        if drawing:
            yield Form("table", box, curves.polygon(RECTANGLE), drawing=drawing, text_share=0, cells=columns)


def is_regular(form: Form) -> bool:
    """Whether a table's cells are all of one size, and each of its rules goes right across it."""
    sizes = np.array([(cell.width, cell.height) for column in form.cells for cell in column])
    spans = [max(np.ptp(rule.real), np.ptp(rule.imag)) for rule in form.drawing or ()]
    return bool(np.allclose(sizes, sizes[0]) and np.allclose(spans, 1))
