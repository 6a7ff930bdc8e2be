from sketchapp.packs.use_case.model import members_of, relations_of
from tests.drawing import demo_ink, diagram_of, read, reworded
from tests.notations import (
    HOSTILE,
    Page,
    case,
    ends,
    export,
    mended,
    parsed_by_mermaid,
    problems,
    said,
    shapes,
    shown_by_plantuml,
)


def demo():
    return read(demo_ink("use-case"), "use-case")


def test_the_demo():
    assert problems(demo()) == [] and said(demo()) == [
        "Rider takes part in hire a bike",
        "Rider takes part in report fault",
        "hire a bike includes pay",
    ]


def test_stereotypes_and_faults():
    page = Page("use-case")
    actor, idle = page.node("actor", 100 + 100j, "Ann"), page.node("actor", 100 + 900j, "Bob")
    wash, dry, iron, fold = (
        page.node("use-case", complex(700, 100 + 400 * at), name, figure="oval")
        for at, name in enumerate(("wash", "dry", "iron", "fold"))
    )
    page.join("association", wash, actor, headed=False)
    page.join("dependency", dry, wash, "«extends»")
    page.join("dependency", iron, fold)
    page.join("generalization", idle, actor)
    assert said(page.sketch()) == [
        "Ann takes part in wash",
        "dry extends wash",
        "iron depends on fold",
        "Bob is a kind of Ann",
    ]
    assert problems(page.sketch()) == [
        "Write include or extend by this arrow",
        "No actor reaches iron",
        "No actor reaches fold",
    ]
    assert f"n{dry} ..> n{wash} : <<extend>>" in export(page.sketch(), ".puml")


def test_a_stick_figure_in_pieces_is_one_actor():
    page = Page("use-case")
    page.node("ellipse", 120 + 270j, size=(40, 42), figure="oval")
    for run in ((120 + 292j, 121 + 352j), (86 + 314j, 154 + 315j), (94 + 400j, 121 + 352j, 148 + 400j)):
        page.shape("line", lambda pen, run=run: pen.lines(*run))
    oval = page.node("rounded-rectangle", 500 + 320j, "wash", figure="oval")
    line = page.shape("line", lambda pen: pen.lines(170 + 320j, 420 + 320j))
    reading = mended(page)
    assert shapes(reading) == [("actor", 4), ("use-case", 1), ("association", 1)]
    assert set(ends(reading, line)) == {0, oval}


def test_plantuml_and_mermaid(program, tmp_path):
    sketches = [demo(), *(reworded(demo(), HOSTILE[at:] + HOSTILE[:at]) for at in range(0, len(HOSTILE), 3))]
    shown = shown_by_plantuml(program, tmp_path, [export(sketch, ".puml", True) for sketch in sketches])
    assert shown[0] == {"Rider", "Bike hire", "hire a bike", "pay", "report fault", "«include»"}
    assert set().union(*shown) >= set(HOSTILE)
    assert parsed_by_mermaid(program, tmp_path, [export(demo(), ".mmd")])[0].startswith("flowchart")


def test_the_corpus_case(shared):
    diagram = diagram_of(case(shared, "use-case", "use-case"))
    actor, boundary, *cases = members_of(diagram)
    assert (actor.label, boundary.label) == ("actor", "boundary") and all(map(diagram.caption, members_of(diagram)))
    assert [diagram.container(each) for each in cases] == [boundary] * 3
    assert [relation.kind for relation in relations_of(diagram)] == ["association", "association", "include"]
