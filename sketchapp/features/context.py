"""Features of the strokes around one in space and in time, and what other recognisers make of it."""

import json
import math
from collections.abc import Callable
from functools import cache, partial
from statistics import fmean

import numpy as np

from sketchapp.features.library import FEATURES, Measure, feature, ratio, register
from sketchapp.features.measured import CLOSE, REACH, Measured
from sketchapp.ink.geometry import Floats
from sketchapp.locations import MODELS
from sketchapp.recognition.handwriting.encoding import encode
from sketchapp.recognition.handwriting.network import bundled_network

SIMPLE_DIVIDER_FEATURES = (
    "width",
    "height",
    "length",
    "density",
    "absolute_turn",
    "openness",
    "previous_gap",
    "next_gap",
)
_TRAITS: dict[str, Measure] = {
    "total_turn": lambda s: s.total_turn,
    "density": lambda s: s.density,
    "length": lambda s: s.length,
}
_NEXT_TO = 0.6  # of the taller box
_IN_LINE = 0.3  # of the taller box
_MOST_FRAMES = 96  # of a stroke that the handwriting network is shown
_LONGEST_HEAD = 0.4  # of the length of a head and its shaft together


@cache
def _simple_tree() -> list[list[float]]:
    """A node is [feature, threshold, left, right], or [verdict] at a leaf."""
    nodes: list[list[float]] = json.loads((MODELS / "simple-divider.json").read_bytes())
    return nodes


def _verdict(stroke: Measured) -> float:
    node = _simple_tree()[0]
    while len(node) > 1:
        column, threshold, below, above = node
        value = float(FEATURES[SIMPLE_DIVIDER_FEATURES[int(column)]].measure(stroke))
        node = _simple_tree()[int(above if value > threshold else below)]
    return node[0]


def _taller(stroke: Measured) -> Floats:
    return np.maximum(stroke.boxes_around[3] - stroke.boxes_around[1], stroke.box.height)


def _register_group(name: str, meaning: str, group: Callable[[Measured], list[Measured]]) -> None:
    def mean(trait: Measure, stroke: Measured) -> float:
        return fmean([float(trait(other)) for other in group(stroke)] or [0])

    register(f"{name}_count", "spatial context", f"Strokes {meaning}.", lambda stroke: len(group(stroke)))
    for trait, measure in _TRAITS.items():
        register(f"{name}_{trait}", "spatial context", f"Their mean {trait.replace('_', ' ')}.", partial(mean, measure))


_register_group("close", f"whose boxes are within {CLOSE:.0f} pixels", lambda stroke: stroke.close)
_register_group(
    "close_ended", f"with an end within {CLOSE:.0f} pixels of one of its own", lambda stroke: stroke.close_ended
)


@feature("spatial context")
def crossings(stroke: Measured) -> float:
    """Crossings with other strokes."""
    return sum(stroke.crossings)


@feature("spatial context")
def crossings_with_self(stroke: Measured) -> float:
    """The same, with its self-crossings."""
    return sum(stroke.crossings) + sum(stroke.self_crossings)


@feature("spatial context")
def strokes_crossed(stroke: Measured) -> float:
    """Other strokes that it crosses."""
    return len(stroke.crossings)


@feature("spatial context")
def strokes_crossed_with_self(stroke: Measured) -> float:
    """The same, counting itself if it crosses itself."""
    return len(stroke.crossings) + any(stroke.self_crossings)


@feature("spatial context")
def overlapping_vertically(stroke: Measured) -> float:
    """Strokes within reach whose boxes share some of its heights."""
    return int((stroke.gaps[1] <= 0).sum())


@feature("spatial context")
def close_vertically(stroke: Measured) -> float:
    """Strokes above or below it, by under 0.6 of the taller box."""
    return int(((stroke.gaps[0] <= 0) & (stroke.gaps[1] < _NEXT_TO * _taller(stroke))).sum())


@feature("spatial context")
def close_horizontally(stroke: Measured) -> float:
    """Strokes beside it, by under 0.6 of the taller box."""
    return int(((stroke.gaps[1] <= 0) & (stroke.gaps[0] < _NEXT_TO * _taller(stroke))).sum())


@feature("spatial context")
def on_same_line(stroke: Measured) -> float:
    """Strokes within reach whose bottoms, tops, or top and middle are within 0.3 of the taller box of its own."""
    (_, tops, _, bottoms), box = stroke.boxes_around, stroke.box
    offsets = np.abs([bottoms - box.bottom, tops - box.top, tops - box.centre.imag, (tops + bottoms) / 2 - box.top])
    return int((offsets.min(axis=0) < _IN_LINE * _taller(stroke)).sum())


