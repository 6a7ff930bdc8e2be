"""Fits the figures that are drawn in parts: double ellipses, cylinders, clouds and actors."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from sketchapp.beautify import fitting
from sketchapp.ink.geometry import Box, Points, distances_to, path_length, resample
from sketchapp.render import curves
from sketchapp.render.forms import RECTANGLE, Form

_UNIT = Box(0, 0, 1, 1)
_LID_DEPTHS = (0.1, 0.15, 0.2, 0.27, 0.35, 0.45)  # of a cylinder's height
_BUMP = 0.55  # of its chord: how far the controls of a cloud's bump stand out
_SHORTEST_BAND, _LONGEST_BAND = 0.7, 1.5  # of a cylinder's width
_SMALLEST_HEAD, _LARGEST_HEAD = 0.08, 0.55  # of an actor's height
_HIPS, _SHOULDER_DROPS, _HAND_DROOPS = (0.62, 0.7, 0.8), (0.05, 0.12, 0.2), (0, 0.15, -0.1)  # its poses, likewise
_FEET = (0.1 + 1j, 0.9 + 1j)  # in its box
_LARGEST_INNER_RING = 0.88  # of the outer
_OFF_LID, _LOWEST_BAND = 0.1, 0.95  # of a cylinder's height: ink further from a lid is not the lid's; where bands end
_BELOW_LID, _BAND_SAG = 1.1, 0.8  # of its lid's depth: where bands begin; from a band's top to most of its ink
_RISE, _CLOUD_TEXT = 0.16, 0.75  # of a cloud's size: the height of its bumps, and the room for its label
_CUSP_INSET = 0.8  # of that height, from its box to where bumps meet
_BEZIER_RISE = 0.75  # of the way to its controls
_BUMPS = (6, 14)  # the fewest and the most


def double_ellipse(paths: Sequence[Points]) -> Iterator[Form]:
    """Two rings with one centre, as far apart as they were drawn."""
    points = fitting.ink_cloud(paths)[0]
    box = Box.around(points)
    radii = 2 * np.abs(box.shares(points) - 0.5 - 0.5j)
    inner = min(float(np.quantile(radii, 0.25)), _LARGEST_INNER_RING)
    ring = curves.ellipse(_UNIT.grown((inner - 1) / 2))
    yield Form(
        "double-ellipse",
        fitting.squared(box, fitting.ROUNDISH),
        drawing=(curves.ellipse(_UNIT), ring),
        text_share=inner,
    )


def _lower_half(top: float, depth: float) -> Points:
    """Of an ellipse as wide as the unit box, from left to right."""
    middle, foot = 1j * (top + depth / 2), 1j * (top + depth)
    return curves.joined(curves.quarter(middle, foot, 0.5 + foot), curves.quarter(0.5 + foot, 1 + foot, 1 + middle))


def cylinder(paths: Sequence[Points]) -> Iterator[Form]:
    """With the depth of lid that fits best, and a band for each stroke across its body."""
    box, points = Box.around(np.concatenate(paths)), fitting.ink_cloud(paths)[0]

    def with_lid(depth: float) -> Form:
        base, front = _lower_half(1 - depth, depth), _lower_half(0, depth)
        back = front.conj()[::-1] + 1j * depth
        outline = curves.joined(base, back, base[:1])
        return Form("cylinder", box, outline, drawing=(outline, front), text_box=Box(0, depth, 1, 1 - depth / 3))

    def gaps(form: Form) -> np.ndarray:
        return np.min([distances_to(curves.flattened(curve), points) for curve in form.curves], axis=0)

    depth = min(
        _LID_DEPTHS, key=lambda depth: float((gaps(with_lid(depth)).clip(max=_OFF_LID * box.height) ** 2).sum())
    )
    form = with_lid(depth)
    # A stroke across the body is a band.
    levels = (float(np.median(box.shares(resample(path, 1, 20, 20)).imag)) for path in paths if _is_band(path, box))
    below_lid, above_base = _BELOW_LID * depth, _LOWEST_BAND - depth / 2
    bands = [_lower_half(level - _BAND_SAG * depth, depth) for level in levels if below_lid < level < above_base]
    yield replace(form, drawing=(*(form.drawing or ()), *bands))


def _is_band(path: Points, box: Box) -> bool:
    return abs((path[-1] - path[0]).real) > _SHORTEST_BAND * box.width and path_length(path) < _LONGEST_BAND * box.width


def cloud(paths: Sequence[Points]) -> Iterator[Form]:
    """A ring of equal bumps that fills the ink's box."""
    box = Box.around(np.concatenate(paths))
    rise = _RISE * min(box.width, box.height)
    ring = curves.flattened(curves.ellipse(box.grown(-_CUSP_INSET * rise)))
    count = int(np.clip(round(path_length(ring) * _BUMP * _BEZIER_RISE / rise), *_BUMPS))
    cusps = resample(ring, 1, least=count + 1, most=count + 1)
    outward = -1j * _BUMP * np.diff(cusps)
    bumps = np.stack([cusps[:-1] + outward, cusps[1:] + outward, cusps[1:]], axis=1)
    yield Form("cloud", box, box.shares(np.append(cusps[0], bumps)), text_share=_CLOUD_TEXT)


def actor(paths: Sequence[Points]) -> Iterator[Form]:
    """A stick figure with the drawn head, round or square, and the drawn height of shoulders and hips."""
    box = Box.around(np.concatenate(paths))
    head_ink = min(paths, key=lambda path: path.imag.mean())
    radius = Box.around(head_ink).diagonal / (2 * math.sqrt(2))
    neck = 2 * radius / box.height
    if not _SMALLEST_HEAD < neck < _LARGEST_HEAD:
        return
    place = Box.at(complex(box.centre.real, box.top + radius), 2 * radius, 2 * radius)
    is_machine = fitting.roundness([head_ink]) < fitting.LEAST_ROUND
    head = box.shares(curves.polygon(place.places(RECTANGLE)) if is_machine else curves.ellipse(place))
    points = fitting.ink_cloud([path for path in paths if path is not head_ink] or paths)[0]

    def limbs(hip: float, shoulder: float, hands: float) -> list[Points]:
        arms, legs = [1j * hands, 0.5 + 1j * shoulder, 1 + 1j * hands], [_FEET[0], 0.5 + 1j * hip, _FEET[1]]
        return [np.array(limb) for limb in ([0.5 + 1j * neck, 0.5 + 1j * hip], arms, legs)]

    poses = [
        limbs(hip, neck + drop, neck + drop + droop)
        for hip, drop, droop in itertools.product(_HIPS, _SHOULDER_DROPS, _HAND_DROOPS)
    ]
    pose = min(poses, key=lambda pose: np.min([distances_to(box.places(limb), points) for limb in pose], axis=0).sum())
    yield Form("actor", box, curves.polygon(RECTANGLE), drawing=(head, *map(curves.polyline, pose)), text_share=0)
