"""The handwriting network again in NumPy, with its gradients, so that it can be trained further without PyTorch.

Each layer returns its output and a function that takes the gradient of that output back to its input, noting the
gradients of its weights on the way. A test holds the outputs equal to those of the network that the app runs.
"""

from collections.abc import Callable

import numpy as np

from sketchapp.ink.geometry import Floats
from sketchapp.recognition.handwriting.network import Weights
from sketchapp.recognition.scores import log_softmax

Backward = Callable[[Floats], Floats]
Layer = Callable[[Floats], tuple[Floats, Backward]]

_NORM_EPSILON = 1e-5
_WAYS = ("l0", "l0_reverse")


def _flat(x: Floats) -> Floats:
    return x.reshape(-1, x.shape[-1])


def _chain(*layers: Layer) -> Layer:
    def forward(x: Floats) -> tuple[Floats, Backward]:
        backwards = []
        for layer in layers:
            x, backward = layer(x)
            backwards.append(backward)

        def back(gradient: Floats) -> Floats:
            for backward in reversed(backwards):
                gradient = backward(gradient)
            return gradient

        return x, back

    return forward


def _residual(*layers: Layer) -> Layer:
    def forward(x: Floats) -> tuple[Floats, Backward]:
        change, back = _chain(*layers)(x)
        return x + change, lambda gradient: gradient + back(gradient)

    return forward


def _relu(x: Floats) -> tuple[Floats, Backward]:
    return np.maximum(x, 0), lambda gradient: gradient * (x > 0)


def _halved(x: Floats) -> tuple[Floats, Backward]:
    return x.reshape(len(x), -1, 2 * x.shape[2]), lambda gradient: gradient.reshape(x.shape)


def _windows(x: Floats) -> tuple[Floats, Backward]:
    """Each step beside its two neighbours."""

    def back(gradient: Floats) -> Floats:
        earlier, own, later = np.split(gradient, 3, axis=2)
        own = own.copy()
        own[:, :-1] += earlier[:, 1:]
        own[:, 1:] += later[:, :-1]
        return own

    padded = np.pad(x, ((0, 0), (1, 1), (0, 0)))
    return np.concatenate([padded[:, :-2], x, padded[:, 2:]], axis=2), back


