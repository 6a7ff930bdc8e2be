"""The handwriting network: convolutions over the pen's path, two bidirectional LSTMs and a CTC output."""

import torch
from torch import Tensor, nn

from sketchapp.recognition.handwriting.alphabet import ALPHABET
from sketchapp.recognition.handwriting.encoding import FEATURES


def _windows(x: Tensor) -> Tensor:
    """Each step beside its two neighbours. A matrix product over these trains faster on a CPU than Conv1d."""
    x = nn.functional.pad(x, (0, 0, 1, 1))
    return torch.cat([x[:, :-2], x[:, 1:-1], x[:, 2:]], dim=2)


def _halved(x: Tensor) -> Tensor:
    return x.reshape(x.shape[0], -1, 2 * x.shape[2])


class Convolution(nn.Module):
    """A residual layer that sees each point with its two neighbours."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.gather = nn.Linear(3 * width, width)
        self.mix = nn.Linear(width, width)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.mix(self.gather(_windows(self.norm(x))).relu())


class Recurrence(nn.Module):
    """A residual, bidirectional LSTM layer."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.lstm = nn.LSTM(width, hidden, bidirectional=True, batch_first=True)
        self.mix = nn.Linear(2 * hidden, width)
        self.dropout = nn.Dropout(0.1)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.dropout(self.mix(self.lstm(self.norm(x))[0]))


class HandwritingNetwork(nn.Module):
    """From a pen's path to the scores of each class at each frame."""

    def __init__(self, fine: int = 128, width: int = 256, hidden: int = 160) -> None:
        super().__init__()
        self.entry = nn.Linear(6 * FEATURES, fine)
        self.fine = Convolution(fine)
        self.widen = nn.Linear(2 * fine, width)
        self.body = nn.Sequential(
            Convolution(width), Convolution(width), Convolution(width),
            Recurrence(width, hidden), Recurrence(width, hidden), nn.LayerNorm(width),
        )  # fmt: skip
        self.output = nn.Linear(width, len(ALPHABET) + 1)

    def forward(self, points: Tensor) -> tuple[Tensor, Tensor]:
        """From (lines, points, features) to log probabilities (lines, frames, classes) and the states behind them."""
        fine = self.fine(self.entry(_windows(_halved(points))).relu())
        states = self.body(self.widen(_halved(fine)))
        return self.output(states).float().log_softmax(-1), states
