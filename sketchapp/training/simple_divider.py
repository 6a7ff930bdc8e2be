"""Train the simple divider, the small decision tree that some of the library's features consult."""

import argparse
import json
from pathlib import Path

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from sketchapp.features import stroke_table
from sketchapp.features.context import SIMPLE_DIVIDER_FEATURES
from sketchapp.ink.stroke import Stroke
from sketchapp.training.corpus import load_set


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--out", type=Path, default=Path("models"))
    options = parser.parse_args()
    tables, kinds = [], list[bool]()
    for page in (
        page for name in ("flowchart", "circuits", "coursework", "statics") for page in load_set(options.corpus, name)
    ):
        is_text = {stroke: item["kind"] == "text" for item in page.items for stroke in item["strokes"]}
        tables.append(
            stroke_table(
                [Stroke(at, path) for at, path in enumerate(page.paths)], SIMPLE_DIVIDER_FEATURES, list(is_text)
            )
        )
        kinds += is_text.values()
    tree = DecisionTreeClassifier(max_leaf_nodes=16, random_state=0).fit(np.concatenate(tables), kinds).tree_
    nodes = [
        [int(tree.value[at].argmax())]
        if left < 0
        else [int(tree.feature[at]), round(float(tree.threshold[at]), 3), int(left), int(right)]
        for at, (left, right) in enumerate(zip(tree.children_left, tree.children_right, strict=True))
    ]
    (options.out / "simple-divider.json").write_text(json.dumps(nodes) + "\n")


if __name__ == "__main__":
    main()
