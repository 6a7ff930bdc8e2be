"""Logic circuits."""

from functools import partial

from sketchapp.beautify.diagram import is_sure
from sketchapp.packs.demo_pen import DemoPen
from sketchapp.packs.doubts import Computed
from sketchapp.packs.logic.doubts import circuit_doubts
from sketchapp.packs.logic.explaining import explain
from sketchapp.packs.logic.grammar import mend
from sketchapp.packs.logic.logisim import as_logisim, has_no_logisim_form
from sketchapp.packs.logic.looks import LogicDiagram
from sketchapp.packs.logic.reports import as_csv, has_no_table, incomplete
from sketchapp.packs.logic.symbols import FLIP_FLOP, GATES, MULTIPLEXER, SYMBOLS
from sketchapp.packs.logic.verilog import as_verilog
from sketchapp.packs.pack import MATHS, Pack
from sketchapp.recognition.figures import with_general
from sketchapp.recognition.grammar import Grammar
from sketchapp.recognition.vocabulary import Role, Vocabulary

_PIN_NAMES = frozenset({"cin", "cout", "sum", "carry", "clk", "rst", "reset", "sel", "vcc", "vdd", "gnd"})


def fit(diagram: LogicDiagram) -> float:
    """Wired gates are like nothing in any other notation, though their wires may be."""
    parts = [part for part in diagram.labelled(*GATES, FLIP_FLOP, MULTIPLEXER) if is_sure(part)]
    wired = sum(len(diagram.reading.linked(part)) > 2 for part in parts)
    return 0.999 if wired >= 2 and 4 * wired >= len(diagram.with_role(Role.NODE)) else 0.0


def demo(pen: DemoPen) -> None:
    """Draws three gates."""
    for name, y in (("A", 190), ("B", 260), ("C", 450)):
        pen.write(name, complex(150, y), 34)
    pen.lines(360 + 170j, 360 + 280j)
    pen.curve(360 + 170j, 425 + 176j, 462 + 225j, 425 + 274j, 360 + 280j)
    pen.lines(370 + 412j, 370 + 488j, 440 + 450j, 370 + 412j)
    pen.oval(449 + 450j, 17, 17)
    pen.curve(660 + 280j, 684 + 335j, 660 + 390j)
    pen.curve(660 + 280j, 735 + 292j, 782 + 335j)
    pen.curve(660 + 390j, 735 + 378j, 782 + 335j)
    pen.lines(180 + 192j, 358 + 194j)
    pen.lines(180 + 260j, 358 + 258j)
    pen.lines(180 + 451j, 368 + 450j)
    pen.lines(464 + 225j, 570 + 226j, 571 + 310j, 676 + 311j)
    pen.lines(459 + 450j, 572 + 449j, 571 + 361j, 676 + 360j)
    pen.lines(784 + 335j, 900 + 336j)
    pen.write("Y", 930 + 334j, 34)


PACK = Pack(
    "logic",
    3,
    "Logic circuit",
    "Gates and flip-flops that run: switches, a clock, tables, Verilog and Logisim.",
    Vocabulary(
        "logic",
        with_general(SYMBOLS, ("rectangle",)),
        expects=r"[A-FJKP-TW-Z]\d?|[abdqr]\d?|[01]|[A-Za-z]{3,}\d?",
        words=_PIN_NAMES,
        overbars=True,
        grammar=Grammar(mend, reach=60),
    ),
    demo,
    explain,
    {
        ".v": Computed(as_verilog, partial(circuit_doubts, objection=incomplete)),
        ".csv": Computed(as_csv, partial(circuit_doubts, objection=has_no_table)),
        ".circ": Computed(as_logisim, partial(circuit_doubts, objection=has_no_logisim_form)),
    },
    LogicDiagram,
    MATHS,
    fit,
    composer="sketchapp.packs.logic.composer",
)
