"""Random changes to ink that leave its meaning alone: other hands, other devices."""

import cmath
import math
from random import Random

import numpy as np

from sketchapp.ink.geometry import Points, simplify, smooth


def jitter(random: Random, spread: float) -> complex:
    return complex(random.gauss(0, spread), random.gauss(0, spread))


def log_uniform(random: Random, low: float, high: float) -> float:
    return math.exp(random.uniform(math.log(low), math.log(high)))


def skew(paths: list[Points], stretch: float = 1, slant: float = 0, angle: float = 0) -> list[Points]:
    turn = cmath.rect(1, angle)
    across, down = stretch * turn, (1j - slant) * turn
    return [path.real * across + path.imag * down for path in paths]


def warp(paths: list[Points], random: Random, wavelength: float, strength: float) -> list[Points]:
    """Bend the paper smoothly. `strength` is about the largest local change of scale."""
    points = np.concatenate(paths)
    moved = points.copy()
    for _ in range(3):
        length = wavelength * log_uniform(random, 0.6, 2.5)
        wave = cmath.rect(math.tau / length, random.uniform(0, math.tau))
        phases = points.real * wave.real + points.imag * wave.imag + random.uniform(0, math.tau)
        moved += np.sin(phases.astype(np.float32)) * jitter(random, strength * length / math.tau / 2)
    ends = np.cumsum([len(path) for path in paths]).tolist()
    return [moved[end - len(path) : end] for path, end in zip(paths, ends, strict=True)]


def loosened(paths: list[Points], random: Random, strength: float) -> list[Points]:
    """Each stroke moved, turned and stretched by itself. At a `strength` of 1 its ends stray a pixel or two."""
    noise = np.random.default_rng(random.getrandbits(32)).normal(0, strength, (len(paths), 3, 2)) @ [1, 1j]
    moved = []
    for path, (shift, turn, shear) in zip(paths, noise.tolist(), strict=True):
        centre = (path[0] + path[len(path) // 2] + path[-1]) / 3
        own = path - centre
        share = min(0.08, 1.5 / (np.abs(own).max() + 1e-6))
        moved.append(path + 0.5 * shift + share * (turn * own + shear * own.conj()))
    return moved


def redigitise(paths: list[Points], random: Random, grain: float) -> list[Points]:
    """As another device would report the ink. `grain` is the coarsest error that leaves it legible."""
    device = random.random()
    if device < 0.15:
        grid = grain * random.uniform(0.4, 1.5)
        return [np.round(path / grid) * grid for path in paths]
    if device < 0.3:
        tolerance = grain * random.uniform(0.2, 1)
        return [simplify(path, tolerance) for path in paths]
    if device < 0.42:
        skip = random.choice((2, 2, 3))
        return [np.append(path[:-1:skip], path[-1]) if len(path) > 8 * skip else path for path in paths]
    if device < 0.5:
        return [smooth(path, 2) if len(path) > 16 else path for path in paths]
    return paths
