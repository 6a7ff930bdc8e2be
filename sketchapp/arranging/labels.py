"""Finds each label a place beside its link that is on no line, node or other label."""

from collections.abc import Iterable, Sequence

import numpy as np
import shapely

from sketchapp.ink.geometry import Box, Floats, Points, as_line, as_xy, nearest_on, path_length, points_at, unit

# In pixels:
CLEAR = 3.0  # the least room round a label
_BESIDE = 7.0  # from its link
_STEP = 6.0  # between the places that are tried along a link
_FROM_END = 16.0  # where a label that belongs at an end begins, clear of the head
_FURTHER = (0.0, 8.0, 20.0, 40.0, 70.0, 110.0, 170.0, 260.0, 400.0)  # tried in turn when nothing nearer is free
_MOST_STEPS = 120
_LEFT_OR_BELOW = 6.0  # what the less usual side costs, as a distance along the link
_INSIDE_BOW = 30.0  # the same for the inner side of a bend, which may lie towards another link
_ROOMY, _CRAMPED = 14.0, 12.0  # a label with less room than the first pays the second for each pixel that it lacks
_ON_UPRIGHT_SLOPE = 0.5


class LabelPlacer:
    """Places labels one at a time, each clear of those before it."""

    def __init__(self, obstacles: Iterable[shapely.Geometry], pixel: float) -> None:
        """`obstacles` are all the lines and areas, the links' own among them. Labels are added as they are placed."""
        self._obstacles, self._pixel = list(obstacles), pixel
        self.strays = 0  # labels for which there was no room right beside their links

    def add(self, box: Box) -> None:
        """Keeps later labels off this box."""
        self._obstacles.append(shapely.box(*box))

    def is_free(self, box: Box) -> bool:
        """Whether the box is clear of every obstacle and of the labels so far."""
        return not shapely.dwithin(shapely.box(*box), self._obstacles, CLEAR * self._pixel / 2).any()

    def place(self, size: complex, path: Points, along: float, avoid: Sequence[shapely.Geometry] = ()) -> Box:
        """The free place nearest to this share of the way along the path. `avoid` has obstacles to it alone."""
        pixel, length = self._pixel, path_length(path) + 1e-9
        shares = np.linspace(0, 1, 2 * min(int(length / _STEP / pixel / 2) + 1, _MOST_STEPS // 2) + 1)
        nudge = pixel / length
        ways = unit(points_at(path, shares + nudge) - points_at(path, shares - nudge))
        lengthwise = (np.abs(ways.real) * size.real + np.abs(ways.imag) * size.imag) / 2
        from_end = np.minimum(_FROM_END * pixel + lengthwise, length / 2)
        detours = np.abs(shares * length - np.clip(along * length, from_end, length - from_end)) / pixel
        normals, feet = np.concatenate([1j * ways, -1j * ways]), np.tile(points_at(path, shares), 2)
        reach = (np.abs(normals.real) * size.real + np.abs(normals.imag) * size.imag) / 2 + _BESIDE * pixel
        is_unusual = np.where(np.abs(normals.real) > _ON_UPRIGHT_SLOPE, normals.real < 0, normals.imag > 0)
        is_inside_bow = ((feet - nearest_on(path[[0, -1]], feet)) * normals.conj()).real < -_BESIDE * pixel
        costs = np.tile(detours, 2) + _LEFT_OR_BELOW * is_unusual + _INSIDE_BOW * is_inside_bow

        everything = shapely.STRtree([*self._obstacles, *avoid])
        own = as_line(path).buffer(pixel)
        others = shapely.STRtree(np.array(self._obstacles, object)[~shapely.covers(own, self._obstacles)])
        for further in _FURTHER:
            centres = feet + normals * (reach + further * pixel)
            boxes = shapely.box(*as_xy(centres - size / 2).T, *as_xy(centres + size / 2).T)
            is_free = _room(everything, boxes, CLEAR * pixel) >= CLEAR * pixel
            if is_free.any():
                lacking = (_ROOMY - _room(others, boxes, _ROOMY * pixel) / pixel).clip(0)
                costs = np.where(is_free, costs + _CRAMPED * lacking, np.inf)
                break
        self.strays += further > 0
        box = Box.at(complex(centres[costs.round(2).argmin()]), size.real, size.imag)
        self.add(box)
        return box


def _room(obstacles: shapely.STRtree, boxes: np.ndarray, enough: float) -> Floats:
    """The distance from each box to the nearest obstacle, or infinity if that is more than enough."""
    (which, _), distances = obstacles.query_nearest(boxes, enough, return_distance=True, all_matches=False)
    room = np.full(len(boxes), np.inf)
    room[which] = distances
    return room
