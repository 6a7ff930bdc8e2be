"""Finds boxes by their walls, however many parts they were drawn in, and gives each its rules."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from sketchapp.ink.clusters import components
from sketchapp.ink.geometry import Box, Floats, Ints, Points, as_xy, from_xy, path_length, simplify
from sketchapp.ink.stroke import Stroke
from sketchapp.packs.mending.measures import KEPT, Ink, extent, extent_of, is_straight, samples, share_near
from sketchapp.packs.mending.outlines import fits_snugly
from sketchapp.packs.mending.regrouping import held_by, is_current, regroup
from sketchapp.recognition.grammar import Drawing
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import Role

BOXES = ("rectangle", "rounded-rectangle", "table")
_ROUND = ("ellipse", "double-ellipse", "diamond", "cloud", "cylinder", "actor", "shading", "hexagon")
_STEEPEST = 0.42  # the slope at which a run is still level or upright
_SHORTEST_RULE = 0.55  # of its box's width
# The rest are in pixels.
_SHORTEST_RUN = 6.0
_LONGER_THAN_LETTERS = 60.0
_JOINT, _SLOPPY_JOINT = 9.0, 36.0  # the gap between two parts of a wall: at corners, and where it is just carried on
_OVERDRAWN, _OFFSET = 5.0, 13.0  # sideways between two parts that overlap, and that meet end to end
_CORNER = 26.0  # between the ends of a wall and of a lid, at the most
_SMALLEST_BOX = 16.0
_ON_FRAME = 5.0
_PATCH = 30.0  # a stroke no larger than this may as well be a barb or a letter as a piece of a wall


class Bar(NamedTuple):
    """Straight runs in line. Walls are held transposed, so that the real part is always the way along."""

    runs: Points  # rows of start and end
    start: complex
    end: complex

    def heights(self, along: Floats) -> Floats:
        points = np.sort_complex(self.runs.ravel())
        return np.asarray(np.interp(along, points.real, points.imag))

    def across(self, along: float) -> float:
        return float(self.heights(np.array(along)))


class Frame(NamedTuple):
    box: Box
    lines: shapely.Geometry  # its walls, lids and rules
    closed: bool
    rules: list[float]  # the height of each


def _transposed(points: Points | complex) -> Points:
    return np.asarray(1j * np.conj(points))


@lru_cache(KEPT)
def _runs(stroke: Stroke) -> tuple[list[list[complex]], list[list[complex]]]:
    """The stroke's level runs, and its upright ones transposed."""
    corners = simplify(stroke.points, min(2 * stroke.pixel + 0.01 * path_length(stroke.points), 6 * stroke.pixel))

    def level(points: Points) -> list[list[complex]]:
        runs = (sorted(run, key=lambda end: end.real) for run in pairwise(points.tolist()))
        shortest = _SHORTEST_RUN * stroke.pixel
        return [[a, b] for a, b in runs if (b - a).real > max(shortest, abs((b - a).imag) / _STEEPEST)]

    return level(corners), level(_transposed(corners))


def _bars(runs: Points, pixel: float, corners: Ints | None = None) -> list[Bar]:
    """`corners` gives the beam, or -1, at each end of each run. A gap between two beams parts two boxes."""
    if not len(runs):
        return []
    starts, ends = runs[:, 0], runs[:, 1]
    gaps = starts.real[None, :] - ends.real[:, None]  # from the end of each to the start of each other
    lengths = (ends - starts).real
    slopes = (ends - starts).imag / lengths
    within = np.minimum(starts.real[None, :], ends.real[:, None]) - starts.real[:, None]
    aside = np.abs(starts.imag[:, None] + slopes[:, None] * within - starts.imag[None, :])
    allowed = np.full(gaps.shape, _JOINT)
    if corners is not None:
        before, after = corners[:, 1, None], corners[None, :, 0]
        allowed[(before < 0) | (after < 0) | (before == after)] = _SLOPPY_JOINT
    end_to_end = (gaps > -np.minimum(_CORNER * pixel, np.minimum.outer(lengths, lengths) / 2)) & (
        ends.real[None, :] > ends.real[:, None]
    )
    sideways = np.where(end_to_end & (corners is not None), _OFFSET, _OVERDRAWN)
    joined = (within >= 0) & (gaps < allowed * pixel) & (aside < sideways * pixel)
    joined |= joined.T
    bars = []
    for members in components(range(len(runs)), lambda at: np.flatnonzero(joined[at]).tolist()):
        points = runs[members].ravel()
        bars.append(Bar(runs[members], points[points.real.argmin()], points[points.real.argmax()]))
    return [bar for bar in bars if (bar.end - bar.start).real > 0.7 * _SMALLEST_BOX * pixel]


