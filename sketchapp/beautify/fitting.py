"""Fits the general figures to ink drawn in any number and order of strokes, and judges the fit."""

import cmath
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import shapely

from sketchapp.ink.geometry import Box, Points, as_line, as_xy, distances_to, from_xy, hull_of, resample
from sketchapp.render import curves
from sketchapp.render.forms import DIAMOND, RECTANGLE, Form

LEAST_ROUND = 0.5  # the `roundness` below which an outline has corners
_LEVEL = math.radians(13)  # a figure tilted by less than this was meant to be level
_CUTS = (0.08, 0.13, 0.19, 0.25, 0.33)  # of its length: how far in a hexagon's or a trapezium's short side starts
_STRAY = 0.16  # of the figure's size: how far ink and outline may part
_MOST_INK, _MOST_OUTLINE = 0.93, 0.9  # the shares of each that must keep within that
_SIDE_PARTS = 25  # a side with less than one part in this many of the ink is not moved to it
_FAR_BETTER, _FAR_BETTER_ELLIPSE = 0.6, 0.55  # of the level figure's misfit, for a turned one to be chosen
_CORNER_SNAP = 0.17  # of a triangle's box: a corner this near its edge or middle goes there
_SMALL_CIRCLE = 90.0  # pixels
_LONG = 1.4  # the ratio of an ellipse's axes, for it to have a direction
_FLAT = 1e-3  # of its diagonal: ink thinner than this has no area
# Ratios of sides that were meant to be equal. Small circles are drawn less well.
_SQUARISH, ROUNDISH, _SMALL_ROUNDISH = 1.08, 1.16, 1.4
_ROUNDINGS = (0.15, 0.28, 0.5)  # of a rounded rectangle's shorter side
_SHEARS = (0.3, 0.5, 0.8, 1.2, -0.3, -0.5, -0.8, -1.2)  # a parallelogram's overhang, in its heights
_DIAMOND_SCALES = (0.9, 1.15)  # of its ink's box: the least and the most
_SHARPENED = 1.05  # how much larger a triangle is than its ink, since hands round corners off


def ink_cloud(paths: Sequence[Points]) -> tuple[Points, Points]:
    """Evenly spaced points of the ink, and the step from each to the next."""
    step = Box.around(np.concatenate(paths)).diagonal / 50 + 1e-9
    even = [resample(path, step, most=400) for path in paths]
    return np.concatenate([(path[1:] + path[:-1]) / 2 for path in even]), np.concatenate(
        [np.diff(path) for path in even]
    )


def misfit(form: Form, points: Points) -> float:
    """The root mean square distance from the points to the form."""
    return float(np.sqrt((np.min([distances_to(path, points) for path in form.paths], axis=0) ** 2).mean()))


def roundness(paths: Sequence[Points]) -> float:
    """How far the ink keeps out of the corners of its tightest frame: 0 for a rectangle, and 1 for an ellipse."""
    hull = hull_of(*paths)
    if not hull.area:
        return 1.0
    corners = shapely.get_coordinates(shapely.oriented_envelope(hull))[:4]
    width, height = np.abs(np.diff(from_xy(corners)))[:2]
    of_ellipse = distances_to(Form("ellipse", Box(0, 0, width, height)).outline, np.array([0j]))[0]
    return float(np.median(shapely.distance(hull, shapely.points(corners))) / (of_ellipse + 1e-9))


def strays(outline: Points, paths: Sequence[Points], others: Sequence[Points] = (), tolerance: float = _STRAY) -> bool:
    """Whether ink lies far from the outline, or outline far from ink. `others` may supply a shared side."""
    box = Box.around(outline)
    limit = tolerance * math.sqrt(max(box.width, box.height) * max(min(box.width, box.height), box.diagonal / 8))
    if not limit or np.quantile(distances_to(outline, ink_cloud(paths)[0]), _MOST_INK) > limit:
        return True
    ink = shapely.MultiLineString([as_line(path) for path in (*paths, *others)])
    bare = shapely.distance(ink, shapely.points(as_xy(resample(outline, 1, least=40, most=40))))
    return bool(np.quantile(bare, _MOST_OUTLINE) > limit)


