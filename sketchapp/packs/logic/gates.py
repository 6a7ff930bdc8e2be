"""The standard gate symbols, and fitting them to ink."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from sketchapp.beautify.fitting import ink_cloud
from sketchapp.ink.geometry import Box, Points, resample
from sketchapp.ink.stroke import Stroke, box_around
from sketchapp.packs.logic.symbols import INVERTING
from sketchapp.render import curves

FACINGS = (1 + 0j, 1j, -1j, -1 + 0j)
# In shares of a gate's size, as misfits are: the cost of a contact in the wrong place, and of not facing right.
_OUT_OF_PLACE, _UNUSUAL = 0.04, 0.025
_AHEAD, _BESIDE = 0.2, 0.15  # shares of a gate's size that put a contact at its nose, or at its side
_BUBBLE_BY_BREADTH, _BUBBLE_BY_LENGTH, _LARGEST_BUBBLE = 0.2, 0.02, 0.28  # shares of a gate's sides
_SHIELD = 0.13  # of its length, between an exclusive gate's two backs
_OR_BACK = [1j, 0.24 + 0.72j, 0.24 + 0.28j, 0]  # a curve, in shares of the body's box
_OR_FRONT = [0, 0.5, 0.8 + 0.12j, 1 + 0.5j, 0.8 + 0.88j, 0.5 + 1j, 1j]
_LEAST_SHOULDER = 0.2  # of an AND gate's body is straight
_MODEL_STEP = 0.06  # of a gate's size


def symbol_curves(label: str, length: float, breadth: float) -> list[Points]:
    """The body, then any further lines, facing right and centred on 0."""
    bubble = (
        min(_BUBBLE_BY_BREADTH * breadth + _BUBBLE_BY_LENGTH * length, _LARGEST_BUBBLE * length)
        if label in INVERTING
        else 0.0
    )
    shield = _SHIELD * length if label in ("xor", "xnor") else 0.0
    body = Box(-length / 2 + shield, -breadth / 2, length / 2 - bubble, breadth / 2)
    back = body.places(_OR_BACK)
    if label == "not":
        outline = curves.polygon(body.places([0, 1 + 0.5j, 1j]))
    elif label in ("and", "nand"):
        shoulder = max(1 - 0.5 * breadth / body.width, _LEAST_SHOULDER)
        top, nose, bottom, upper, lower = body.places([shoulder, 1 + 0.5j, shoulder + 1j, 1, 1 + 1j]).tolist()
        outline = curves.joined(
            curves.quarter(top, upper, nose),
            curves.quarter(nose, lower, bottom),
            curves.polyline([*body.places([1j, 0]), top]),
        )
    else:
        outline = curves.joined(body.places(_OR_FRONT), back)
    shields = [back - shield] if shield else []
    bubbles = [curves.disc(length / 2 - bubble / 2, bubble / 2)] if bubble else []
    return [outline, *shields, *bubbles]


class Pose(NamedTuple):
    """Where a gate is, which way it points, and how large it is."""

    centre: complex
    facing: complex
    length: float
    breadth: float

    def local(self, points: Points) -> Points:
        """From the page to the gate, which faces right about 0."""
        return (points - self.centre) / self.facing

    def world(self, points: Points) -> Points:
        """The reverse of `local`."""
        return points * self.facing + self.centre

    def reach(self, place: complex) -> complex:
        """From -1 at the back to 1 at the nose, and likewise across."""
        local = (place - self.centre) / self.facing
        return complex(2 * local.real / (self.length + 1e-9), 2 * local.imag / (self.breadth + 1e-9))

    @classmethod
    def filling(cls, box: Box, facing: complex) -> "Pose":
        """The pose of a gate that fills this box."""
        return cls(box.centre, facing, *((box.width, box.height) if facing.real else (box.height, box.width)))


@cache
def _template(label: str) -> Points:
    return np.concatenate([resample(curves.flattened(curve), _MODEL_STEP) for curve in symbol_curves(label, 1, 1)])


@lru_cache(maxsize=1024)
def _misfits(label: str, ink: tuple[Stroke, ...]) -> dict[complex, float]:
    """How far the ink is from the standard symbol, facing each way."""
    cloud = box_around(ink).shares(ink_cloud([stroke.points for stroke in ink])[0]) - 0.5 - 0.5j
    gaps = {facing: np.abs((cloud / facing)[:, None] - _template(label)) for facing in FACINGS}
    return {facing: float(each.min(axis=0).mean() + each.min(axis=1).mean()) for facing, each in gaps.items()}


def misfit_of(label: str, ink: tuple[Stroke, ...], facing: complex) -> float:
    """How far the ink is from this gate, facing this way."""
    return _misfits(label, ink)[facing]


def pose_of(label: str, ink: tuple[Stroke, ...], contacts: Sequence[complex]) -> Pose:
    """Which way the gate points: by its shape, and by having one contact at its nose and the others at its back."""
    box = box_around(ink)
    centred = box.shares(np.array(contacts, complex)) - 0.5 - 0.5j

    def misfit(facing: complex) -> float:
        places = centred / facing
        ahead, beside = (places.real > _AHEAD).sum(), (np.abs(places.imag) > np.abs(places.real) + _BESIDE).sum()
        out_of_place = (abs(ahead - 1) + beside) * bool(contacts)
        return _misfits(label, ink)[facing] + _OUT_OF_PLACE * out_of_place + _UNUSUAL * (facing != 1)

    return Pose.filling(box, min(FACINGS, key=misfit))