def frames_in(strokes: list[Stroke], pixel: float) -> Iterator[Frame]:
    """A frame is a lid, on top or underneath, with a wall from each of its ends. No wall serves two."""
    level, upright = (
        np.array([run for stroke in strokes for run in _runs(stroke)[way]], complex).reshape(-1, 2) for way in (0, 1)
    )
    beams = _bars(level, pixel)
    if not beams or not len(upright):
        return
    beam_ends = np.array([[beam.start, beam.end] for beam in beams])
    to_beams = np.abs(_transposed(upright)[..., None, None] - beam_ends).min(axis=3)
    walls = _bars(upright, pixel, np.where(to_beams.min(axis=2) < _OFFSET * pixel, to_beams.argmin(axis=2), -1))
    if len(walls) < 2:
        return
    wall_ends = _transposed(np.array([[wall.start, wall.end] for wall in walls]))
    options = []
    for side in (0, 1):
        misses = np.abs(beam_ends[..., None] - wall_ends[:, side])
        for beam, (left, right), miss in zip(beams, misses.argmin(axis=2), misses.min(axis=2).max(axis=1), strict=True):
            shortest = min((bar.end - bar.start).real for bar in (beam, walls[left], walls[right]))
            if left != right and miss < min(_CORNER * pixel, 0.3 * shortest):
                frame = _frame(walls[left], walls[right], beams, pixel)
                options += [(not frame.closed, miss, left, right, frame)] if frame else []
    used: set[int] = set()
    for *_, left, right, frame in sorted(options, key=lambda option: option[:4]):
        if used.isdisjoint((left, right)):
            used.update((left, right))
            yield frame


def _frame(left: Bar, right: Bar, beams: list[Bar], pixel: float) -> Frame | None:
    top, bottom = max(left.start.real, right.start.real), min(left.end.real, right.end.real)
    width = right.across(top) - left.across(top)
    if min(width, bottom - top) < 0.7 * _SMALLEST_BOX * pixel:
        return None
    slack = min(_CORNER * pixel, 0.3 * min(width, bottom - top))
    short = min(_CORNER * pixel, 0.13 * width + 2 * pixel)  # by how much a rule may fail to reach a wall
    spanning = [
        beam
        for beam in beams
        if beam.start.real < left.across(beam.start.imag) + short
        and beam.end.real > right.across(beam.end.imag) - short
        and left.start.real - slack < beam.across(left.across(beam.start.imag)) < left.end.real + slack
        and right.start.real - slack < beam.across(right.across(beam.end.imag)) < right.end.real + slack
    ]
    if not spanning:
        return None
    middle = left.across(top) + width / 2
    # Past the beam that is nearest an end of the walls, and past the walls too, lies the next box's lid.
    first, last = (min((beam.across(middle) for beam in spanning), key=lambda y: abs(y - end)) for end in (top, bottom))
    highest, lowest = min(first, left.start.real, right.start.real), max(last, left.end.real, right.end.real)
    spanning = [
        beam for beam in spanning if highest - _ON_FRAME * pixel < beam.across(middle) < lowest + _ON_FRAME * pixel
    ]
    levels = sorted(beam.across(middle) for beam in spanning)
    lidded = bool(levels[0] < top + slack), bool(levels[-1] > bottom - slack)
    top = levels[0] if lidded[0] else min(left.start.real, right.start.real)
    bottom = levels[-1] if lidded[1] else max(left.end.real, right.end.real)
    sides = [wall.across(y) for wall in (left, right) for y in (top, (top + bottom) / 2, bottom)]
    heights = [beam.across(x) for beam in spanning for x in (min(sides), max(sides))]
    box = Box(min(sides), min(top, *heights), max(sides), max(bottom, *heights))
    runs = np.concatenate([_transposed(left.runs), _transposed(right.runs), *(beam.runs for beam in spanning)])
    lines = shapely.clip_by_rect(shapely.MultiLineString(list(as_xy(runs))), *box.grown(slack))
    return Frame(box, lines, all(lidded), levels[lidded[0] : len(levels) - lidded[1]])


