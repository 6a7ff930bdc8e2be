"""What an item is attached to: the shape that a line names, a connector's two ends, and a net's contacts."""

from typing import NamedTuple

import numpy as np

from sketchapp.ink.geometry import Floats, Ints
from sketchapp.recognition.scores import IMPOSSIBLE, GroupScores, Scores

_SAME, _FROM, _TO, _OF, _LINK = range(5)
_FAINTEST_END = -4.0  # log-odds: the best candidate for an end is usually right, even when the network doubts it
_FAINTEST_LINE_END = -2.0  # log-odds: many lines join nothing
_END_ON_LINE = 0.0  # log-odds
_TEXT_END = 1.0  # log-odds against an end on writing, whose many strokes each have a chance to outscore a shape
_FEWEST_VOTES = 0.06  # for each of a line's first few strokes, to name a shape
_AS_NEAR = 0.2  # of an arrow's size: a stroke that is only so much further from one tip than the other is at both
_WRONG_TIP = 10.0  # log-odds against an end that lies a whole arrow's size further off than that

Ends = tuple[int | None, int | None]


class Outside(NamedTuple):
    """Each time that a stroke of an item looks at a stroke of another."""

    rows: Ints
    ids: Ints
    labels: Ints  # the likeliest, of which text is 0
    relations: Floats


def outside_of(scores: Scores, group: GroupScores) -> Outside:
    """In order of id, so that ties fall the same way whatever the rows."""
    rows = group.neighbours[~group.inside]
    ids = scores.network.graph.ids[rows]
    order = ids.argsort(kind="stable")
    return Outside(rows[order], ids[order], scores.likeliest[rows[order]], group.relations[~group.inside][order])


def links_of(outside: Outside, label: int, is_node: bool) -> tuple[int, ...]:
    """The strokes that the item touches. Only nodes touch others of their own label."""
    touched = (outside.relations[:, _LINK] > 0) & ((outside.labels != label) | is_node)
    return tuple(sorted(set(outside.ids[touched].tolist())))


def owner_of(scores: Scores, group: GroupScores) -> int | None:
    """The shape stroke that most of a line's strokes say they name."""
    voters, slots = np.nonzero(scores.likeliest[group.neighbours])
    ids = scores.network.graph.ids[group.neighbours[voters, slots]]
    chances = 0.5 + 0.5 * np.tanh(group.relations[voters, slots, _OF] / 2)
    votes: dict[int, float] = {}
    for stroke, chance in zip(ids.tolist(), chances.tolist(), strict=True):
        votes[stroke] = votes.get(stroke, 0) + chance
    own = set(scores.network.graph.ids[group.rows].tolist())
    best = max(sorted(votes.keys() - own), key=lambda stroke: round(votes[stroke], 4), default=None)
    return best if best is not None and votes[best] >= _FEWEST_VOTES * min(len(own), 4) else None


def _strongest(outside: Outside, odds: Floats, least: float) -> int | None:
    return int(outside.ids[odds.argmax()]) if len(odds) and odds.max() > least else None


def _end_odds(scores: Scores, outside: Outside, is_arrow: bool) -> Floats:
    """That the connector starts, and that it ends, at each other stroke."""
    odds = outside.relations[:, _FROM : _TO + 1]
    # An arrow may end on a line, as a message does on a lifeline, but it takes more to believe so.
    on_line = is_arrow & scores.is_line[outside.labels][:, None] & (odds > _END_ON_LINE)
    odds = np.where(scores.is_connector[outside.labels][:, None] & ~on_line, IMPOSSIBLE, odds)
    return odds - _TEXT_END * (outside.labels == 0)[:, None]


def arrow_ends(scores: Scores, group: GroupScores, outside: Outside) -> Ends:
    """A stroke of what the arrow leaves, and one of what it reaches.

    They lie at different tips, unless the arrow is a loop. So it is tried running each way, and the likelier stands.
    """
    if not len(outside.rows):
        return None, None
    odds = _end_odds(scores, outside, is_arrow=True)
    gaps = scores.gaps_to_ends(group.rows, outside.rows)
    wrong_tip = _WRONG_TIP * np.maximum(gaps - gaps.min(axis=1, keepdims=True) - _AS_NEAR, 0)
    ways = (odds - wrong_tip, odds - wrong_tip[:, ::-1])
    likelier = max(ways, key=lambda way: np.maximum(way.max(axis=0), _FAINTEST_END).sum())
    source, target = (_strongest(outside, each, _FAINTEST_END) for each in likelier.T)
    return source, target


def line_ends(scores: Scores, group: GroupScores, outside: Outside) -> Ends:
    """A line has no direction, so its ends are told apart by which is nearer each end of the ink."""
    odds = _end_odds(scores, outside, is_arrow=False).max(axis=1)
    at_start = scores.gaps_to_ends(group.rows, outside.rows).argmin(axis=1) == 0
    source, target = (
        _strongest(outside, np.where(side, odds, IMPOSSIBLE), _FAINTEST_LINE_END) for side in (at_start, ~at_start)
    )
    return source, target