class TrainableNetwork:
    """Arrays are (lines, steps, features). `gradients` is filled by the functions that `front` and `body` return."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.gradients: Weights = {}
        self.front = _chain(
            _halved, _windows, self._linear("entry"), _relu, self._convolution("fine"), _halved, self._linear("widen")
        )
        self.body = _chain(
            *(self._convolution(f"body.{at}") for at in range(3)),
            *(
                _residual(self._norm(f"{name}.norm"), self._lstm(f"{name}.lstm"), self._linear(f"{name}.mix"))
                for name in ("body.3", "body.4")
            ),
            self._norm("body.5"),
            self._linear("output"),
        )

    def scores(self, points: Floats) -> Floats:
        """Log probabilities, for lines' features."""
        return log_softmax(self.body(self.front(points)[0])[0])

    def _convolution(self, name: str) -> Layer:
        gather, mix = self._linear(f"{name}.gather"), self._linear(f"{name}.mix")
        return _residual(self._norm(f"{name}.norm"), _windows, gather, _relu, mix)

    def _linear(self, name: str) -> Layer:
        def forward(x: Floats) -> tuple[Floats, Backward]:
            matrix = self.weights[f"{name}.weight"]

            def back(gradient: Floats) -> Floats:
                self.gradients[f"{name}.weight"] = _flat(gradient).T @ _flat(x)
                self.gradients[f"{name}.bias"] = _flat(gradient).sum(axis=0)
                return (_flat(gradient) @ matrix).reshape(x.shape)

            return (_flat(x) @ matrix.T + self.weights[f"{name}.bias"]).reshape(*x.shape[:2], -1), back

        return forward

    def _norm(self, name: str) -> Layer:
        """Its own weights are left as they are."""

        def forward(x: Floats) -> tuple[Floats, Backward]:
            centred = x - x.mean(axis=2, keepdims=True)
            deviation = np.sqrt((centred**2).mean(axis=2, keepdims=True) + _NORM_EPSILON)
            standard, scale = centred / deviation, self.weights[f"{name}.weight"]

            def back(gradient: Floats) -> Floats:
                scaled = gradient * scale
                along = (scaled * standard).mean(axis=2, keepdims=True)
                return (scaled - scaled.mean(axis=2, keepdims=True) - standard * along) / deviation

            return standard * scale + self.weights[f"{name}.bias"], back

        return forward

    def _lstm(self, name: str) -> Layer:
        """Both directions run together: the second sees the steps in reverse."""

        def both(kind: str) -> Floats:
            return np.stack([self.weights[f"{name}.{kind}_{way}"] for way in _WAYS])

        def forward(x: Floats) -> tuple[Floats, Backward]:
            from_input, from_hidden = both("weight_ih"), both("weight_hh")
            lines, steps, _ = x.shape
            inputs = np.stack([x, x[:, ::-1]]).swapaxes(1, 2).reshape(2, steps * lines, -1)
            sums = inputs @ from_input.swapaxes(1, 2) + (both("bias_ih") + both("bias_hh"))[:, None]
            hidden, back_in_time = _recur(sums.reshape(2, steps, lines, -1), from_hidden)

            def back(gradient: Floats) -> Floats:
                forwards, backwards = np.split(gradient, 2, axis=2)
                by_sum = back_in_time(np.stack([forwards, backwards[:, ::-1]]).swapaxes(1, 2)).reshape(sums.shape)
                earlier = hidden[:, :-1].reshape(2, steps * lines, -1)
                for way, suffix in enumerate(_WAYS):
                    self.gradients[f"{name}.weight_ih_{suffix}"] = by_sum[way].T @ inputs[way]
                    self.gradients[f"{name}.weight_hh_{suffix}"] = by_sum[way].T @ earlier[way]
                by_input = (by_sum @ from_input).reshape(2, steps, lines, -1)
                return (by_input[0] + by_input[1, ::-1]).swapaxes(0, 1)

            return np.concatenate([hidden[0, 1:], hidden[1, :0:-1]], axis=2).swapaxes(0, 1), back

        return forward


def _recur(sums: Floats, from_hidden: Floats) -> tuple[Floats, Backward]:
    """The hidden states, after a first one of zeros. `sums` are (ways, steps, lines, gates), from the input alone."""
    ways, steps, lines, _ = sums.shape
    width = from_hidden.shape[2]
    hidden, cells = np.zeros((2, ways, steps + 1, lines, width), np.float32)
    gates = np.empty((ways, steps, lines, 4, width), np.float32)  # admit, keep, candidate, show
    half = np.array([0.5, 0.5, 1, 0.5], np.float32)[:, None]  # a sigmoid is tanh at half the scale, raised by a half
    transposed = np.ascontiguousarray(from_hidden.swapaxes(1, 2))
    for step in range(steps):
        total = (sums[:, step] + hidden[:, step] @ transposed).reshape(ways, lines, 4, width)
        gates[:, step] = np.tanh(total * half) * half + (1 - half)
        admit, keep, candidate, show = gates[:, step].transpose(2, 0, 1, 3)
        cells[:, step + 1] = keep * cells[:, step] + admit * candidate
        hidden[:, step + 1] = show * np.tanh(cells[:, step + 1])

    def back(by_hidden: Floats) -> Floats:
        admit, keep, candidate, show = np.moveaxis(gates, 3, 0)
        squashed = np.tanh(cells[:, 1:])
        into_cell = show * (1 - squashed**2)
        by_sum = np.stack([candidate, cells[:, :-1], admit, squashed], axis=3) * (half**2 - (gates + half - 1) ** 2)
        later_hidden = later_cell = np.zeros((ways, lines, width), np.float32)
        for step in reversed(range(steps)):
            own = by_hidden[:, step] + later_hidden
            cell = own * into_cell[:, step] + later_cell
            by_sum[:, step, :, :3] *= cell[:, :, None]
            by_sum[:, step, :, 3] *= own
            later_hidden, later_cell = by_sum[:, step].reshape(ways, lines, -1) @ from_hidden, cell * keep[:, step]
        return by_sum

    return hidden, back
