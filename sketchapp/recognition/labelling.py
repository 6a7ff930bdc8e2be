"""Turns a group of strokes into an item: its label, how sure that is, and what it connects to."""

import numpy as np

from sketchapp.ink.geometry import Floats
from sketchapp.recognition.confidence import confidence, evidence
from sketchapp.recognition.figures import is_oblong
from sketchapp.recognition.reading import Alternative, Correction, Item
from sketchapp.recognition.scores import IMPOSSIBLE, GroupScores, Scores, log_softmax
from sketchapp.recognition.vocabulary import CONNECTORS, OTHER, SHAPE, TEXT, Role

_SAME, _FROM, _TO, _OF, _LINK = range(5)
_FAINTEST_END = -4.0  # log-odds: the best candidate for an end is usually right, even when the network doubts it
_FAINTEST_LINE_END = -2.0  # log-odds: many lines join nothing
_END_ON_LINE = 0.0  # log-odds
_TEXT_END = 1.0  # log-odds against an end on writing, whose many strokes each have a chance to outscore a shape
_FEWEST_VOTES = 0.06  # for each of a line's first few strokes, to name a shape
_SURE_END = 2.0  # log-odds past which an end stands, whatever the geometry
_OPEN_END = 0.45  # of an arrow's size: an end so far from a shape does not meet it


def label_chances(group: GroupScores) -> Floats:
    """Strokes of one item see each other, so their votes count for less than independent ones."""
    return np.exp(log_softmax(group.labels.clip(min=-9).sum(axis=0) / len(group.rows) ** 0.7))


def _allowed(scores: Scores, correction: Correction) -> list[int]:
    vocabulary = scores.vocabulary
    if correction.kind == TEXT:
        return [0]
    if correction.label in vocabulary.symbols:
        return [vocabulary.labels.index(correction.label)]
    alike = [at for at, symbol in enumerate(vocabulary.symbols.values(), 1) if correction.figure in symbol.figures]
    return alike or list(range(correction.kind == SHAPE, len(vocabulary.labels)))


def members(group: GroupScores) -> np.ndarray:
    """Which of each stroke's neighbours are in the group."""
    if len(group.rows) < 64:  # where comparing all is quicker than sorting
        return (group.neighbours[..., None] == group.rows).any(axis=2)
    return np.isin(group.neighbours, group.rows)


def _turned_box_mended(scores: Scores, group: GroupScores, chances: Floats) -> Floats:
    """People draw diamonds so loosely that the network takes a turned rectangle for one. Its sides tell them apart."""
    labels, outlines = scores.vocabulary.labels, scores.network.graph.outlines
    if labels[chances.argmax()] != "diamond" or "rectangle" not in labels:
        return chances
    if not is_oblong((outlines.points[group.rows] + outlines.centre[group.rows, None]).ravel()):
        return chances
    swapped, pair = chances.copy(), [labels.index("diamond"), labels.index("rectangle")]
    swapped[pair] = chances[pair[::-1]]
    return swapped


def describe(scores: Scores, group: GroupScores, chances: Floats, correction: Correction | None = None) -> Item:
    vocabulary, ids = scores.vocabulary, scores.network.graph.ids
    strokes = tuple(ids[group.rows].tolist())
    inside = members(group)
    chances = _turned_box_mended(scores, group, chances)
    ranked = np.lexsort((-group.labels.sum(axis=0), -chances)).tolist()  # the faintest chances are all equal
    allowed = _allowed(scores, correction or Correction(strokes, TEXT if chances[0] > 0.5 else SHAPE))
    best = next(at for at in ranked if at in allowed)
    label, role = vocabulary.labels[best], vocabulary.role(vocabulary.labels[best])
    sureness = 1.0 if correction else confidence(SHAPE if best else TEXT, evidence(group, inside, best))

    others = group.neighbours[~inside]
    relations = group.relations[~inside]
    order = np.argsort(ids[others], kind="stable")  # so that ties fall the same way whatever the rows
    others, relations = others[order], relations[order]
    other_labels = scores.labels[others].argmax(axis=1)
    links = (
        ids[others[(relations[:, _LINK] > 0) & ((other_labels != best) | (role is Role.NODE and best > 0))]]
        if scores.net_columns
        else ids[:0]
    )

    def strongest(odds: Floats, least: float) -> int | None:
        return int(ids[others[odds.argmax()]]) if len(odds) and odds.max() > least else None

    source = target = of = None
    if best == 0:
        of = _owner(scores, others, relations[:, _OF], other_labels, len(strokes))
    elif role in CONNECTORS:
        # An arrow may end on a line, as a message does on a lifeline, but it takes more to believe so.
        on_line = (role is Role.ARROW) & scores.is_line[other_labels][:, None] & (relations > _END_ON_LINE)
        relations = np.where(scores.is_connector[other_labels][:, None] & ~on_line, IMPOSSIBLE, relations)
        relations = relations - _TEXT_END * (other_labels == 0)[:, None]
        if role is Role.ARROW:
            source, target = strongest(relations[:, _FROM], _FAINTEST_END), strongest(relations[:, _TO], _FAINTEST_END)
            leaving, arriving = relations[:, [_FROM, _TO]].max(axis=0, initial=IMPOSSIBLE)
            if _FAINTEST_END < min(leaving, arriving) < _SURE_END:
                met = others[relations[:, [_FROM, _TO]].argmax(axis=0)]
                gaps = scores.gaps_to_ends(group.rows, met)
                # Both lie at one end, and the other end is in the open: that is no loop, so the weaker goes.
                if gaps[0].argmin() == gaps[1].argmin() and gaps.max(axis=1).min() > _OPEN_END:
                    source, target = (source, None) if leaving > arriving else (None, target)
        else:
            # A line has no direction, so its ends are told apart by which is nearer each end of the ink.
            odds = relations[:, _FROM : _TO + 1].max(axis=1)
            at_start = scores.gaps_to_ends(group.rows, others).argmin(axis=1) == 0
            source, target = (
                strongest(np.where(side, odds, IMPOSSIBLE), _FAINTEST_LINE_END) for side in (at_start, ~at_start)
            )
        if correction:
            source, target = (
                mine if said is None else said
                for mine, said in ((source, correction.source), (target, correction.target))
            )
    alternatives = tuple(Alternative(vocabulary.labels[at], round(float(chances[at]), 3)) for at in ranked[:5] if at)
    return Item(
        TEXT if best == 0 else SHAPE, strokes, None if best == 0 else label or OTHER,
        confidence=round(sureness, 3), alternatives=() if best == 0 else alternatives[:4],
        source=source, target=target, of=of, links=tuple(sorted(set(links.tolist()))),
        pinned=correction is not None, keep_ink=bool(correction and correction.keep_ink),
    )  # fmt: skip


def _owner(scores: Scores, others: np.ndarray, odds: Floats, labels: np.ndarray, count: int) -> int | None:
    """The shape stroke that most of a line's strokes say they name."""
    rows, first, which = np.unique(others, return_index=True, return_inverse=True)
    votes = np.bincount(which, (0.5 + 0.5 * np.tanh(odds / 2)) * (labels > 0), len(rows))
    order = np.argsort(first)
    if not len(rows) or votes.max() < _FEWEST_VOTES * min(count, 4):
        return None
    return int(scores.network.graph.ids[rows[order][votes[order].round(4).argmax()]])
