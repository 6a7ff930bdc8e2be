"""Military unit symbols: an example of a pack that is installed beside sketchapp."""

import csv
import io
from collections.abc import Collection

from sketchapp.packs.demo_pen import DemoPen
from sketchapp.packs.escaping import for_spreadsheet
from sketchapp.packs.pack import Inputs, Insight, Pack, Problem
from sketchapp.recognition.figures import with_general
from sketchapp.recognition.grammar import Grammar
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import Vocabulary
from sketchapp_military.grammar import mend
from sketchapp_military.looks import UnitDiagram
from sketchapp_military.symbols import ARMS, FRAMES, MARKS_OF, SYMBOLS


def _marks(diagram: UnitDiagram, frame: Item, labels: Collection[str]) -> str:
    return " and ".join(item.label or "" for item in diagram.reading.referrers(frame) if item.label in labels)


def units(diagram: UnitDiagram) -> list[list[str]]:
    """A header, and a row for each unit."""
    rows = [
        [diagram.caption(frame), frame.label or "", _marks(diagram, frame, ARMS), _marks(diagram, frame, MARKS_OF)]
        for frame in diagram.labelled(*FRAMES)
    ]
    return [["unit", "side", "arms", "echelon"], *rows]


def as_csv(diagram: UnitDiagram) -> str:
    table = io.StringIO()
    csv.writer(table, lineterminator="\n").writerows(map(for_spreadsheet, row) for row in units(diagram))
    return table.getvalue()


def explain(diagram: UnitDiagram, inputs: Inputs) -> Insight:
    """The table, and a problem for each unit that is unfinished."""
    problems = [
        Problem(f"This unit has no {what}", diagram.box(frame))
        for frame in diagram.labelled(*FRAMES)
        for what, labels in (("arms", ARMS), ("echelon", MARKS_OF))
        if not _marks(diagram, frame, labels)
    ]
    return Insight(problems=problems, table=units(diagram))


def fit(diagram: UnitDiagram) -> float:
    """Any page may have boxes, but not with both arms and an echelon."""
    frames = diagram.labelled(*FRAMES)
    whole = sum(bool(_marks(diagram, frame, ARMS) and _marks(diagram, frame, MARKS_OF)) for frame in frames)
    return 0.98 * whole / max(len(frames), 1)


def demo(pen: DemoPen) -> None:
    """Draws three units."""
    pen.box(250 + 300j, 180, 120)
    pen.lines(162 + 242j, 338 + 358j)
    pen.lines(338 + 242j, 162 + 358j)
    for x in (238, 262):
        pen.lines(x + 205j, x + 236j)
    pen.write("north", 250 + 392j)
    pen.box(560 + 300j, 180, 120)
    pen.scribble(560 + 300j, 24, 24)
    pen.lines(560 + 205j, 560 + 236j)
    pen.write("hill", 560 + 392j)
    pen.diamond(880 + 300j, 170, 170)
    pen.oval(880 + 300j, 96, 46)
    pen.lines(866 + 178j, 894 + 208j)
    pen.lines(894 + 178j, 866 + 208j)
    pen.write("river", 880 + 415j)


PACK = Pack(
    "military",
    0,
    "Military units",
    "Friendly and hostile units, with their arms and echelons, as a table.",
    Vocabulary("general", with_general(SYMBOLS), grammar=Grammar(mend, reach=50)),
    demo,
    explain,
    {".csv": as_csv},
    UnitDiagram,
    fit=fit,
)