def _sides(points: Points) -> Box:
    """The box whose each side runs through the middle of the ink nearest it."""
    sides = np.array(Box.around(points))
    coordinates = np.stack([points.real, points.imag] * 2)
    for _ in range(3):
        nearest = np.abs(coordinates - sides[:, None]).argmin(axis=0)
        for side in range(4):
            if (nearest == side).sum() > len(points) / _SIDE_PARTS:
                sides[side] = np.median(coordinates[side, nearest == side])
    return Box(*sides.tolist())


def squared(box: Box, within: float) -> Box:
    """The box made square, if the ratio of its sides is within this."""
    side = (box.width + box.height) / 2
    return Box.at(box.centre, side, side) if max(box.width, box.height) < within * min(box.width, box.height) else box


def _rectangle(points: Points, steps: Points, level_within: float = _LEVEL) -> Form:
    angle = cmath.phase(complex((steps**4 / (np.abs(steps) ** 3 + 1e-18)).sum())) / 4
    turn = cmath.rect(1, angle if abs(angle) > level_within else 0)
    box = squared(_sides(points / turn), _SQUARISH)
    return Form("rectangle", Box.at(box.centre * turn, box.width, box.height), curves.polygon(RECTANGLE), turn=turn)


def _rounded_rectangle(points: Points, steps: Points) -> Form:
    plain = _rectangle(points, steps)
    options = (replace(plain, figure="rounded-rectangle", pattern=None, rounding=share) for share in _ROUNDINGS)
    return min(options, key=lambda form: misfit(form, points))


def _symmetric(figure: str, patterns: Sequence[Points], points: Points, steps: Points) -> Form:
    """The best of these polygons, lying or standing, and turned only if that fits far better."""

    def best(turn: complex) -> Form:
        box = Box.around(points / turn)
        box = Box.at(box.centre * turn, box.width, box.height)
        options = (
            Form(figure, box, curves.polygon(corners), turn=turn)
            for pattern in patterns
            for corners in (pattern, 1j * pattern.conj())
        )
        return min(options, key=lambda form: misfit(form, points))

    ring = from_xy(shapely.get_coordinates(hull_of(points).simplify(Box.around(points).diagonal / 30)))
    longest = max(np.diff(ring).tolist(), key=abs)
    angle, level = math.remainder(cmath.phase(longest), math.pi / 2), best(1 + 0j)
    turned = best(cmath.rect(1, angle))
    return turned if abs(angle) > _LEVEL / 2 and misfit(turned, points) < _FAR_BETTER * misfit(level, points) else level


def _hexagon(points: Points, steps: Points) -> Form:
    patterns = [np.array([cut, 1 - cut, 1 + 0.5j, 1 - cut + 1j, cut + 1j, 0.5j]) for cut in _CUTS]
    return _symmetric("hexagon", patterns, points, steps)


def _trapezium(points: Points, steps: Points) -> Form:
    patterns = [np.array([cut, 1 - cut, 1 + 1j, 1j]) for cut in _CUTS]
    return _symmetric("trapezium", patterns + [pattern.conj() + 1j for pattern in patterns], points, steps)


def _parallelogram(points: Points, steps: Points) -> Form:
    middle = points.imag.mean()

    def leaning(shear: float) -> Form:
        box = _sides(points + shear * (points.imag - middle))
        overhang = abs(shear) * box.height
        whole = Box.at(box.centre - shear * (box.centre.imag - middle), box.width + overhang, box.height)
        lean = overhang / (whole.width + 1e-9)
        corners = (lean, 1, 1 - lean + 1j, 1j) if shear > 0 else (0, 1 - lean, 1 + 1j, lean + 1j)
        return Form("parallelogram", whole, curves.polygon(corners))

    return min(map(leaning, _SHEARS), key=lambda form: misfit(form, points))


def _diamond(points: Points, steps: Points) -> Form:
    box = Box.around(points)
    shares = box.shares(points) - 0.5 - 0.5j
    fullness = float(np.median(2 * (np.abs(shares.real) + np.abs(shares.imag))))
    scale = float(np.clip(fullness, *_DIAMOND_SCALES))
    return Form("diamond", Box.at(box.centre, box.width * scale, box.height * scale), curves.polygon(DIAMOND))


