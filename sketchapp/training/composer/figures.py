"""The figures that are more than an outline, and those that are no general symbol at all."""

import cmath
import math

import numpy as np

from sketchapp.ink.geometry import Box
from sketchapp.training.composer.bank import Ink
from sketchapp.training.composer.hand import Hand, arc, box_of, stretched
from sketchapp.training.distort import jitter


def draw_figure(hand: Hand, figure: str, box: Box) -> Ink:
    """Any closed figure, filling the box."""
    drawn_in_parts = {
        "double-ellipse": _double_ellipse,
        "cylinder": _cylinder,
        "cloud": _cloud,
        "actor": _actor,
        "other": _odd_outline,
    }
    return drawn_in_parts[figure](hand, box) if figure in drawn_in_parts else hand.outline(figure, box)


def _double_ellipse(hand: Hand, box: Box) -> Ink:
    gap = min(box.width, box.height) * hand.random.uniform(0.07, 0.2)
    rings = [hand.outline("ellipse", ring) for ring in (box, box.grown(gap).moved(jitter(hand.random, gap / 5)))]
    hand.random.shuffle(rings)
    return rings[0] + rings[1]


def _cylinder(hand: Hand, box: Box) -> Ink:
    random = hand.random
    depth = min(box.width * random.uniform(0.15, 0.4), box.height * 0.6)
    lid = Box(box.left, box.top - depth, box.right, box.top)
    base = lid.places(arc(math.pi, -math.pi)) + 1j * (box.height + depth / 4)
    left, right = lid.places([0.5j, 1 + 0.5j])
    if hand.chance(0.3):
        body = [hand.curve(np.concatenate([[left], base, [right]]))]
    elif hand.chance(0.25):
        body = [hand.curve(np.append(left, base)), hand.stroke([right, base[-1]])]
    else:
        foot = hand.loop(lid.places(arc(0, math.tau)) + base[0] - left) if hand.chance(0.15) else [hand.curve(base)]
        body = [hand.stroke([left, base[0]]), *foot, hand.stroke([right, base[-1]])]
        random.shuffle(body)
    bands = [hand.curve(base - 1j * box.height * share) for share in random.choice(((), (), (), (0.8,), (0.33, 0.66)))]
    top = hand.outline("ellipse", lid)
    return (top + body if hand.chance(0.85) else body + top) + bands


def _cloud(hand: Hand, box: Box) -> Ink:
    random = hand.random
    if hand.bank.marks["cloud"] and hand.chance(0.3):
        return stretched(random.choice(hand.bank.marks["cloud"]), box.grown(box.height / 8))
    count, start = random.randint(5, 13), random.uniform(0, math.tau)
    angles = start + (np.arange(count + 1) + [random.gauss(0, 0.15) for _ in range(count + 1)]) * math.tau / count
    cusps = box.places(0.5 + 0.5j + 0.48 * np.exp(1j * angles))
    shares = np.linspace(0, math.pi, 12)
    bumps = [
        first + (last - first) * ((1 - np.cos(shares)) / 2 - 1j * random.uniform(0.25, 0.55) * np.sin(shares))
        for first, last in zip(cusps, cusps[1:], strict=False)
    ]
    cuts = [0, *(at for at in range(1, count) if hand.chance(hand.lifts / 3)), count]
    return [hand.curve(np.concatenate(bumps[first:last])) for first, last in zip(cuts, cuts[1:], strict=False)]


def _actor(hand: Hand, box: Box) -> Ink:
    random = hand.random
    box = Box.at(box.centre, box.height * random.uniform(0.35, 0.65), box.height)
    if hand.bank.marks["actor"] and hand.chance(0.2):
        return stretched(random.choice(hand.bank.marks["actor"]), box)
    neck, hip = random.uniform(0.22, 0.38), random.uniform(0.6, 0.75)
    shoulder, droop = neck + random.uniform(0.04, 0.15), random.choice((0, 0, 0.12, 0.18, -0.1))
    head = Box.at(box.places([0.5 + 0.5j * neck])[0], neck * box.height * random.uniform(0.85, 1.15), neck * box.height)
    arms = [1j * (shoulder + droop), *([0.5 + 1j * shoulder] if droop else []), 1 + 1j * (shoulder + droop)]
    limbs = random.choice((
        [[0.5 + 1j * neck, 0.5 + 1j * hip], arms, [0.1 + 1j, 0.5 + 1j * hip, 0.9 + 1j]],
        [[0.5 + 1j * neck, 0.5 + 1j * hip], [0.5 + 1j * hip, 0.1 + 1j], [0.5 + 1j * hip, 0.9 + 1j], arms],
        [[0.5 + 1j * neck, 0.5 + 1j * hip, 0.1 + 1j], [0.5 + 1j * hip, 0.9 + 1j], arms],
    ))  # fmt: skip
    face = [path for eye in head.places([0.3 + 0.4j, 0.7 + 0.4j]) for path in hand.dot(eye, 0.3)] * hand.chance(0.12)
    skull = hand.outline("rectangle" if hand.chance(0.12) else "ellipse", head)
    return skull + face + [path for limb in limbs for path in hand.strokes(box.places(limb))]


