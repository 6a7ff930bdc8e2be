"""What Tidy and Arrange leave lying on what, on real diagrams, as the canvas shows them."""

import itertools
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from random import Random

import shapely

import sketchapp
from benchmarks.common import Corpus, row, run, timed
from sketchapp.arranging.plan import Block, Label, Link, Plan
from sketchapp.arranging.whole import LAYOUTS, arranged
from sketchapp.beautify.diagram import Diagram
from sketchapp.document.elements import BESIDE
from sketchapp.document.sketch import Edit, Sketch
from sketchapp.editing.arrange import arrange
from sketchapp.editing.belonging import Belonging, ground_of
from sketchapp.editing.drafts import Elements
from sketchapp.editing.editor import Editor
from sketchapp.editing.tidy import tidy
from sketchapp.engine.loading import LoadedPack
from sketchapp.ink.geometry import Box, as_line

COLUMNS = (
    "pages", "connectors", "labels", "labels on a line", "labels on text", "connectors through a node", "crossings",
    "nodes on a node", "meanings changed", "changed again", "slowest, ms",
)  # fmt: skip
_GRAZING = 2.0  # pixels by which things may overlap unseen


def faults(diagram: Diagram, pack: str) -> Counter[str]:
    """Among the connectors that join two things, their labels, and what they join."""
    editor = Editor(Elements.of(diagram, pack))
    belonging, elements = Belonging(editor), list(editor.before)
    grounds = {each.key: ground_of(editor, each) for each in elements}
    lines = [
        as_line(each.form.outline) if each.form else grounds[each.key] for each in elements if not each.item.is_text
    ]
    labels = [key for keys in belonging.labels.values() for key in keys]
    labels += [each.key for each in elements if each.stands == BESIDE and each.item.of in belonging.joined]
    inner = {key: ground.buffer(-_GRAZING * editor.pixel(editor[key])) for key, ground in grounds.items()}
    nodes = [key for key in belonging.joined if editor[key].form and belonging.joined.isdisjoint(belonging.held[key])]
    counts = Counter(connectors=len(belonging.ends), labels=len(labels))
    for key in labels:
        counts["labels on a line"] += bool(shapely.intersects(inner[key], lines).any())
        texts = (each.key for each in elements if each.item.is_text and each.key != key)
        counts["labels on text"] += any(inner[key].intersects(inner[other]) for other in texts)
    for key, ends in belonging.ends.items():
        counts["connectors through a node"] += any(grounds[key].crosses(inner[at]) for at in nodes if at not in ends)
    for one, other in itertools.combinations(belonging.ends, 2):
        counts["crossings"] += grounds[one].crosses(grounds[other])
    for one, other in itertools.combinations(nodes, 2):
        counts["nodes on a node"] += inner[one].intersects(inner[other])
    return counts


def meaning(diagram: Diagram) -> list[object]:
    def key(item: object) -> object:
        return getattr(item, "key", None)

    return [
        (item.key, item.label, item.text, *map(key, diagram.ends(item)), key(diagram.reading.item_of(item.of)))
        + (() if item.is_text else (key(diagram.container(item)),) if diagram.layout(item) else ())
        + (connector[1:] if (connector := diagram.connector(item)) else ())
        for item in diagram.reading
    ]


def _edit(diagram: Diagram, pack: str, way: str) -> Edit:
    return tidy(diagram, pack) if way == "tidy" else arrange(diagram, pack, way)


def measured(sketches: Iterable[Sketch], loaded: LoadedPack, way: str) -> Counter[str]:
    counts, pack = Counter[str](), loaded.pack.name
    for sketch in map(Sketch.copy, sketches):
        if way != "as drawn":
            before, started = meaning(diagram := loaded.diagram(sketch)), time.thread_time()
            sketch.apply(_edit(diagram, pack, way))
            counts["slowest, ms"] = max(counts["slowest, ms"], round(1000 * (time.thread_time() - started)))
            counts["meanings changed"] += meaning(diagram := loaded.diagram(sketch)) != before
            counts["changed again"] += bool(_edit(diagram, pack, way))
        counts.update(faults(loaded.diagram(sketch), pack), pages=1)
    return counts


def _diagrams(corpus: Corpus, name: str, loaded: LoadedPack) -> Iterator[Sketch]:
    """The pages on which at least two connectors are labelled as joining things."""
    for page in sketchapp.read_pages(corpus.path(name)):
        if sum(item.source is not None and item.target is not None for item in page.labels) >= 2:
            sketch = Sketch(page.sketch.in_order())
            sketch.reading = loaded.read_sketch(sketch)
            yield sketch


def overlaps(corpus: Corpus) -> None:
    row("set", "way", *COLUMNS)
    for name, pack in (("flowchart", "flowchart"), ("notes", "general")):
        loaded = sketchapp.load_pack(pack)
        sketches = list(_diagrams(corpus, name, loaded))
        for way in ("as drawn", "tidy", *LAYOUTS):
            counts = measured(sketches, loaded, way)
            row(name, way, *(counts[column] for column in COLUMNS))


def made_up(count: int, seed: int, extra: float) -> Plan:
    """A tree of boxes scattered at random, with `extra` more links a node. A third of the links have labels."""
    random, side = Random(seed), 250 * count**0.5
    places = [complex(random.uniform(0, side), random.uniform(0, side)) for _ in range(count)]
    blocks = {key: Block(Box.at(place, random.uniform(80, 160), 60)) for key, place in enumerate(places)}
    pairs = [(random.randrange(max(key - 12, 0), key), key) for key in range(1, count)]
    pairs += [(key, key + random.randrange(1, 20)) for key in random.choices(range(count), k=round(extra * count))]
    links = [
        Link(count + at, source, target % count, labels=(Label(9 * count + at, 60 + 20j),) if at % 3 == 0 else ())
        for at, (source, target) in enumerate(pairs)
    ]
    return Plan(blocks, links)


def large(corpus: Corpus) -> None:
    """Processor seconds for the geometry of one connected diagram."""
    arranged(made_up(5, 0, 0), "layered")  # so that imports are not timed
    row("nodes", "links", *LAYOUTS)
    for count, extra in ((20, 0.25), (200, 0), (200, 0.25)):
        plan = made_up(count, 0, extra)
        row(count, len(plan.links), *(timed(partial(arranged, plan, way), time.process_time) for way in LAYOUTS))


if __name__ == "__main__":
    run(__doc__, overlaps, large)