def _may_be_wall(drawing: Drawing, item: Item, stroke: Stroke) -> bool:
    if item.is_text:
        return stroke.box.diagonal > _LONGER_THAN_LETTERS * stroke.pixel and is_straight(stroke.points)
    return not drawing.is_fixed(item) and set(drawing.vocabulary.symbol(item.label).figures).isdisjoint(_ROUND)


def mend_boxes(drawing: Drawing, known_as: Sequence[str] = BOXES) -> None:
    """Make one item of each box, with its rules.

    `known_as` are the labels that the network gives boxes. One that is pieced together takes the first.
    """
    boxes = drawing.shapes(*known_as)
    inner = {box.key for box in boxes if any(_doubles(drawing, box, outer) for outer in boxes)}
    candidates = [
        stroke
        for item in drawing.reading
        if item.key not in inner
        for stroke in (drawing.strokes[each] for each in item.strokes)
        if _may_be_wall(drawing, item, stroke)
    ]
    frames = list(frames_in(candidates, drawing.pixel))
    claimed: dict[int, tuple[float, int]] = {}
    for at, frame in enumerate(frames):
        reach = frame.box.grown(_CORNER * drawing.pixel)
        for stroke in (stroke for stroke in candidates if reach.meets(stroke.box)):
            share = share_near(samples(stroke), frame.lines, _ON_FRAME * drawing.pixel)
            if share > claimed.get(stroke.id, (0.7, 0))[0]:
                claimed[stroke.id] = share, at
    for at, frame in enumerate(frames):
        along = {stroke for stroke, (_, owner) in claimed.items() if owner == at}
        _make_box(drawing, frame, along, claimed.keys() - along, known_as)


def _doubles(drawing: Drawing, inner: Item, outer: Item) -> bool:
    """Whether it is a whole second outline within another, whose lids would pass for that one's rules."""
    if not fits_snugly(drawing.box(outer), drawing.box(inner)):
        return False
    own, theirs = extent_of(drawing, inner), extent_of(drawing, outer)
    is_whole = (
        share_near(
            from_xy(shapely.get_coordinates(own.hull.segmentize(own.box.diagonal / 20))),
            own.lines,
            _JOINT * drawing.pixel,
        )
        > 0.8
    )
    return is_whole and share_near(own.points, theirs.lines, _ON_FRAME / 2 * drawing.pixel) < 0.5


def _make_box(drawing: Drawing, frame: Frame, along: set[int], taken: set[int], known_as: Sequence[str]) -> None:
    """`along` are the strokes that lie along the frame, and `taken` those that lie along others."""
    pixel, strokes = drawing.pixel, drawing.strokes
    large = {stroke for stroke in along if _is_a_side(strokes[stroke], pixel)} or along
    boxes = [item for item in drawing.reading.items_of(large) if item.label in known_as]
    is_large = frame.box.diagonal > _LONGER_THAN_LETTERS * pixel  # or it may be a head
    if not along or not (boxes or (is_large and (frame.closed or frame.rules))):
        return
    own = set(large)
    for item in drawing.reading.items_of(along):
        is_head = drawing.vocabulary.role(item.label) is Role.ARROW and not all(map(is_straight, drawing.paths(item)))
        if along.issuperset(item.strokes) and not is_head and not item.is_text:
            own.update(item.strokes)
        if item.label == "underline" and _underlines_a_member(drawing, item, frame):
            own.difference_update(item.strokes)
    for item in boxes:
        own.update(each for each in item.strokes if each not in taken and _may_stay(strokes[each], frame.box, pixel))
    if not own or not _covers(drawing, own, frame):
        return
    kept_label = boxes[0].label if len(boxes) == 1 and len(boxes[0].strokes) == len(own) else None
    made = regroup(drawing, own, kept_label or known_as[0])
    if made and (frame.closed or frame.rules) and held_by(drawing, made):
        regroup(drawing, own, made.label, sure=True)


def _is_a_side(stroke: Stroke, pixel: float) -> bool:
    """Rather than the barbs of an arrow that lie against one."""
    return stroke.box.diagonal > (_PATCH if is_straight(stroke.points) else _LONGER_THAN_LETTERS) * pixel


