"""Plain shapes, lines and arrows."""

from sketchapp.packs.demo_pen import DemoPen
from sketchapp.packs.graph import GRAPH_EXPORTS, describe_edges
from sketchapp.packs.pack import Insight, Pack
from sketchapp.recognition.figures import GENERAL_SYMBOLS
from sketchapp.recognition.vocabulary import Vocabulary


def demo(pen: DemoPen) -> None:
    pen.oval(160 + 170j, 190, 100)
    pen.write("idea", 160 + 170j)
    pen.box(520 + 174j, 220, 92)
    pen.write("sketch it", 520 + 174j)
    pen.arrow(260 + 172j, 404 + 176j)
    pen.diamond(524 + 410j, 250, 150)
    pen.write("clear?", 524 + 410j)
    pen.arrow(521 + 226j, 525 + 330j)
    pen.box(920 + 408j, 200, 90)
    pen.write("share", 920 + 408j)
    pen.arrow(656 + 411j, 814 + 407j)
    pen.write("yes", 730 + 378j, 24)
    pen.arrow(394 + 411j, 163 + 414j, 160 + 228j)
    pen.write("no", 290 + 384j, 24)
    pen.write("just draw with no modes", 540 + 590j, 30)


PACK = Pack(
    "general",
    0,
    "General",
    "Boxes, ellipses, lines and arrows, with text anywhere.",
    Vocabulary("general", GENERAL_SYMBOLS),
    demo,
    explain=lambda diagram, _: Insight(describe_edges(diagram)),
    exports=GRAPH_EXPORTS,
)
