import csv
import io
from itertools import product

import pytest

from sketchapp import SketchError
from sketchapp.packs import bundled_packs
from sketchapp.recognition.reading import Change, Item
from tests.drawing import demo_ink, diagram_of, drawn, read, reworded

PACKS = bundled_packs()


def export(sketch, suffix):
    return PACKS[sketch.pack].exports[suffix](diagram_of(sketch))


def explained(sketch, *switched_on):
    return PACKS[sketch.pack].explain(diagram_of(sketch), dict.fromkeys(switched_on, "on"))


def demo(pack):
    return read(demo_ink(pack), pack)


def relinked(sketch, item, **changes):
    sketch.reading.apply(Change([], [Item(**vars(item) | changes)]))


def test_flowchart_flags_dead_ends_and_loose_arrows():
    ink = demo_ink("flowchart")
    assert explained(read(ink, "flowchart")).problems == []
    assert [problem.message for problem in explained(read(ink[:-2], "flowchart")).problems] == ["Dead end at reply"]
    loose = drawn(lambda pen: (PACKS["flowchart"].demo(pen), pen.arrow(900 + 400j, 1080 + 400j)))
    assert [problem.message for problem in explained(read(loose, "flowchart")).problems] == ["Loose arrow"]


def test_uml_as_plantuml_and_python():
    sketch = demo("uml")
    text = export(sketch, ".puml")
    assert all(part in text for part in ('class "Animal"', "{field} age: int", "{method} feed()", "--|>", '"0..*" --o'))
    exec(export(sketch, ".py"), stubs := {})
    assert issubclass(stubs["Parrot"], stubs["Animal"])
    assert stubs["Shelter"].__annotations__["animals"] == "list[Animal]"


def test_uml_warns_of_inheritance_cycles_and_still_compiles():
    sketch = demo("uml")
    inherits, holds = (item for item in sketch.reading if item.target is not None)
    relinked(sketch, holds, label="generalization", source=inherits.target, target=inherits.source)
    assert "Inheritance cycle" in explained(sketch).problems[0].message
    exec(export(sketch, ".py"), {})


def test_logic_truth_table_and_switches():
    sketch = demo("logic")
    header, *rows = csv.reader(io.StringIO(export(sketch, ".csv")))
    assert header == ["A", "B", "C", "Y"]
    assert rows == [[str(bit) for bit in (a, b, c, int(a and b or not c))] for a, b, c in product((0, 1), repeat=3)]
    off, on = explained(sketch, "C"), explained(sketch, "A", "B", "C")
    assert (off.lines, on.lines[1]) == (["Y = (A · B) + ¬C", "Y is now 0"], "Y is now 1")
    assert len(on.overlay) > len(off.overlay) and on.table[on.current_row] == ["1"] * 4


def test_logic_overbars_and_constants():
    ink = drawn(lambda pen: (PACKS["logic"].demo(pen), pen.lines(136 + 162j, 168 + 161j)))
    assert explained(read(ink, "logic")).lines[0] == "Y = (¬A · B) + ¬C"
    assert export(reworded(demo("logic"), ["A", "0", "1", "=Y"]), ".csv") == "A,'=Y\n0,0\n1,0\n"


def test_logic_flags_faults_in_place_of_a_wrong_table():
    def faults(sketch):
        with pytest.raises(SketchError, match="incomplete"):
            export(sketch, ".csv")
        return [problem.message for problem in explained(sketch).problems]

    ink = demo_ink("logic")
    assert "AND gate has a loose input" in faults(read(ink[:-7] + ink[-6:], "logic"))
    with pytest.raises(SketchError, match="has memory, and so no truth table"):
        export(reworded(demo("logic"), ["A", "Y", "C", "Y"]), ".csv")
    shorted = demo("logic")
    first, second = (shorted.reading.item_of(stroke.id) for stroke in ink[-5:-3])
    relinked(shorted, first, strokes=first.strokes + second.strokes, links=first.links + second.links)
    assert "Two outputs drive one wire" in faults(shorted)


def test_mindmap_outline():
    assert (
        export(demo("mindmap"), ".md")
        == "- holiday\n  - travel\n    - train\n    - ferry\n  - budget\n  - packing\n  - places\n"
    )


def test_todo_list():
    assert export(demo("todo"), ".md").splitlines() == [
        "- [x] book the train",
        "- [ ] pack",
        "  - [x] boots",
        "  - [ ] camera",
        "- [ ] water the plants",
        "- [x] post the letter",
    ]
    assert export(reworded(demo("todo"), ["<b>[x](y)"]), ".md").startswith("- [x] \\<b\\>\\[x\\](y)\n")


@pytest.mark.parametrize("pack", PACKS)
@pytest.mark.parametrize("other", PACKS)
def test_every_pack_copes_with_every_other_s_diagram(pack, other):
    sketch = read(demo_ink(other), pack)
    diagram = diagram_of(sketch)
    assert any(diagram.marks(item) for item in list(sketch.reading)[::-1])
    assert all(isinstance(line, str) for line in explained(sketch).lines)
    for suffix in PACKS[pack].exports:
        try:
            assert isinstance(export(sketch, suffix), str)
        except SketchError as error:
            assert pack == "logic" and "circuit" in str(error)
