"""Cuts a cluster of bonded strokes into items, from the network's opinion of each pair."""

import heapq
from collections import defaultdict

import numpy as np

from sketchapp.recognition.scores import GroupScores

_DISAGREEMENT = 0.4  # how much it counts against a pair that their likely labels differ
_TEXT_BIAS = -1.4  # log-odds added to a pair of text strokes: for new writers the network joins lines too readily
_AGREED = -0.5  # log probability: strokes that are each this sure of one label do not disagree


def is_plainly_whole(cluster: GroupScores) -> bool:
    """A quick look that settles most clusters: all of `pair_evidence` would be in favour."""
    best = cluster.labels[0].argmax()
    if cluster.labels[:, best].min() < _AGREED:
        return False
    bonds = cluster.relations[..., 0][cluster.inside & (cluster.neighbours != cluster.rows[:, None])]
    return bool(bonds.min(initial=np.inf) > -_TEXT_BIAS)


def pair_evidence(cluster: GroupScores, net_columns: list[int]) -> dict[tuple[int, int], float]:
    """Log-odds that two strokes share an item, by their places in the cluster."""
    order = np.argsort(cluster.rows)
    places = order[np.searchsorted(cluster.rows, cluster.neighbours, sorter=order).clip(max=len(order) - 1)]
    first, slot = np.nonzero((cluster.rows[places] == cluster.neighbours) & (places != np.arange(len(order))[:, None]))
    second = places[first, slot]
    chances = np.exp(cluster.labels)
    agreement = np.log((chances[first] * chances[second]).sum(axis=1) + 1e-4)
    odds = cluster.relations[first, slot, 0].clip(-8, 8) + _DISAGREEMENT * np.minimum(agreement + 1, 0)
    odds += _TEXT_BIAS * chances[first, 0] * chances[second, 0]
    pairs, which = np.unique(np.minimum(first, second) * len(order) + np.maximum(first, second), return_inverse=True)
    odds = np.bincount(which, odds) / np.bincount(which)
    first, second = np.divmod(pairs, len(order))
    # Two strokes of one net need not touch, so their being apart says nothing.
    in_net = chances[:, net_columns].sum(axis=1) > 0.5
    telling = (odds > 0) | ~(in_net[first] & in_net[second])
    return dict(
        zip(zip(first[telling].tolist(), second[telling].tolist(), strict=True), odds[telling].tolist(), strict=True)
    )


def partition(count: int, evidence: dict[tuple[int, int], float]) -> list[list[int]]:
    """Merge the two groups with most evidence between them, for as long as that evidence is in favour."""
    groups = {place: [place] for place in range(count)}
    between: dict[int, dict[int, float]] = defaultdict(dict)
    for (first, second), odds in evidence.items():
        between[first][second] = between[second][first] = odds
    queue = [(-odds, *pair) for pair, odds in evidence.items() if odds > 0]
    heapq.heapify(queue)
    while queue:
        negated, kept, merged = heapq.heappop(queue)
        if between[kept].get(merged) != -negated:
            continue
        if len(between[kept]) < len(between[merged]):
            kept, merged = merged, kept
        groups[kept] += groups.pop(merged)
        for other, odds in between.pop(merged).items():
            del between[other][merged]
            if other != kept:
                total = between[kept][other] = between[other][kept] = between[kept].get(other, 0) + odds
                if total > 0:
                    heapq.heappush(queue, (-total, kept, other))
    return sorted(sorted(group) for group in groups.values())
