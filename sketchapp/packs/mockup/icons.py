"""The icons of a mock-up: what each is called on a page, and its clean lines in shares of its box."""

from typing import NamedTuple

import numpy as np

from sketchapp.ink.geometry import Box, Points
from sketchapp.render import curves


class Icon(NamedTuple):
    """`name` is for screen readers, and `how` for the help card."""

    name: str
    sign: str  # that stands for it in HTML
    how: str
    lines: tuple[Points, ...]


def _runs(*runs: list[complex]) -> tuple[Points, ...]:
    return tuple(map(curves.polyline, runs))


_RING = curves.ellipse(Box(0, 0, 1, 1))
_TEETH = 0.5 + 0.5j + np.tile([0.5, 0.5, 0.38, 0.38], 8) * np.exp(2j * np.pi * (np.arange(32) - 0.5) / 32)
_SHOULDERS = curves.through(np.array([0.25 + 0.92j, 0.32 + 0.66j, 0.5 + 0.55j, 0.68 + 0.66j, 0.75 + 0.92j]))
_SHARE = tuple(curves.disc(centre, 0.14) for centre in (0.14 + 0.5j, 0.86 + 0.14j, 0.86 + 0.86j))
ICONS = {
    "avatar": Icon(
        "Account", "👤", "a head and shoulders in a ring", (_RING, curves.disc(0.5 + 0.4j, 0.15), _SHOULDERS)
    ),
    "back": Icon("Back", "‹", "an angle that points left", _runs([1, 0.5j, 1 + 1j])),
    "forward": Icon("Forward", "›", "an angle that points right", _runs([0, 1 + 0.5j, 1j])),
    "leftarrow": Icon("Back", "←", "a short arrow to the left", _runs([0.4, 0.5j, 0.4 + 1j], [0.5j, 1 + 0.5j])),
    "cancel": Icon(
        "Close", "✕", "a cross in a ring", (_RING, *_runs([0.3 + 0.3j, 0.7 + 0.7j], [0.7 + 0.3j, 0.3 + 0.7j]))
    ),
    "plus": Icon(
        "Add", "+", "a plus in a ring", (_RING, *_runs([0.5 + 0.22j, 0.5 + 0.78j], [0.22 + 0.5j, 0.78 + 0.5j]))
    ),
    "menu": Icon("Menu", "☰", "three bars", _runs([0, 1], [0.5j, 1 + 0.5j], [1j, 1 + 1j])),
    "play": Icon("Play", "▶", "a triangle that points right", (curves.polygon([0, 1 + 0.5j, 1j]),)),
    "search": Icon(
        "Search", "🔍", "a lens with a handle", (curves.disc(0.34 + 0.34j, 0.34), *_runs([0.58 + 0.58j, 1 + 1j]))
    ),
    "settings": Icon("Settings", "⚙", "a cog", (curves.polygon(_TEETH), curves.disc(0.5 + 0.5j, 0.17))),
    "share": Icon(
        "Share", "⤴", "three joined dots", (*_SHARE, *_runs([0.27 + 0.44j, 0.73 + 0.2j], [0.27 + 0.56j, 0.73 + 0.8j]))
    ),
}
