"""Automata and state charts."""

from sketchapp.packs.demo_pen import DemoPen
from sketchapp.packs.doubts import Computed
from sketchapp.packs.mending.fit import chance_from
from sketchapp.packs.pack import MATHS, Pack
from sketchapp.packs.states import exports
from sketchapp.packs.states.grammar import NODES, mend
from sketchapp.packs.states.looks import StatesDiagram
from sketchapp.packs.states.panel import explain
from sketchapp.packs.states.tikz import as_tikz
from sketchapp.recognition.figures import with_general
from sketchapp.recognition.grammar import Grammar
from sketchapp.recognition.vocabulary import Role, Symbol, Vocabulary

_WORDS = r"[A-Za-z]{3,}.*"
_NAME = rf"[qsSQp]\d+|\d|[A-Z]|{_WORDS}"
_LABEL = rf"[01a-dxyε]([,/] ?[01a-dxyε])*|[01]{2}(/[01]+)?|\[.*|{_WORDS}"
SYMBOLS = {
    "state": Symbol(
        Role.NODE, ("ellipse", "rounded-rectangle", "rectangle"), expects=_NAME, how="a ring or a box; nest them"
    ),
    "final-state": Symbol(Role.NODE, ("double-ellipse",), expects=_NAME, how="a double ring, or a ring round a dot"),
    "start": Symbol(Role.NODE, how="a filled dot; an arrow from nowhere will do too"),
    "transition": Symbol(Role.ARROW, ("arrow",), expects=_LABEL, how="an arrow, with a, b or event [guard] / action"),
}


def fit(diagram: StatesDiagram) -> float:
    """Boxes and arrows are a machine when the arrows are labelled and go round, from a start to an end."""
    ways = [(way, *diagram.ends(way)) for way in diagram.labelled("transition")]
    joined = [(way, source, target) for way, source, target in ways if source and target]
    joined = [(way, source, target) for way, source, target in joined if {source.label, target.label} <= set(NODES)]
    if len(joined) < 2:
        return 0.0
    pairs = {(source.key, target.key) for _, source, target in joined}
    labelled = sum(bool(diagram.reading.texts_of(way)) for way, _, _ in joined) / len(joined)
    targets = {target.key for _, _, target in joined}
    signs = (
        (3.0 * labelled, True),
        (1.5, any(source == target for source, target in pairs)),
        (1.5, any(source != target and (target, source) in pairs for source, target in pairs)),
        (2.0, any(item.key in targets for item in diagram.labelled("final-state"))),
        (1.0, any(not source and target for _, source, target in ways) or bool(diagram.labelled("start"))),
        (-3.0, bool(diagram.labelled("diamond", "parallelogram", "table"))),
        (-3.0, sum(all(diagram.ends(line)) for line in diagram.labelled("line")) > len(joined) / 3),
    )
    return chance_from(diagram, -4.0, signs, (*NODES, "transition"))


def demo(pen: DemoPen) -> None:
    """The automaton for words that end in ab."""
    for name, x in (("q0", 240), ("q1", 560), ("q2", 880)):
        pen.oval(complex(x, 360), 112, 112)
        pen.write(name, complex(x, 356), 28)
    pen.oval(880 + 360j, 138, 138)
    pen.arrow(80 + 362j, 178 + 360j)
    for label, place, way in (
        ("b", 240 + 178j, (212 + 304j, 200 + 240j, 240 + 208j, 280 + 240j, 268 + 303j)),
        ("a", 400 + 325j, (302 + 358j, 400 + 356j, 498 + 358j)),
        ("a", 560 + 178j, (532 + 304j, 520 + 240j, 560 + 208j, 600 + 240j, 588 + 303j)),
        ("b", 712 + 272j, (614 + 334j, 710 + 304j, 810 + 332j)),
        ("a", 712 + 446j, (810 + 388j, 712 + 418j, 616 + 388j)),
        ("b", 560 + 582j, (850 + 428j, 730 + 520j, 560 + 550j, 390 + 520j, 272 + 414j)),
    ):
        pen.curved_arrow(*way)
        pen.write(label, place, 28)


PACK = Pack(
    "states",
    10,
    "State machine",
    "Automata and state charts that run a word, as Mermaid, DOT, TikZ, JFLAP or a table.",
    Vocabulary("general", with_general(SYMBOLS), grammar=Grammar(mend, reach=60)),
    demo,
    explain,
    {
        ".mmd": exports.as_mermaid,
        ".dot": exports.as_dot,
        ".tex": as_tikz,
        ".jff": Computed(exports.as_jflap, exports.doubts),
        ".csv": Computed(exports.as_csv, exports.doubts),
    },
    StatesDiagram,
    group=MATHS,
    fit=fit,
)
