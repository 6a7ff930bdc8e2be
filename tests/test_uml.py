from random import Random

import pytest

import sketchapp
from sketchapp.editing import moving, texts
from sketchapp.editing.drafts import Elements
from sketchapp.ink.geometry import Box
from sketchapp.packs.uml.members import member_of
from sketchapp.packs.uml.model import model_of
from tests.drawing import demo_ink, diagram_of, drawn, read
from tests.editing import Desk
from tests.notations import (
    Page,
    case,
    ends,
    export,
    mended,
    moved,
    output,
    parsed_by_mermaid,
    said,
    shapes,
    shown_by_plantuml,
)

HEADS = {
    "association": lambda pen: pen.lines(480 + 200j, 622 + 200j),
    "directed-association": lambda pen: pen.arrow(480 + 200j, 622 + 200j),
    "dependency": lambda pen: pen.dashed_arrow(480 + 200j, 622 + 200j),
    "generalization": lambda pen: (pen.lines(480 + 200j, 600 + 200j), sides(pen, 600 + 187j, 622 + 200j, 600 + 213j)),
    "aggregation": lambda pen: (pen.lines(480 + 200j, 590 + 200j), diamond(pen)),
    "composition": lambda pen: (pen.lines(480 + 200j, 590 + 200j), diamond(pen), pen.scribble(606 + 200j, 22, 16)),
}


def sides(pen, *corners):
    for start, end in zip(corners, [*corners[1:], corners[0]], strict=True):
        pen.lines(start, end)


def diamond(pen):
    sides(pen, 590 + 200j, 606 + 188j, 622 + 200j, 606 + 212j)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", HEADS)
def test_a_relation_is_named_and_aimed_by_its_head(kind, seed):
    page = Page("uml", seed)
    part, whole = page.node("class", 400 + 200j, "Leaf"), page.node("class", 700 + 200j, "Tree")
    line = page.shape("realization", HEADS[kind], source=whole)
    reading = mended(page)
    assert reading.item_of(line).label == kind
    assert ends(reading, line) == (part, whole) or kind == "association"


def test_a_scribbled_diamond_read_in_pieces_is_one_composition():
    page = Page("uml")
    part, whole = page.node("class", 400 + 200j, "Leaf"), page.node("class", 700 + 200j, "Tree")
    line = page.shape("association", lambda pen: pen.lines(480 + 200j, 590 + 200j))
    page.shape("diamond", diamond)
    page.shape("shading", lambda pen: pen.scribble(606 + 200j, 22, 16))
    reading = mended(page)
    assert shapes(reading)[2:] == [("composition", 6)] and ends(reading, line) == (part, whole)


@pytest.mark.parametrize("seed", range(8))
def test_a_class_extended_downwards_is_one_class(seed):
    random, page = Random(seed), Page("uml", seed)
    page.node("class", 400 + 130j, "Kettle", size=(220, 60))
    top = 160
    for row in ("- litres: int", "+ boil()"):
        left, right, bottom = 290 + random.uniform(-4, 4), 510 + random.uniform(-4, 4), top + random.uniform(50, 90)
        corners = [complex(left, top + 3), complex(left, bottom), complex(right, bottom), complex(right, top + 3)]
        for run in [corners] if random.random() < 0.5 else [corners[:2], corners[1:3], corners[2:]]:
            page.shape(random.choice(("class", "association", "other")), lambda pen, run=run: pen.lines(*run))
        page.words(row, 400 + 1j * (top + 28))
        top = bottom
    reading = mended(page)
    assert [label for label, _ in shapes(reading)] == ["class"]
    assert len(reading.texts_of(reading.item_of(0))) == 3


def test_classes_that_are_merely_close_stay_apart():
    page = Page("uml")
    page.shape("class", lambda pen: (pen.box(400 + 130j, 220, 60), pen.box(400 + 208j, 220, 60)))
    page.words("Cup", 400 + 130j), page.words("Mug", 400 + 208j)
    assert shapes(mended(page)) == [("class", 1), ("class", 1)]


