"""Made-up circuits. The writing is given, and all the drawing is left to the network and the grammar."""

from unittest.mock import patch

import sketchapp
from sketchapp.document.sketch import Edit, Sketch
from sketchapp.packs.demo_letters import LETTERS
from sketchapp.packs.demo_pen import DemoPen
from sketchapp.recognition.reading import Correction
from tests.writing import FORMS

BAR = "\u0305"
_MORE_FORMS = {
    "J": "3,7 3,1.5 1.6,0 0,1.3",
    "K": "0,7 0,0|3.8,7 0,3;4,0",
    "U": "0,7 .2,1.8 2,0 3.9,1.8 4.1,7",
    "X": "0,7 4.2,0|4.2,7 0,0",
    "Z": "0,7 4,7;0,0;4.2,0",
    " ": "",
}


class Bench:
    """A page for any pack, with parts of circuits to hand."""

    def __init__(self, seed=1, pack="logic"):
        self.pen, self.said, self.pack = DemoPen(seed), [], pack

    def name(self, text, place, height=24):
        start = len(self.pen.strokes)
        with patch.dict(LETTERS, FORMS | _MORE_FORMS):
            self.pen.write("".join(sign if sign in LETTERS else "x" for sign in text if sign != BAR), place, height)
        self.said.append(Correction(tuple(range(start, len(self.pen.strokes))), "text", text=text))

    def wire(self, *corners):
        self.pen.lines(*corners)

    def dot(self, place):
        self.pen.curve(*(place + 3 * 1j ** (0.9 * turn) for turn in range(9)))

    def source(self, text, *corners):
        self.name(text, corners[0] - 14 - 9 * len(text))
        self.wire(*corners)

    def sink(self, text, *corners):
        self.wire(*corners)
        self.name(text, corners[-1] + 14 + 9 * len(text))

    def gate(self, label, back):
        """Its inputs are 22 above and below `back`. Returns its nose."""
        pen = self.pen
        if label in ("and", "nand"):
            pen.lines(back - 45j, back + 45j)
            pen.curve(back - 45j, back + 55 - 39j, back + 90, back + 55 + 39j, back + 45j)
        else:
            for shift in (0, 16) if label == "xor" else (0,):
                pen.curve(back + shift - 12 - 45j, back + shift + 6, back + shift - 12 + 45j)
            for way in (-1j, 1j):
                pen.curve(back + shift - 12 + 45 * way, back + 52 + 34 * way, back + 90)
        if label in ("nand", "nor"):
            pen.oval(back + 99, 17, 17)
        return back + (109 if label in ("nand", "nor") else 92)

    def simple(self, label, back, names="ABY"):
        nose = self.gate(label, back)
        self.source(names[0], back - 120 - 22j, back - 22j)
        self.source(names[1], back - 120 + 22j, back + 22j)
        self.sink(names[2], nose, nose + 90)

    def flip_flop(self, corner, kind="D", wedge=True):
        """130 by 180. Its inputs and outputs are 35 and 145 down it, and its clock 90."""
        self.pen.box(corner + 65 + 90j, 130, 180)
        if wedge:
            self.pen.lines(corner + 78j, corner + 20 + 90j, corner + 102j)
        for text, place in zip(
            (*kind, "")[:2] + ("Q", "Q" + BAR), (22 + 35j, 22 + 145j, 106 + 35j, 106 + 145j), strict=True
        ):
            if text:
                self.name(text, corner + place, 20)

    def sketch(self):
        sketch = Sketch(self.pen.strokes)
        sketch.apply(Edit("Say", corrections={each.strokes[0]: each for each in self.said}, facts={"pack": self.pack}))
        sketch.reading = sketchapp.load_pack(self.pack).read_sketch(sketch)
        return sketch


def tied_nand(bench):
    nose = bench.gate("nand", 400 + 200j)
    bench.wire(399 + 178j, 320 + 178j, 320 + 222j, 399 + 222j)
    bench.source("E", 200 + 200j, 320 + 200j)
    bench.sink("F", nose, nose + 90)


def latch(bench):
    upper, lower = bench.gate("nor", 400 + 150j), bench.gate("nor", 400 + 400j)
    bench.source("R", 200 + 128j, 400 + 128j)
    bench.source("S", 200 + 422j, 400 + 422j)
    bench.sink("Q", upper, 720 + 150j)
    bench.sink("Q" + BAR, lower, 720 + 400j)
    bench.wire(590 + 150j, 590 + 225j, 330 + 325j, 330 + 378j, 400 + 378j)
    bench.wire(590 + 400j, 590 + 325j, 330 + 225j, 330 + 172j, 400 + 172j)


def counter(bench, stages=3):
    for stage in range(stages):
        corner = 200 + 360 * stage + 200j
        bench.flip_flop(corner)
        bench.sink(f"Q{stage}", corner + 130 + 35j, corner + 225 + 35j)
        bench.wire(
            corner + 130 + 145j,
            corner + 175 + 145j,
            corner + 175 - 45j,
            corner - 45 - 45j,
            corner - 45 + 35j,
            corner + 35j,
        )
        if stage:
            bench.wire(corner - 185 + 145j, corner - 70 + 145j, corner - 70 + 90j, corner + 90j)
    bench.source("CLK", 90 + 290j, 200 + 290j)


def register(bench, kind):
    bench.flip_flop(300 + 200j, kind)
    for name, y in zip(("A", "B"), (235j, 345j)[: len(kind)], strict=False):
        bench.source(name, 180 + y, 300 + y)
    bench.source("CLK", 180 + 290j, 300 + 290j)
    bench.sink("Y", 430 + 235j, 540 + 235j)


def multiplexer(bench, labels="01"):
    bench.pen.lines(300 + 150j, 380 + 195j, 380 + 305j, 300 + 350j, 300 + 150j)
    for label, name, y in zip(labels, "AB", (205j, 295j), strict=True):
        bench.name(label, 320 + y, 20)
        bench.source(name, 180 + y, 300 + y)
    bench.wire(340 + 420j, 340 + 329j)
    bench.name("C", 340 + 445j)
    bench.sink("Y", 380 + 250j, 490 + 250j)


def block(bench, title, outputs):
    bench.pen.box(410 + 290j, 220, 200)
    bench.name(title, 410 + 290j)
    for name, y in zip("ABC", (220j, 290j, 360j), strict=True):
        bench.name(name.lower(), 320 + y, 20)
        bench.source(name, 190 + y, 300 + y)
    for pin, name, y in zip(outputs, "XY", (230j, 350j), strict=True):
        bench.name(pin, 505 - 6 * len(pin) + y, 20)
        bench.sink(name, 520 + y, 620 + y)


def built(draw, *arguments, seed=1):
    draw(bench := Bench(seed), *arguments)
    return bench.sketch()
