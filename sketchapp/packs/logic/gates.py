"""The standard gate symbols, and fitting them to ink."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from sketchapp.beautify.fitting import ink_cloud
from sketchapp.ink.geometry import Box, Points, resample
from sketchapp.render import curves

GATES = ("and", "or", "not", "nand", "nor", "xor", "xnor")
INVERTING = ("not", "nand", "nor", "xnor")
FACINGS = (1 + 0j, 1j, -1j, -1 + 0j)


def symbol_curves(label: str, length: float, breadth: float) -> list[Points]:
    """The body, then any further lines, facing right and centred on 0."""
    bubble = min(0.2 * breadth + 0.02 * length, 0.28 * length) if label in INVERTING else 0.0
    shield = 0.13 * length if label in ("xor", "xnor") else 0.0
    body = Box(-length / 2 + shield, -breadth / 2, length / 2 - bubble, breadth / 2)
    back = body.places([1j, 0.24 + 0.72j, 0.24 + 0.28j, 0])
    if label == "not":
        outline = curves.polygon(body.places([0, 1 + 0.5j, 1j]))
    elif label in ("and", "nand"):
        shoulder = max(1 - 0.5 * breadth / body.width, 0.2)
        top, nose, bottom, upper, lower = body.places([shoulder, 1 + 0.5j, shoulder + 1j, 1, 1 + 1j]).tolist()
        outline = curves.joined(
            curves.quarter(top, upper, nose),
            curves.quarter(nose, lower, bottom),
            curves.polyline([*body.places([1j, 0]), top]),
        )
    else:
        outline = curves.joined(body.places([0, 0.5, 0.8 + 0.12j, 1 + 0.5j, 0.8 + 0.88j, 0.5 + 1j, 1j]), back)
    return (
        [outline] + [back - shield] * bool(shield) + [curves.disc(length / 2 - bubble / 2, bubble / 2)] * bool(bubble)
    )


class Pose(NamedTuple):
    centre: complex
    facing: complex
    length: float
    breadth: float

    def local(self, points: Points) -> Points:
        return (points - self.centre) / self.facing

    def world(self, points: Points) -> Points:
        return points * self.facing + self.centre

    @classmethod
    def filling(cls, box: Box, facing: complex) -> "Pose":
        return cls(box.centre, facing, *((box.width, box.height) if facing.real else (box.height, box.width)))


@cache
def _template(label: str) -> Points:
    return np.concatenate([resample(curves.flattened(curve), 0.06) for curve in symbol_curves(label, 1, 1)])


def facing_of(label: str, paths: Sequence[Points], contacts: Sequence[Points]) -> complex:
    """Which way the gate points: by its shape, and by having one net at its nose and the others at its back."""
    box, cloud = Box.around(np.concatenate(paths)), ink_cloud(paths)[0]

    def misfit(facing: complex) -> float:
        gaps = np.abs(((box.shares(cloud) - 0.5 - 0.5j) / facing)[:, None] - _template(label))
        places = [(box.shares(points) - 0.5 - 0.5j) / facing for points in contacts]
        ahead = sum(bool((own.real > 0.2).any()) for own in places)
        beside = sum(bool((np.abs(own.imag) > np.abs(own.real) + 0.15).all()) for own in places)
        return (
            float(gaps.min(axis=0).mean() + gaps.min(axis=1).mean())
            + 0.04 * (abs(ahead - 1) + beside) * bool(contacts)
            + 0.025 * (facing != 1)
        )

    return min(FACINGS, key=misfit)
