"""What a circuit's truth table would rest on, and is not certain."""

from sketchapp.packs.doubts import Doubt, unsure_among
from sketchapp.packs.logic.gates import GATES
from sketchapp.packs.logic.wiring import LogicDiagram


def circuit_doubts(diagram: LogicDiagram) -> list[Doubt]:
    parts = diagram.labelled(*GATES, "bubble", "wire", "box")
    names = {other.key: other for part in parts for other in diagram.reading.linked(part) if other.is_text}
    return unsure_among(diagram, [*parts, *names.values()])
