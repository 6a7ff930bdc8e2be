"""Whether editing ever changes what a diagram means, and how large its file is: python -m benchmarks.editing CORPUS"""

import tempfile
from collections import Counter
from pathlib import Path

import sketchapp
from benchmarks.common import Corpus, row, run
from sketchapp.document.sketch import Sketch
from tests.editing import Desk

SETS = {
    "flowchart": "flowchart",
    "circuits": "logic",
    "coursework": "logic",
    "uml-composed": "uml",
    "euler-composed": "euler",
    "mindmap-composed": "mindmap",
    "notes": "general",
}
NO_DIAGRAM = ("prose", "maths", "list", "code", "table")  # topics of notebook pieces


def meaning(corpus: Corpus) -> None:
    """Each page is moved, scaled, resized, restyled, themed, aligned, tidied, arranged, copied and reopened."""
    row("set", "pages", "edits", "edits that changed a label, text, edge, link, containment or truth table")
    for name, pack in SETS.items():
        pages = zip(sketchapp.read_pages(corpus.path(name)), corpus.truths(name), strict=True)
        diagrams = [page for page, truth in pages if truth.get("topic") not in NO_DIAGRAM]
        faults = Counter[str]()
        for seed, page in enumerate(diagrams):
            sketch = Sketch(stroke.rounded() for stroke in page.sketch.in_order())
            sketch.facts["pack"] = pack
            faults.update(
                f"{action} ({', '.join(parts)})" for action, parts in Desk(sketch, seed).changes(len(Desk.ACTIONS))
            )
        row(name, len(diagrams), len(diagrams) * len(Desk.ACTIONS), dict(faults) or 0)


def size(corpus: Corpus) -> None:
    """Of people's own Xournal++ notebooks that hold only ink and text, and of the recognised sketch made from each."""
    row("notebook", "strokes", "its kB", "the sketch's kB")
    with tempfile.TemporaryDirectory() as folder:
        for path in sorted((corpus.folder / "formats").glob("*.xo[jp]*")):
            sketchapp.convert(path, target := Path(folder) / f"{path.name}.sketch")
            (page,) = sketchapp.read_pages(target)
            if len(page.sketch.strokes) >= 50:
                row(path.name, len(page.sketch.strokes), path.stat().st_size / 1e3, target.stat().st_size / 1e3)


if __name__ == "__main__":
    run(__doc__, meaning, size)
