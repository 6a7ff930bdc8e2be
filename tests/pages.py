"""Sketches whose reading is given, so that tests of what is done with a reading do not rest on the models."""

from dataclasses import replace

from sketchapp.document.sketch import Sketch
from sketchapp.document.sketch_file import whole_file
from sketchapp.packs.demo_pen import DemoPen
from sketchapp.recognition.reading import Alternative, Change, Item

SURE, UNSURE = 0.999, 0.03


class Given:
    def __init__(self, pack, seed=1):
        self.pack, self.pen, self.items = pack, DemoPen(seed), []

    def _item(self, draw, kind, value, confidence, **more):
        start = len(self.pen.strokes)
        draw(self.pen)
        strokes = tuple(stroke.id for stroke in self.pen.strokes[start:])
        said = {"text": value} if kind == "text" else {"label": value}
        guesses = (Alternative(value, confidence),)
        self.items.append(Item(kind, strokes, confidence=confidence, alternatives=guesses, **said, **more))
        return strokes[0]

    def shape(self, label, draw, confidence=SURE, **more):
        return self._item(draw, "shape", label, confidence, **more)

    def text(self, text, place, confidence=SURE, written=None, **more):
        return self._item(lambda pen: pen.write(written or text, place), "text", text, confidence, **more)

    def change(self, key, **fields):
        self.items = [replace(item, **fields) if item.key == key else item for item in self.items]

    def sketch(self):
        sketch = Sketch(self.pen.strokes)
        sketch.facts["pack"] = self.pack
        sketch.reading.apply(Change([], self.items))
        return sketch

    def save(self, path):
        path.write_bytes(whole_file(self.sketch()))
        return path


def two_nodes(pack="general", node="rectangle", connector="arrow", second=SURE, name="finish", seed=1):
    page = Given(pack, seed)
    first = page.shape(node, lambda pen: pen.box(350 + 300j, 200, 100))
    page.text("start", 350 + 300j, of=first)
    last = page.shape(node, lambda pen: pen.box(800 + 304j, 200, 100))
    page.name = page.text(name, 800 + 304j, second, written="finish", of=last)
    page.connector = page.shape(connector, lambda pen: pen.arrow(456 + 300j, 694 + 303j), source=first, target=last)
    return page


def and_gate(names=("A", "B", "Y"), second=SURE):
    page = Given("logic")
    page.names = [
        page.text(name, place, confidence, written)
        for name, written, place, confidence in zip(
            names, "ABY", (350 + 362j, 350 + 418j, 730 + 390j), (SURE, second, SURE), strict=True
        )
    ]

    def body(pen):
        pen.lines(500 + 340j, 500 + 440j)
        pen.curve(500 + 340j, 560 + 346j, 594 + 390j, 560 + 434j, 500 + 440j)

    page.gate = page.shape("and", body)
    runs = ((380 + 365j, 498 + 365j), (380 + 415j, 498 + 415j), (596 + 390j, 700 + 390j))
    page.wires = [
        page.shape("wire", lambda pen, run=run: pen.lines(*run), links=(name, page.gate))
        for name, run in zip(page.names, runs, strict=True)
    ]
    return page