def test_members_are_never_taken_for_the_name():
    page = Page("uml")
    page.node("class", 300 + 200j, "Kettle", "- litres: int", "+ boil()", size=(200, 130))
    unnamed = page.node("class", 700 + 200j, "- size: int", "+ fill()", size=(200, 100))
    page.words("Cup:", 700 + 128j, unnamed)
    exec(export(page.sketch(), ".py"), stubs := {})
    assert stubs["Kettle"].__annotations__ == {"litres": "int"} and hasattr(stubs["Kettle"], "boil")
    assert stubs["Cup"].__annotations__ == {"size": "int"}


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("- size: int = 3", ("size", "int", "private", None)),
        ("# List<Cup> cups", ("cups", "List<Cup>", "protected", None)),
        ("private static int count;", ("count", "int", "private", None)),
        ("first name", ("first name", "", "", None)),
        ("+ pour(into: Map<a, b>, int ml): bool", ("pour", "bool", "public", ["into", "ml"])),
        ("~void stir()", ("stir", "void", "package", [])),
    ],
)
def test_members(text, parts):
    member = member_of(text)
    assert (
        member.name,
        member.type,
        member.visibility,
        member.parameters and [p.name for p in member.parameters],
    ) == parts


def test_java_keeps_visibility_and_lists_and_still_compiles(program, tmp_path):
    page = Page("uml")
    parent = page.node("class", 300 + 200j, "Pot", "- marks: int[]", "- warm()", "+ pour(a: int[])", size=(200, 170))
    child = page.node("class", 900 + 200j, "Urn", "# pots: List<Pot>", "- pour(a: str[])", size=(200, 130))
    page.join("generalization", child, parent)
    (tmp_path / "Out.java").write_text(text := export(page.sketch(), ".java"))
    assert "private java.util.List<Integer> marks;" in text and "protected java.util.List<Pot> pots;" in text
    assert "private void warm()" in text
    output(program("javac"), "-d", tmp_path, tmp_path / "Out.java")


def kitchen(pen):
    """A package with a tab, holding two classes under one triangle, and a lollipop."""
    pen.box(500 + 380j, 720, 520)
    pen.lines(140 + 118j, 140 + 70j, 330 + 70j, 330 + 118j)
    pen.write("kitchen", 235 + 95j, 22)
    for name, centre in (("Pan", 500 + 210j), ("Skillet", 330 + 520j), ("Saucepan", 670 + 520j)):
        pen.box(centre, 190, 80)
        pen.write(name, centre)
    pen.lines(500 + 254j, 485 + 280j, 515 + 280j, 500 + 254j)
    pen.lines(500 + 281j, 500 + 380j)
    pen.lines(330 + 477j, 330 + 381j, 670 + 381j, 670 + 477j)
    pen.lines(597 + 210j, 700 + 210j)
    pen.oval(714 + 210j, 26, 26)
    pen.write("Heat", 714 + 174j, 22)


def test_packages_lollipops_and_a_shared_triangle(program, tmp_path):
    sketch = read(drawn(kitchen), "uml")
    assert sorted(said(sketch)) == ["Pan implements Heat", "Saucepan is a kind of Pan", "Skillet is a kind of Pan"]
    (package,) = diagram_of(sketch).labelled("package")
    assert len(package.strokes) == 2 and len(diagram_of(sketch).marks(package)) == 2
    text = export(sketch, ".puml", guess=True)
    assert text.index('package "kitchen"') < text.index('class "Pan"') and 'circle "Heat"' in text
    assert shown_by_plantuml(program, tmp_path, [text])[0] >= {"kitchen", "Pan", "Heat"}
    assert "namespace kitchen {" in (text := export(sketch, ".mmd", guess=True))
    assert parsed_by_mermaid(program, tmp_path, [text])[0].startswith("class")


