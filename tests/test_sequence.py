import pytest

from sketchapp.packs.sequence.story import Activation, Message, story_of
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


def test_the_demo():
    sketch = read(demo_ink("sequence"), "sequence")
    assert problems(sketch) == [] and said(sketch) == [
        "Diner → Cook: order(pie)",
        "loop",
        "    Cook → Oven: bake",
        "    Oven → Cook: smell (reply)",
        "Cook → Cook: slice",
        "Cook → Diner: pie (reply)",
    ]


def talk(operator="alt [hot]"):
    """Drawn from the bottom up, and from the right."""
    page, lines = Page("sequence"), {}
    for name, x, label in (("Tap", 700, "participant"), ("Ann", 200, "actor")):
        head = page.node(label, complex(x, 50), name)
        lines[x] = page.shape("lifeline", lambda pen, x=x: pen.dashes(complex(x, 90), complex(x, 800)), source=head)
    for text, y, start, end in (
        ("off", 740, 200, 900),
        ("cold", 560, 700, 200),
        ("warm", 360, 700, 200),
        ("on", 150, 200, 700),
    ):
        draw = lambda pen, way=(complex(start, y), complex(end, y)): pen.arrow(*way)  # noqa: E731
        key = page.shape("reply" if end < start else "message", draw, source=lines[start], target=lines.get(end))
        page.words(text, complex(450, y - 22), key)
    page.node("activation", 700 + 385j, size=(20, 470))
    frame = page.node("frame", 450 + 430j, size=(700, 340))
    page.words(operator, 170 + 285j, frame), page.words("[else]", 170 + 470j, frame)
    page.shape("line", lambda pen: pen.dashes(104 + 440j, 796 + 440j))
    page.node("note", 800 + 680j, "drips")
    return page.sketch()


def test_events_are_in_the_order_of_the_page(program, tmp_path):
    text = export(talk(), ".puml")
    ann, tap = (line.split()[-1] for line in text.splitlines()[1:3])
    assert text.replace(ann, "A").replace(tap, "T").splitlines()[1:-1] == [
        'actor "Ann" as A',
        'participant "Tap" as T',
        "A -> T : on",
        "activate T",
        "alt hot",
        "  T --> A : warm",
        "else else",
        "  T --> A : cold",
        "end",
        "deactivate T",
        "note over T : drips",
        "A ->] : off",
    ]
    assert problems(talk()) == ["off has a loose end"]


def hostile():
    return [reworded(talk(), HOSTILE[at:] + HOSTILE[:at]) for at in range(0, len(HOSTILE), 3)]


def test_plantuml(program, tmp_path):
    shown = shown_by_plantuml(program, tmp_path, [export(sketch, ".puml", True) for sketch in (talk(), *hostile())])
    assert shown[0] >= {"Ann", "Tap", "on", "warm", "alt", "[hot]", "drips", "off"}
    assert set().union(*shown) >= set(HOSTILE)


def test_mermaid(program, tmp_path):
    sketches = [*map(talk, ("alt [hot]", "loop", "par", "critical", "opt x", "ref")), *hostile()]
    assert set(parsed_by_mermaid(program, tmp_path, [export(sketch, ".mmd", True) for sketch in sketches])) == {
        "sequence"
    }


@pytest.mark.parametrize("seed", range(3))
def test_the_grammar_parts_lifelines_and_puts_messages_on_them(seed):
    page = Page("sequence", seed)
    names = [page.text(name, complex(x, 60)) for name, x in (("Ann", 200), ("Tap", 500))]
    first = page.shape("table", lambda pen: (pen.lines(200 + 90j, 202 + 500j), pen.lines(500 + 90j, 500 + 200j)))
    page.node("rectangle", 500 + 270j, size=(20, 136))
    page.shape("other", lambda pen: pen.dashes(500 + 342j, 500 + 500j))
    call = page.shape("arrow", lambda pen: pen.arrow(206 + 205j, 486 + 206j))
    label = page.text("fill", 350 + 182j)
    reply = page.shape("line", lambda pen: pen.dashed_arrow(486 + 332j, 206 + 332j))
    reading = mended(page)
    assert [label for label, _ in shapes(reading)] == ["lifeline", "lifeline", "activation", "message", "reply"]
    assert [ends(reading, line)[0] for line in (first, first + 1)] == names
    assert ends(reading, call) == (first, first + 1) == ends(reading, reply)[::-1]
    assert reading.item_of(reading.item_of(label).of).key == call


def test_the_corpus_case(shared):
    story = story_of(diagram_of(case(shared, "sequence", "sequence")))
    at, messages = story.participants.index, [event for event in story.events if isinstance(event, Message)]
    assert [(at(each.source), at(each.target), each.is_reply) for each in messages if each.text] == [
        (0, 1, False),
        (1, 2, False),
        (2, 1, True),
        (1, 1, False),
        (1, 0, True),
    ]
    assert [story.events[1], story.events[-1]] == [Activation(story.participants[1], on) for on in (True, False)]
