"""Checks the expressions and truth tables that are written on the page against its circuits."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sketchapp import notation
from sketchapp.beautify.diagram import Diagram
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import box_around
from sketchapp.packs.boolean import ExpressionError, evaluate, in_one_line
from sketchapp.packs.doubts import is_unsure
from sketchapp.packs.logic.circuit import Circuit
from sketchapp.packs.logic.names import AS_BITS, name_in
from sketchapp.packs.logic.simulation import columns_of, output_columns
from sketchapp.recognition.handwriting.lines import rows_of
from sketchapp.recognition.reading import Item

MOST_CHECKED = 12  # inputs
_ALIASES = {"v": "∨", "t": "+"}  # letters that handwritten signs are read as, unless a signal has that name
_ROW_GAP = 2.5  # of a line's height: a row further than this below the last is not of the table


class Verdict(NamedTuple):
    """What came of checking something written."""

    message: str
    place: Box
    agrees: bool | None  # None if it could not be checked


class Cell(NamedTuple):
    """A word that may be part of a table."""

    text: str
    box: Box


class _Truth:
    def __init__(self, circuit: Circuit) -> None:
        self.inputs, self.ones = columns_of(circuit.inputs)
        self.outputs = output_columns(circuit, self.inputs, self.ones)
        self.spellings = {name.casefold(): name for name in (*self.inputs, *self.outputs)}

    def case(self, row: int) -> str:
        return ", ".join(f"{name} = {column >> row & 1}" for name, column in self.inputs.items())


def _check_expression(truth: _Truth, output: str, written: str, inverted: bool = False) -> tuple[str, bool | None]:
    shown = f"{'¬' * inverted}{output} = {in_one_line(written).strip()}"
    try:
        others = {name: column for name, column in truth.outputs.items() if name != output}
        value = evaluate(written, {"0": 0, "1": truth.ones, **truth.inputs, **others}, truth.ones, _ALIASES)
    except ExpressionError as error:
        return f"{shown} was not checked: {error}", None
    actual = truth.outputs[output] ^ (truth.ones * inverted)
    if value == actual:
        return f"{shown} agrees with the circuit", True
    row = ((differing := value ^ actual) & -differing).bit_length() - 1
    return f"{shown} gives {value >> row & 1} where {truth.case(row)}, but the circuit gives {actual >> row & 1}", False


def _sides(text: str) -> list[str]:
    """Of an equation, cut where maths that spans the sign cannot be broken."""
    return [notation.text_of(side) for side in notation.spelling_of(text).split("=")]


def _expressions(diagram: Diagram, circuit: Circuit, truth: _Truth, texts: Sequence[Item]) -> Iterator[Verdict]:
    claims = [(text, output, text.text or "", False) for output, text in circuit.described]
    for text in texts:
        first, *rest = _sides(text.text or "")
        name = name_in(re.sub(r"(?<=\w)\s*\(.*", "", first))  # as in F(A, B) = ...
        if (output := truth.spellings.get(name.text.casefold(), "")) in truth.outputs:
            claims += [(text, output, side, name.inverted) for side in rest if side.strip()]
    for text, output, written, inverted in claims:
        message, agrees = _check_expression(truth, output, written, inverted)
        caution = ". It may have been misread" if agrees is False and is_unsure(diagram, text) else ""
        yield Verdict(message + caution, diagram.box(text), agrees)


def _cells(diagram: Diagram, texts: Sequence[Item]) -> list[Cell]:
    """Word by word, since a line of writing may run across several columns."""
    cells: list[Cell] = []
    for text in texts:
        words = [word for word in text.words if word.strokes]
        boxes = [box_around(diagram.strokes[stroke] for stroke in word.strokes) for word in words]
        said = [word.text for word in words] or [text.text or ""]
        cells += map(Cell, map(notation.flattened, said), boxes or [diagram.box(text)])
    return cells


def _header_in(row: Sequence[Cell], truth: _Truth) -> tuple[list[str], Box] | None:
    """A run of cells that names every input and some outputs, and nothing else."""
    name = "|".join(map(re.escape, sorted(truth.spellings, key=len, reverse=True)))
    run: list[Cell] = []
    for cell in (*row, None):
        if cell and re.fullmatch(f"(?:{name}|[ |])+", cell.text.casefold()):
            run.append(cell)
            continue
        names = [truth.spellings[each] for each in re.findall(name, " ".join(each.text for each in run).casefold())]
        if len(set(names)) == len(names) and set(names) > truth.inputs.keys():
            return names, Box.union(each.box for each in run)
        run = []
    return None


def _check_table(truth: _Truth, names: list[str], header: Box, below: Sequence[Cell]) -> Iterator[Verdict]:
    reach = header.grown(0.6 * header.width / len(names))
    cells = [cell for cell in below if reach.left < cell.box.centre.real < reach.right]
    rows, unread, wrong, whole = set(), 0, [], header
    for places in rows_of([cell.box for cell in cells]):
        box = Box.union(cells[at].box for at in places)
        bits = "".join(cells[at].text for at in places).replace(" ", "").translate(AS_BITS)
        if box.top - whole.bottom > _ROW_GAP * header.height or len(set(bits) - set("01")) > 1:
            break
        whole = Box.union((whole, box))
        if len(bits) != len(names) or set(bits) - set("01"):
            unread += 1
            continue
        given = dict(zip(names, map(int, bits), strict=True))
        rows.add(row := int("".join(str(given[name]) for name in truth.inputs), 2))
        for name in (name for name in names if name in truth.outputs and given[name] != truth.outputs[name] >> row & 1):
            message = f"The table has {name} = {given[name]} where {truth.case(row)}, but the circuit gives"
            wrong.append(Verdict(f"{message} {1 - given[name]}", box, False))
    yield from wrong
    if unread and rows:
        yield Verdict(f"Rows of the table that could not be read: {unread}", whole, None)
    if rows and not wrong:
        extent = (
            "" if len(rows) == 2 ** len(truth.inputs) else f", in {len(rows)} of its {2 ** len(truth.inputs)} cases"
        )
        yield Verdict(f"The table agrees with the circuit{extent}", whole, True)


def _tables(diagram: Diagram, truth: _Truth, texts: Sequence[Item]) -> Iterator[Verdict]:
    cells = _cells(diagram, texts)
    for places in rows_of([cell.box for cell in cells]) if truth.inputs else ():
        if header := _header_in([cells[at] for at in places], truth):
            names, box = header
            yield from _check_table(truth, names, box, [cell for cell in cells if cell.box.centre.imag > box.bottom])


def verdicts(diagram: Diagram, circuit: Circuit, others: Sequence[Circuit]) -> list[Verdict]:
    """What is written is checked against the nearest circuit that has the output that it speaks of."""
    if len(circuit.inputs) > MOST_CHECKED:
        return []
    truth, texts = _Truth(circuit), [item for item in diagram.reading if item.text]
    at_ends = {text.key for each in (circuit, *others) for text in each.names}
    loose = [text for text in texts if text.key not in at_ends]
    equations = [text for text in (*loose, *circuit.names) if "=" in (text.text or "")]

    def distance(place: Box, to: Circuit) -> float:
        return min(abs(diagram.box(item).centre - place.centre) for item in to.items)

    rivals = [other for other in others if not other.outputs.keys().isdisjoint(circuit.outputs)]
    found = (*_expressions(diagram, circuit, truth, equations), *_tables(diagram, truth, loose))
    return [each for each in found if all(distance(each.place, circuit) <= distance(each.place, it) for it in rivals)]
