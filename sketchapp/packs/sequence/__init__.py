"""UML sequence diagrams."""

from sketchapp.packs.demo_pen import DemoPen
from sketchapp.packs.mending.fit import chance_from
from sketchapp.packs.pack import SOFTWARE, Inputs, Insight, Pack
from sketchapp.packs.sequence.exports import as_mermaid, as_plantuml
from sketchapp.packs.sequence.grammar import MESSAGES, mend
from sketchapp.packs.sequence.looks import SequenceDiagram
from sketchapp.packs.sequence.story import OPERATORS, story_of, told
from sketchapp.recognition.figures import with_general
from sketchapp.recognition.grammar import Grammar
from sketchapp.recognition.vocabulary import Role, Symbol, Vocabulary

_BOX = ("rectangle", "rounded-rectangle")
SYMBOLS = {
    "participant": Symbol(Role.NODE, (*_BOX, "ellipse", "cylinder"), how="a box, a stick figure or just a name"),
    "lifeline": Symbol(Role.LINE, ("line",), movable=False, how="straight down from it, dashed or not"),
    "message": Symbol(Role.ARROW, ("arrow",), dashed=False, how="an arrow to a lifeline, or back to its own"),
    "reply": Symbol(Role.ARROW, ("arrow",), dashed=True, how="a dashed arrow"),
    "activation": Symbol(Role.NODE, ("rectangle",), movable=False, how="a narrow box on a lifeline"),
    "frame": Symbol(
        Role.NODE, ("rectangle",), expects=rf"({'|'.join(OPERATORS)}|else).*|\[.*", movable=False,
        how="a box round messages, with alt, opt, loop or par in its corner",
    ),
    "note": Symbol(Role.NODE, _BOX, how="any other box with writing in it"),
}  # fmt: skip


def explain(diagram: SequenceDiagram, inputs: Inputs) -> Insight:
    story = story_of(diagram)
    return Insight(list(told(story.events)), story.problems)


def fit(diagram: SequenceDiagram) -> float:
    """It takes messages between lifelines, and is surer if those hang from boxes."""
    ends = [diagram.ends(message) for message in diagram.labelled(*MESSAGES)]
    between = sum(all(end and end.label == "lifeline" for end in pair) and pair[0] != pair[1] for pair in ends)
    heads = [diagram.ends(line)[0] for line in diagram.labelled("lifeline")]
    boxed = sum(bool(head and not head.is_text) for head in heads)
    signs = ((2.0 * min(between, 4), True), (2.0, boxed >= 2 and between > 0))
    return chance_from(diagram, -3.5, signs, (*SYMBOLS, "actor"))


def demo(pen: DemoPen) -> None:
    """Calls and replies, with a bar, a loop and a call to itself."""
    for name, x in (("Diner", 180), ("Cook", 550), ("Oven", 920)):
        pen.box(complex(x, 60), 170, 64)
        pen.write(name, complex(x, 60))
        pen.dashes(complex(x, 98), complex(x + 2, 650))
    pen.arrow(186 + 170j, 534 + 172j)
    pen.write("order(pie)", 360 + 146j, 22)
    pen.box(551 + 380j, 24, 420)
    pen.box(745 + 350j, 520, 220)
    pen.write("loop", 600 + 262j, 20)
    pen.arrow(568 + 330j, 914 + 332j)
    pen.write("bake", 750 + 308j, 22)
    pen.dashed_arrow(914 + 420j, 570 + 418j)
    pen.write("smell", 750 + 396j, 22)
    pen.arrow(568 + 495j, 650 + 496j, 651 + 540j, 570 + 541j)
    pen.write("slice", 705 + 518j, 22)
    pen.dashed_arrow(534 + 588j, 188 + 586j)
    pen.write("pie", 360 + 560j, 22)


PACK = Pack(
    "sequence",
    7,
    "UML sequence",
    "Participants and their messages in order, as PlantUML or Mermaid.",
    Vocabulary("general", with_general(SYMBOLS), words=frozenset(OPERATORS), grammar=Grammar(mend, reach=80)),
    demo,
    explain,
    {".puml": as_plantuml, ".mmd": as_mermaid},
    SequenceDiagram,
    group=SOFTWARE,
    fit=fit,
)
