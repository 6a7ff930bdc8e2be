"""Labelled ink pages in the light form that training works on."""

import json
import lzma
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from sketchapp.ink.geometry import Points


@dataclass
class LabelledPage:
    """Strokes in drawing order, and items as in an ink page."""

    paths: list[Points] = field(default_factory=list)
    items: list[dict[str, Any]] = field(default_factory=list)
    links: list[list[int]] | None = None
    writer: str = ""
    pack: str = "general"
    topic: str = ""  # of a piece of a notebook

    def ink(self, item: dict[str, Any]) -> list[Points]:
        return [self.paths[index] for index in sorted(item["strokes"])]

    def redrawn(self, inks: Mapping[int, list[Points]]) -> "LabelledPage":
        """The page with some strokes each replaced by any number of others."""
        every = [inks.get(at, [path]) for at, path in enumerate(self.paths)]
        starts = np.cumsum([0, *map(len, every)]).tolist()
        items = [
            item | {"strokes": [new for at in item["strokes"] for new in range(starts[at], starts[at + 1])]}
            for item in self.items
        ]
        return replace(self, paths=[path for ink in every for path in ink], items=items)


def load_set(corpus: Path, name: str, part: str = "train") -> list[LabelledPage]:
    """Every page of one part of a set."""
    with lzma.open(corpus / f"{name}.{part}.jsonl.xz", "rt", encoding="utf-8") as lines:
        return [
            LabelledPage(
                [np.array(stroke["x"]) + 1j * np.array(stroke["y"]) for stroke in page["strokes"]],
                page["items"],
                page.get("links"),
                page.get("writer", ""),
                topic=page.get("topic", ""),
            )
            for page in map(json.loads, lines)
        ]