def _odd_outline(hand: Hand, box: Box) -> Ink:
    """Closed, but no general symbol: a document, a pentagon, an octagon, a star, a cube, a block arrow and so on."""
    random, kind = hand.random, hand.random.randrange(10)
    if kind == 0:
        wave = np.linspace(1, 0, 20) + 1j + 0.18j * np.sin(np.linspace(-math.pi, math.pi, 20))
        return [hand.stroke(box.places([1j, 0, 1, 1 + 1j])), hand.curve(box.places(wave))]
    if kind == 1:
        back = (1 - 1j) * min(box.width, box.height) * random.uniform(0.2, 0.5)
        left, right, foot = box.places([0, 1, 1 + 1j])
        far_edges = hand.strokes([left, left + back, right + back, foot + back, foot])
        return [*hand.outline("rectangle", box), *far_edges, hand.stroke([right, right + back])]
    if kind == 2:  # a heart
        angles = np.linspace(0, math.tau, 60)
        height = 13 * np.cos(angles) - 5 * np.cos(2 * angles) - 2 * np.cos(3 * angles) - np.cos(4 * angles)
        return [hand.curve(box.places(0.5 + 0.6 * np.sin(angles) ** 3 + 1j * (0.4 - height / 24)))]
    if kind < 6:
        count = random.choice((5, 5, 8, 10))
        radii = np.where(np.arange(count) % 2, 0.3, 0.7) if count == 10 else 0.6
        turns = (np.arange(count) + 0.5 * (count == 8)) / count - 0.25
        return hand.polygon(box.places(0.5 + 0.5j + radii * np.exp(1j * math.tau * turns)))
    corners = np.array(random.choice((
        [0, 0.8, 0.8 - 0.4j, 1.3 + 0.5j, 0.8 + 1.4j, 0.8 + 1j, 1j],
        [0, 0.8, 1.2 + 0.5j, 0.8 + 1j, 1j],
        [0, 0.8, 1.1 + 0.5j, 0.8 + 1j, 1j, 0.25 + 0.5j],
        [0, 0.5, 0.5 + 0.5j, 1 + 0.5j, 1 + 1j, 1j],
        [0, 1, 1 + 1j, 0.45 + 1j, 0.15 + 1.5j, 0.25 + 1j, 1j],
        [0.33, 0.66, 0.66 + 0.33j, 1 + 0.33j, 1 + 0.66j, 0.66 + 0.66j, 0.66 + 1j, 0.33 + 1j, 0.33 + 0.66j, 0.66j, 0.33j,
         0.33 + 0.33j],
    )))  # fmt: skip
    return hand.polygon(box.places((corners - 0.5 - 0.5j) * random.choice((1, 1, -1, 1j, -1j)) + 0.5 + 0.5j))


def brace(hand: Hand, start: complex, end: complex) -> Ink:
    """A brace or bracket between two points, which opens to the right when it runs down the page."""
    random, length = hand.random, abs(end - start)
    depth = min(hand.letter * random.uniform(0.4, 1.3), length / 3)
    if hand.bank.marks["brace"] and hand.chance(0.55):
        ink = stretched(random.choice(hand.bank.marks["brace"]), Box(-depth, 0, 0, length))
    elif hand.chance(0.25):
        ink = hand.strokes([0, -depth / 2, -depth / 2 + 1j * length, 1j * length], hand.lifts / 3)
    else:
        shares, middle = np.linspace(0, 1, 30), random.uniform(0.4, 0.6) * length
        bow = -depth / 2 * (1 + np.sign(shares - 0.5) * np.abs(2 * shares - 1) ** random.uniform(2, 7))
        halves = [bow + 1j * shares * middle, bow[::-1] + 1j * (middle + shares * (length - middle))]
        ink = list(map(hand.curve, halves if hand.chance(0.25) else [np.concatenate(halves)]))
    ink = [path[::-1] for path in ink[::-1]] if hand.chance(0.4) else ink
    return [start + path * (end - start) / (1j * length) for path in ink]


def hatching(hand: Hand, box: Box) -> Ink:
    """Parallel strokes or a scribble over the ellipse that fills the box."""
    random = hand.random
    if hand.chance(0.35):
        return [hand.scribble(box) for _ in range(random.choice((1, 1, 2)))]
    slope = cmath.rect(0.5, random.gauss(-0.9, 0.5))
    return [
        hand.stroke(box.places(0.5 + 0.5j + way * (1j * at + math.sqrt(1 - at**2) * np.array([1, -1]))))
        for way in ((slope, slope * 1j) if hand.chance(0.15) else (slope,))
        for at in np.linspace(-0.85, 0.85, random.randint(4, 12))
    ]


def dummy_text(hand: Hand, box: Box) -> Ink:
    """Ruled lines that stand for writing, as on a sheet of paper or a screen."""
    random, framed = hand.random, hand.chance(0.5)
    ink = hand.outline("rectangle", box) if framed else []
    for row in np.linspace(0.2, 0.8, random.randint(3, 5)) if framed else np.linspace(0, 1, random.randint(4, 8)):
        ends = np.array([random.gauss(0.15, 0.04), random.uniform(0.6, 0.95)])
        ink.append(hand.stroke(box.places(ends + 1j * (row + random.gauss(0, 0.02)))))
    return ink


def turned(ink: Ink, angle: float) -> Ink:
    centre = box_of(ink).centre
    return [(path - centre) * cmath.rect(1, angle) + centre for path in ink]
