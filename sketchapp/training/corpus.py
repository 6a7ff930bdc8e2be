"""Labelled ink pages in the light form that training works on."""

import json
import lzma
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from sketchapp.ink.geometry import Points


@dataclass
class LabelledPage:
    paths: list[Points] = field(default_factory=list)
    items: list[dict[str, Any]] = field(default_factory=list)
    links: list[list[int]] | None = None
    writer: str = ""
    pack: str = "general"

    def ink(self, item: dict[str, Any]) -> list[Points]:
        return [self.paths[index] for index in sorted(item["strokes"])]


def load_set(corpus: Path, name: str, part: str = "train") -> list[LabelledPage]:
    with lzma.open(corpus / f"{name}.{part}.jsonl.xz", "rt", encoding="utf-8") as lines:
        return [
            LabelledPage(
                [np.array(stroke["x"]) + 1j * np.array(stroke["y"]) for stroke in page["strokes"]],
                page["items"],
                page.get("links"),
                page.get("writer", ""),
            )
            for page in map(json.loads, lines)
        ]
