"""Clean geometry as chains of cubic Béziers: an array of start, then two controls and an end for each segment."""

from collections.abc import Iterator, Sequence

import numpy as np

from sketchapp.ink.geometry import Box, Points

_KAPPA = 0.5523  # how far a quarter circle's controls reach
_STEPS = np.linspace(0, 1, 13)[1:, None]
_BERNSTEIN = np.hstack([(1 - _STEPS) ** 3, 3 * _STEPS * (1 - _STEPS) ** 2, 3 * _STEPS**2 * (1 - _STEPS), _STEPS**3])


def polyline(corners: Sequence[complex] | Points) -> Points:
    """A straight segment has its controls on its ends."""
    return np.repeat(np.asarray(corners, complex), 3)[1:-1]


def polygon(corners: Sequence[complex] | Points) -> Points:
    return polyline([*corners, corners[0]])


def joined(*curves: Points) -> Points:
    """One curve, with straight runs across any gaps."""
    whole = curves[0]
    for curve in curves[1:]:
        whole = np.concatenate(
            [whole, [whole[-1], curve[0]], curve] if abs(curve[0] - whole[-1]) > 1e-9 else [whole, curve[1:]]
        )
    return whole


def quarter(start: complex, corner: complex, end: complex) -> Points:
    """The quarter ellipse that rounds off this corner."""
    return np.array([start, start + (corner - start) * _KAPPA, end + (corner - end) * _KAPPA, end])


def rounded_box(box: Box, across: float, down: float) -> Points:
    """Its corners are quarter ellipses with these radii."""
    arcs = [
        quarter(corner - before, corner, corner + after)
        for corner, before, after in zip(
            box.places([1, 1 + 1j, 1j, 0]).tolist(),
            (across, 1j * down, -across, -1j * down),
            (1j * down, -across, -1j * down, across),
            strict=True,
        )
    ]
    return joined(*arcs, arcs[0][:1])


def ellipse(box: Box) -> Points:
    return rounded_box(box, box.width / 2, box.height / 2)


def disc(centre: complex, radius: float) -> Points:
    return ellipse(Box.at(centre, 2 * radius, 2 * radius))


def through(points: Points) -> Points:
    """A smooth curve through points that are about evenly spaced."""
    slopes = np.gradient(points, edge_order=2 if len(points) > 2 else 1) / 3
    return np.stack([points - slopes, points, points + slopes], axis=1).ravel()[1:-1]


def segments(curve: Points) -> Iterator[tuple[complex, ...]]:
    """Each segment after the start: (end,) if it is straight, otherwise (control, control, end)."""
    points = curve.tolist()
    for at in range(0, len(points) - 1, 3):
        start, first, second, end = points[at : at + 4]
        yield (end,) if first == start and second == end else (first, second, end)


def flattened(curve: Points) -> Points:
    """A path of points along the curve."""
    parts = [curve[:1]]
    for segment in segments(curve):
        parts.append(np.array(segment) if len(segment) == 1 else _BERNSTEIN @ np.array([parts[-1][-1], *segment]))
    return np.concatenate(parts)