def _may_stay(stroke: Stroke, box: Box, pixel: float) -> bool:
    """What the network gave a box stays, unless it leads away. A lid or a wall that stands off does not."""
    own, is_small = stroke.box, stroke.box.diagonal < _PATCH * pixel
    if share_near(samples(stroke), shapely.box(*box), (_ON_FRAME if is_small else _OFFSET) * pixel) > 0.6:
        return True
    in_column = box.left - _OFFSET * pixel < own.left and own.right < box.right + _OFFSET * pixel
    at_side = min(own.right - box.left, box.right - own.left) < _OFFSET * pixel
    return in_column and (at_side or own.width > _SHORTEST_RULE * box.width)


def _underlines_a_member(drawing: Drawing, item: Item, frame: Frame) -> bool:
    """Rather than ruling off the name, or running from wall to wall."""
    box, joint = drawing.box(item), _JOINT * drawing.pixel
    lines_above = sum(
        line.centre.imag < box.top and frame.box.holds(line.centre) for line in map(drawing.box, drawing.texts())
    )
    return lines_above > 1 and max(box.left - frame.box.left, frame.box.right - box.right) > joint


def _covers(drawing: Drawing, strokes: set[int], frame: Frame) -> bool:
    """A stroke that is half wall and half something else cannot be given to the box, which then lacks that wall."""
    points = np.concatenate([samples(drawing.strokes[stroke]) for stroke in strokes])
    middles = frame.box.places([0.5j, 1 + 0.5j])
    return bool(np.abs(points[:, None] - middles).min(axis=0).max() < _CORNER * drawing.pixel)


def take_title_rules(drawing: Drawing, label: str) -> None:
    """Level strokes between a box's name and its list are its rule, though they stop short of the walls."""
    for node in drawing.shapes(label):
        box, lines = drawing.box(node), sorted(map(drawing.box, held_by(drawing, node)), key=lambda line: line.top)
        if len(lines) < 2 or not is_current(drawing, node):
            continue
        within = box.grown(_JOINT * drawing.pixel)._replace(top=lines[0].centre.imag, bottom=lines[1].centre.imag)
        parts = [item for item in drawing.near(within) if not item.is_text and within.encloses(drawing.box(item))]
        parts = [item for item in parts if all(map(is_straight, drawing.paths(item)))]
        span = Box.union(map(drawing.box, parts)) if parts else None
        if span and span.width > max(_SHORTEST_RULE * box.width, lines[0].width + _JOINT * drawing.pixel):
            regroup(drawing, [stroke for part in (node, *parts) for stroke in part.strokes], label, sure=True)


@lru_cache(KEPT)
def rules_of(ink: Ink) -> list[float]:
    """The height of each rule across a box, whichever strokes it was drawn with."""
    box, pixel = extent(ink).box, ink[0].pixel
    beams = _bars(np.array([run for stroke in ink for run in _runs(stroke)[0]], complex).reshape(-1, 2), pixel)
    long = [beam for beam in beams if (beam.end - beam.start).real > _SHORTEST_RULE * box.width]
    # A sloping lid is told from a rule by there being no ink beyond it.
    points = extent(ink).points
    edge = min(0.1 * box.height, _OFFSET * pixel)
    beyond = [[(side * (points.imag - beam.heights(points.real)) > edge).any() for side in (1, -1)] for beam in long]
    levels = sorted(beam.across(box.centre.real) for beam, sides in zip(long, beyond, strict=True) if all(sides))
    return [level for at, level in enumerate(levels) if not at or level - levels[at - 1] > _OVERDRAWN * pixel]


def has_double_walls(ink: Ink) -> bool:
    """Whether a box has a second wall close inside each of its own, for most of its height."""
    whole, pixel, doubled = extent(ink), ink[0].pixel, 0
    heights = np.linspace(whole.box.top, whole.box.bottom, 12)[2:-2]
    for y in heights:
        across = shapely.LineString([(whole.box.left - pixel, y), (whole.box.right + pixel, y)])
        crossings = np.sort(shapely.get_coordinates(whole.lines.intersection(across))[:, 0])
        gaps = np.diff(crossings)[[0, -1]] if len(crossings) >= 4 else np.zeros(2)
        doubled += bool(((gaps > _OVERDRAWN * pixel) & (gaps < _CORNER * pixel)).all())
    return doubled > len(heights) / 2
