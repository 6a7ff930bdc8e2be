"""The stroke graph network. Its stages are exported one by one, so that the app can rerun each on a few strokes."""

import torch
from torch import Tensor, nn

from sketchapp.recognition.features import PAIR_FEATURES, STROKE_FEATURES
from sketchapp.recognition.network import EDGE_WIDTH, LAYERS, RELATIONS, STATE_WIDTH

HEADS = 8
MESSAGE_WIDTH = 96
PAIR_WIDTH = 64
GATES = 4
DROPOUT = 0.12  # without it, the few real notebooks are learnt by heart


def perceptron(*widths: int) -> nn.Sequential:
    """Linear layers of these widths, with a ReLU between each two."""
    layers: list[nn.Module] = []
    for before, after in zip(widths, widths[1:], strict=False):
        layers += [nn.Linear(before, after), nn.ReLU()]
    return nn.Sequential(*layers[:-1])


class Pairing(nn.Module):
    """A hidden vector for each of some strokes and each of its neighbours."""

    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(STATE_WIDTH)
        self.own = nn.Linear(STATE_WIDTH, MESSAGE_WIDTH)
        self.other = nn.Linear(STATE_WIDTH, MESSAGE_WIDTH, bias=False)
        self.edge = nn.Linear(EDGE_WIDTH, MESSAGE_WIDTH, bias=False)

    def forward(self, states: Tensor, own: Tensor, neighbours: Tensor, edges: Tensor) -> Tensor:
        normed = self.norm(states)
        others = nn.functional.embedding(neighbours, self.other(normed))
        return (self.own(normed.index_select(0, own))[:, None] + others + self.edge(edges)).relu()


class Layer(nn.Module):
    """One round in which each stroke attends to its neighbours."""

    def __init__(self) -> None:
        super().__init__()
        self.pairing = Pairing()
        self.attention_output = nn.Linear(MESSAGE_WIDTH, HEADS)
        self.gathered = nn.Linear(MESSAGE_WIDTH, STATE_WIDTH)
        self.norm = nn.LayerNorm(STATE_WIDTH)
        self.think = perceptron(STATE_WIDTH, 2 * STATE_WIDTH, STATE_WIDTH)
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, states: Tensor, own: Tensor, neighbours: Tensor, edges: Tensor) -> Tensor:
        messages = self.pairing(states, own, neighbours, edges)
        spare = (neighbours == own[:, None])[..., None]
        # Weights that need not sum to one let a stroke count its neighbours, or ignore them all.
        weights = self.attention_output(messages).float().clamp(max=12).exp().masked_fill(spare, 0)
        weights = (weights / (2 + weights.sum(1, keepdim=True))).type_as(messages)
        heard = (messages * weights.repeat(1, 1, MESSAGE_WIDTH // HEADS)).sum(1)
        state = states.index_select(0, own) + self.gathered(self.dropout(2 * heard))
        return state + self.dropout(self.think(self.norm(state)))


class Head(nn.Module):
    """For some packs: a stroke's label scores, its relation scores for each neighbour, and how well its page fits."""

    def __init__(self, labels: int, packs: int = 1) -> None:
        super().__init__()
        self.pairing = Pairing()
        self.refine = nn.Linear(MESSAGE_WIDTH, PAIR_WIDTH)
        self.gate_output = nn.Linear(PAIR_WIDTH, GATES)
        self.think = perceptron(STATE_WIDTH + PAIR_WIDTH, STATE_WIDTH, STATE_WIDTH)
        self.label_output = nn.Linear(STATE_WIDTH, labels)
        self.relation_output = nn.Linear(PAIR_WIDTH, packs * len(RELATIONS))
        self.fit_output = nn.Linear(STATE_WIDTH, packs)
        for weights in self.think[-1].parameters():
            nn.init.zeros_(weights)

    def forward(self, states: Tensor, own: Tensor, neighbours: Tensor, edges: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        pairs = self.refine(self.pairing(states, own, neighbours, edges)).relu()
        gates = self.gate_output(pairs).sigmoid().masked_fill((neighbours == own[:, None])[..., None], 0)
        heard = (pairs * (gates / (1 + gates.sum(1, keepdim=True))).repeat(1, 1, PAIR_WIDTH // GATES)).sum(1)
        state = self.pairing.norm(states.index_select(0, own))
        state = state + self.think(torch.cat([state, heard.type_as(state)], 1))
        return self.label_output(state), self.relation_output(pairs), self.fit_output(state)


class StrokeNetwork(nn.Module):
    """The trunk, with one head that scores for every pack at once."""

    def __init__(self, labels: int, packs: int) -> None:
        super().__init__()
        self.stroke = perceptron(STROKE_FEATURES, 256, 256, STATE_WIDTH)
        self.pair = perceptron(PAIR_FEATURES, 96, EDGE_WIDTH)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.readout = Head(labels, packs)
        self.dropout = nn.Dropout(DROPOUT)

    def states(self, strokes: Tensor, neighbours: Tensor, pairs: Tensor) -> tuple[Tensor, Tensor]:
        """What the trunk gives to a head: each stroke's last state, and the edge to each neighbour."""
        states, edges, own = self.dropout(self.stroke(strokes).float()), self.pair(pairs), torch.arange(len(strokes))
        for layer in self.layers:
            states = layer(states, own, neighbours, edges)
        return states, edges

    def forward(self, strokes: Tensor, neighbours: Tensor, pairs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        states, edges = self.states(strokes, neighbours, pairs)
        return self.readout(states, torch.arange(len(strokes)), neighbours, edges)