def test_classes_without_boxes():
    page = Page("uml")
    parent, child = page.words("Pot", 200 + 200j), page.words("Urn", 700 + 200j)
    page.words("- litres: int", 200 + 240j)
    page.join("generalization", child, parent)
    exec(export(page.sketch(), ".py"), stubs := {})
    assert issubclass(stubs["Urn"], stubs["Pot"]) and stubs["Pot"].__annotations__ == {"litres": "int"}


def test_the_corpus_case(shared):
    model = model_of(diagram_of(case(shared, "classes", "uml")))
    assert [len(own.members) for own in model.classes.values()] == [3, 3, 3, 2, 2]
    assert [(each.kind, each.source.multiplicity, each.target.multiplicity) for each in model.relations] == [
        ("association", "1", "0..*"),
        ("composition", "1..*", "1"),
        ("directed-association", "", "0..1"),
        ("generalization", "", ""),
    ]


def test_a_relation_keeps_its_name_and_multiplicities_when_a_class_is_moved():
    page = Page("uml")
    first, last = page.node("class", 200 + 200j, "Cook"), page.node("class", 900 + 200j, "Meal")
    line = page.shape("association", lambda pen: pen.lines(278 + 200j, 822 + 200j), source=first, target=last)
    for text, x in (("1", 320), (".", 400), ("makes", 520), ("*", 780)):
        page.text(text, complex(x, 176), of=line)
    sketch = page.sketch()
    assert f'c{first} "1" -- "*" c{last} : makes' in (before := export(sketch, ".puml"))
    assert export(moved(sketch, sketch.reading.items[first], 60 + 300j), ".puml") == before


@pytest.mark.parametrize("stretch", [(1, 5), (4, 1), (3, 8)])
def test_a_class_keeps_its_compartments_however_it_is_stretched(stretch):
    def overshooting(pen):
        pen.lines(100 + 94j, 100 + 206j), pen.lines(260 + 94j, 260 + 206j)
        pen.lines(100 + 100j, 260 + 100j), pen.lines(100 + 140j, 260 + 140j), pen.lines(100 + 200j, 260 + 200j)

    page = Page("uml")
    key = page.shape("class", overshooting)
    page.words("Shelf", 180 + 120j, key), page.words("books", 180 + 170j, key)
    desk = Desk(page.sketch())
    before, frame = export(desk.sketch, ".puml"), Box(100, 100, 100 + 160 * stretch[0], 100 + 100 * stretch[1])
    desk.edit(lambda editor: moving.resize(editor, key, frame))
    assert len(desk.diagram.rules(desk.diagram.reading.items[key])) == 1
    assert export(desk.sketch, ".puml") == before


def test_a_class_makes_room_for_a_member_that_is_typed_into_it():
    sketch, added = read(demo_ink("uml"), "uml"), "keeper: SomebodyWithALongName"
    elements = Elements.of(diagram_of(sketch), "uml")
    line = next(item for item in sketch.reading if item.text == "age: int")
    sketch.apply(texts.write(elements, texts.passage_of(elements, elements.get(line.key)), f"age: int\n{added}"))
    sketch.reading = sketchapp.load_pack("uml").read_sketch(sketch)
    assert f"  {{field}} age: int\n  {{field}} {added}\n  {{method}} feed()\n" in export(sketch, ".puml")
    diagram = diagram_of(sketch)
    own = diagram.labelled("class")[0]
    layout = diagram.layout(own)
    shown = sorted(
        (diagram.stored_type(text)[0].box for text in diagram.reading.texts_of(own)), key=lambda box: box.top
    )
    assert all(map(layout.form.box.encloses, shown)) and shown[2].bottom <= layout.details[1][0].imag <= shown[3].top
    assert shown[0].centre.real == pytest.approx(layout.form.box.centre.real, abs=3)