@feature("spatial context")
def similar_height(stroke: Measured) -> float:
    """Strokes within reach of between half and twice its height."""
    return int(
        (np.minimum(stroke.boxes_around[3] - stroke.boxes_around[1], stroke.box.height) >= 0.5 * _taller(stroke)).sum()
    )


@feature("spatial context")
def contains(stroke: Measured) -> float:
    """Strokes whose boxes lie in its own."""
    return sum(stroke.box.encloses(other.box) for other in stroke.close)


@feature("spatial context")
def is_contained(stroke: Measured) -> float:
    """Whether its box lies in another stroke's."""
    return any(other.box.encloses(stroke.box) for other in stroke.close)


@feature("spatial context")
def nearest_end_to_start(stroke: Measured) -> float:
    """From its start to another stroke's nearest end, at most the reach."""
    return float(stroke.end_gaps[0].min(initial=REACH))


@feature("spatial context")
def nearest_end_to_end(stroke: Measured) -> float:
    """The same from its end."""
    return float(stroke.end_gaps[1].min(initial=REACH))


@feature("spatial context")
def closest_length(stroke: Measured) -> float:
    """Length of the closest stroke, by box centre."""
    return stroke.around[0].length if stroke.around else 0


@feature("spatial context")
def closest_verdict(stroke: Measured) -> float:
    """The simple divider's verdict on that stroke."""
    return _verdict(stroke.around[0]) if stroke.around else 0


def _pause(first: Measured, second: Measured) -> float:
    return max(second.times[0] - first.times[1], 0) if first.times and second.times else 0


_BETWEEN: dict[str, tuple[str, Callable[[Measured, Measured], float]]] = {
    "gap": ("Distance across the gap", lambda first, second: abs(second.start - first.end)),
    "pause": ("Milliseconds across the gap", _pause),
    "log_pause": ("Log of those milliseconds", lambda first, second: math.log1p(_pause(first, second))),
    "log_interval": (
        "Log of the time between starts",
        lambda first, second: math.log1p(abs(second.times[0] - first.times[0])) if first.times and second.times else 0,
    ),
    "gap_speed": (
        "Speed across the gap",
        lambda first, second: ratio(abs(second.start - first.end), _pause(first, second)),
    ),
}
_ONWARD: dict[str, tuple[str, Callable[[Measured, Measured], float]]] = {
    "jump_x": ("X from its end to the start", lambda first, second: (second.start - first.end).real),
    "jump_y": ("Y from its end to the start", lambda first, second: (second.start - first.end).imag),
    "step_x": ("X from its start to the start", lambda first, second: (second.start - first.start).real),
    "step_y": ("Y from its start to the start", lambda first, second: (second.start - first.start).imag),
}


def _of_neighbour(later: int, trait: Measure, stroke: Measured) -> float:
    return float(trait(other)) if (other := stroke.drawn(later)) else 0


def _across_gap(later: int, between: Callable[[Measured, Measured], float], stroke: Measured) -> float:
    if not (other := stroke.drawn(later)):
        return 0
    return between(stroke, other) if later > 0 else between(other, stroke)


def _register_neighbour(side: str, later: int) -> None:
    for name, trait in (_TRAITS | {"verdict": _verdict}).items():
        meaning = "simple divider's verdict" if name == "verdict" else name.replace("_", " ")
        register(
            f"{side}_{name}",
            "temporal context",
            f"The {side} stroke's {meaning}.",
            partial(_of_neighbour, later, trait),
        )
    for name, (meaning, between) in (_BETWEEN | (_ONWARD if later > 0 else {})).items():
        register(
            f"{side}_{name}",
            "temporal context",
            f"{meaning}, for the {side} stroke.",
            partial(_across_gap, later, between),
        )


_register_neighbour("previous", -1)
_register_neighbour("next", 1)


@feature("divider results")
def simple_verdict(stroke: Measured) -> float:
    """The simple divider's verdict: 1 for text."""
    return _verdict(stroke)


@feature("divider results")
def text_confidence(stroke: Measured) -> float:
    """The handwriting network's certainty of what the stroke alone says, for each character that it reads."""
    frames, _ = bundled_network().run(encode([stroke.points]).features[:_MOST_FRAMES])
    return math.exp(float(frames.max(axis=1).sum()) / max(int((frames.argmax(axis=1) > 0).sum()), 1))


@feature("second pass")
def is_arrowhead(stroke: Measured) -> float:
    """Whether it has two fragments, the nearest shape stroke is straight, and it is under 40% of their joint length."""
    if len(stroke.corners) != 1:
        return False
    shaft = min(
        (other for other in stroke.close if not _verdict(other)),
        key=lambda other: stroke.line.distance(other.line),
        default=None,
    )
    return bool(shaft and shaft.is_straight and stroke.length < _LONGEST_HEAD * (stroke.length + shaft.length))
