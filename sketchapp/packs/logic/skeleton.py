"""A net's ink as a tree of runs, without the overshoots, blobs and second coats."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy

from sketchapp.ink.geometry import Points, as_xy, path_length, resample

_SPACING = 0.36  # of `near`: between the points that are kept
_WIDEST_GAP = 4.0  # of `near`
_SPUR = 1.3  # of `near`: a loose branch that is shorter than this is an overshoot
_MOST_POINTS = 6000


class Skeleton(NamedTuple):
    """A net as a tree."""

    points: Points  # the first are the places that it was asked to reach
    runs: list[list[int]]  # between ends, junctions and those places


def _thinned(points: Points, kept_first: int, spacing: float) -> Points:
    tree, is_dropped = scipy.spatial.KDTree(as_xy(points)), np.zeros(len(points), bool)
    for at, beside in enumerate(tree.query_ball_point(as_xy(points), spacing)):
        if not is_dropped[at]:
            is_dropped[[other for other in beside if other > at and other >= kept_first]] = True
    return points[~is_dropped]


def _runs(joined: dict[int, set[int]], stops: set[int]) -> list[list[int]]:
    runs = []
    for start in sorted(stops):
        for step in sorted(joined[start]):
            run = [start, step]
            while run[-1] not in stops:
                run.append(next(iter(joined[run[-1]] - {run[-2]})))
            if start < run[-1]:  # each is found from both of its ends
                runs.append(run)
    return runs


def skeleton_of(paths: Sequence[Points], reaching: Sequence[complex], near: float) -> Skeleton | None:
    """None if the ink is not in one piece, or there is next to none."""
    spacing = _SPACING * near
    longest_first = sorted(paths, key=path_length, reverse=True)
    dense = np.concatenate([np.array(reaching, complex), *(resample(path, spacing / 2.2) for path in longest_first)])
    points = _thinned(dense, len(reaching), spacing)
    if not 2 <= len(points) <= _MOST_POINTS:
        return None
    tree = scipy.spatial.KDTree(as_xy(points))
    near_pairs = tree.sparse_distance_matrix(tree, _WIDEST_GAP * near).tocsr()
    firsts, seconds = scipy.sparse.csgraph.minimum_spanning_tree(near_pairs).nonzero()
    if len(firsts) < len(points) - 1:
        return None
    joined: dict[int, set[int]] = defaultdict(set)
    for first, second in zip(firsts.tolist(), seconds.tolist(), strict=True):
        joined[first].add(second)
        joined[second].add(first)
    while True:
        runs = _runs(joined, {at for at, others in joined.items() if len(others) != 2 or at < len(reaching)})
        loose = [
            run[::way]
            for run in runs
            for way in (1, -1)
            if len(joined[run[::way][0]]) == 1 and run[::way][0] >= len(reaching) and len(joined[run[::way][-1]]) > 1
            if path_length(points[run]) < _SPUR * near
        ]
        if not loose:
            return Skeleton(points, runs)
        by_length = sorted(loose, key=lambda run: -path_length(points[run]))
        for root, spur in {run[-1]: run for run in by_length}.items():  # of those at one junction, the shortest
            joined[root].discard(spur[-2])
            for at in spur[:-1]:
                del joined[at]