def _hull(points: Points, count: int) -> Points:
    return resample(from_xy(shapely.get_coordinates(hull_of(points))), 1, least=count + 1, most=count + 1)[:-1]


def _triangle(points: Points, steps: Points) -> Form:
    trios = _hull(points, 36)[np.array(list(combinations(range(36), 3)))]
    corners = trios[np.abs(((trios[:, 1] - trios[:, 0]) * (trios[:, 2] - trios[:, 0]).conj()).imag).argmax()]
    corners = corners.mean() + _SHARPENED * (corners - corners.mean())
    box = Box.around(corners)
    shares = box.shares(corners)
    across, down = (
        np.where(np.abs(part - np.rint(2 * part) / 2) < _CORNER_SNAP, np.rint(2 * part) / 2, part)
        for part in (shares.real, shares.imag)
    )
    return Form("triangle", box, curves.polygon(across + 1j * down))


def _ellipse(points: Points, steps: Points) -> Form:
    ring = _hull(points, 48)
    centre = Box.around(ring).centre
    angle = cmath.phase(complex(((ring - centre) ** 2).sum())) / 2
    options = []
    roundish = ROUNDISH if Box.around(ring).diagonal > _SMALL_CIRCLE else _SMALL_ROUNDISH
    for turn in (1 + 0j, cmath.rect(1, angle)):
        box = Box.around(ring / turn)
        scale = float(np.median(2 * np.abs(box.shares(points / turn) - 0.5 - 0.5j)))
        box = squared(Box.at(box.centre * turn, box.width * scale, box.height * scale), roundish)
        options.append(Form("ellipse", box, turn=turn if box.width != box.height else 1))
    level, turned = options
    is_tilted = abs(math.remainder(angle, math.pi / 2)) > _LEVEL
    is_long = max(turned.box.width, turned.box.height) > _LONG * min(turned.box.width, turned.box.height)
    fits_better = is_tilted and is_long and misfit(turned, points) < _FAR_BETTER_ELLIPSE * misfit(level, points)
    return turned if fits_better else level


FITTERS: dict[str, Callable[[Points, Points], Form]] = {
    "rectangle": _rectangle, "rounded-rectangle": _rounded_rectangle, "ellipse": _ellipse,
    "triangle": _triangle, "diamond": _diamond, "parallelogram": _parallelogram, "hexagon": _hexagon,
    "trapezium": _trapezium,
}  # fmt: skip


def forms_of(figure: str, paths: Sequence[Points]) -> Iterator[Form]:
    """The figure fitted to the ink: at its tidiest, then in ways that keep closer to how it was drawn."""
    points, steps = ink_cloud(paths)
    options = [tidiest := FITTERS[figure](points, steps)]
    if tidiest.turn == 1:
        options += [replace(tidiest, box=_sides(points))] * (figure in ("rectangle", "rounded-rectangle"))
        options.append(replace(tidiest, box=Box.around(np.concatenate(paths))))
    if figure == "rectangle":
        options.append(_rectangle(points, steps, _LEVEL / 4))
    elif figure == "ellipse":
        options.append(_ellipse_along_ink(points))
    return (form for form in options if min(form.box.width, form.box.height) > 0)


def _ellipse_along_ink(points: Points) -> Form:
    ring = _hull(points, 48)
    turn = cmath.rect(1, cmath.phase(complex(((ring - ring.mean()) ** 2).sum())) / 2)
    box = Box.around(ring / turn)
    return Form("ellipse", Box.at(box.centre * turn, box.width, box.height), turn=turn)


def is_flat(paths: Sequence[Points]) -> bool:
    """Whether the ink has no area."""
    box = Box.around(np.concatenate(paths))
    return min(box.width, box.height) <= _FLAT * box.diagonal


def fit(figures: Sequence[str], paths: Sequence[Points]) -> Form | None:
    """The best of these figures for the ink; None if the ink has no area."""
    known = [name for name in figures if name in FITTERS]
    if is_flat(paths) or not known:
        return None
    points, steps = ink_cloud(paths)
    forms = [form for name in known if min((form := FITTERS[name](points, steps)).box.width, form.box.height) > 0]
    return forms[0] if len(forms) == 1 else min(forms, key=lambda form: misfit(form, points), default=None)
