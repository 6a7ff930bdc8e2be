"""Weighs the signs that a page is in some notation."""

from collections.abc import Collection, Iterable

from sketchapp.beautify.diagram import Diagram
from sketchapp.recognition.scores import sigmoid
from sketchapp.recognition.vocabulary import Role

_USUAL_SHARE = 0.6  # of a page's nodes and connectors are in its notation, at the least
_FOREIGN = 12.0  # log-odds against a page that has none in it


def chance_from(diagram: Diagram, prior: float, signs: Iterable[tuple[float, bool]], own: Collection[str]) -> float:
    """`prior` and each sign's weight are log-odds. A page loses for the shapes on it that have none of `own` labels."""
    shapes = diagram.with_role(Role.NODE, Role.ARROW, Role.LINE)
    share = sum(item.label in own for item in shapes) / max(len(shapes), 1)
    foreign = _FOREIGN * max(1 - share / _USUAL_SHARE, 0)
    return sigmoid(prior + sum(weight for weight, is_seen in signs if is_seen) - foreign)
