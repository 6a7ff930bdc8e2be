"""Euler diagrams."""

from sketchapp.packs.demo_pen import DemoPen
from sketchapp.packs.doubts import Computed
from sketchapp.packs.euler.grammar import mend
from sketchapp.packs.euler.looks import EulerDiagram
from sketchapp.packs.euler.meaning import as_markdown, doubts, explain
from sketchapp.packs.euler.symbols import SYMBOLS
from sketchapp.packs.pack import MATHS, Pack
from sketchapp.recognition.figures import with_general
from sketchapp.recognition.grammar import Grammar
from sketchapp.recognition.vocabulary import Vocabulary


def demo(pen: DemoPen) -> None:
    """Draws sets that overlap, nest and stand apart."""
    pen.oval(380 + 350j, 400, 380)
    pen.write("A", 215 + 160j, 34)
    pen.oval(640 + 350j, 380, 360)
    pen.write("B", 790 + 165j, 34)
    pen.oval(305 + 380j, 150, 150)
    pen.write("C", 305 + 275j, 32)
    pen.oval(960 + 480j, 170, 170)
    pen.write("D", 1030 + 372j, 32)


PACK = Pack(
    "euler",
    4,
    "Euler diagram",
    "Sets, members and shaded regions, with their relations, expressions and counts.",
    Vocabulary("euler", with_general(SYMBOLS, ("ellipse",)), grammar=Grammar(mend)),
    demo,
    explain,
    {".md": Computed(as_markdown, doubts)},
    diagram=EulerDiagram,
    group=MATHS,
    composer="sketchapp.packs.euler.composer",
)
