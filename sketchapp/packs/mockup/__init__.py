"""Mock-ups of screens."""

from sketchapp.packs.demo_pen import DemoPen
from sketchapp.packs.mending.fit import chance_from
from sketchapp.packs.mockup.grammar import mend
from sketchapp.packs.mockup.icons import ICONS
from sketchapp.packs.mockup.looks import MockupDiagram
from sketchapp.packs.mockup.page import as_html
from sketchapp.packs.mockup.symbols import CHOICES, INPUTS, SYMBOLS
from sketchapp.packs.pack import SOFTWARE, Inputs, Insight, Pack, Problem
from sketchapp.recognition.figures import with_general
from sketchapp.recognition.grammar import Grammar
from sketchapp.recognition.vocabulary import Vocabulary


def explain(diagram: MockupDiagram, inputs: Inputs) -> Insight:
    """The controls from the top, and those that lack a label."""
    lines, problems = [], []
    controls = [item for item in diagram.labelled(*SYMBOLS) if item.label not in ("frame", "squiggle")]
    for item in sorted(controls, key=lambda item: diagram.box(item).top):
        kind = "slider" if item.label == "sliders" else f"{item.label} icon" if item.label in ICONS else item.label
        setting = " (on)" if item.label in CHOICES and diagram.is_on(item) else ""
        lines.append(f"{kind}: {diagram.caption(item)}".rstrip(": ") + setting)
        if item.label in (*CHOICES, *INPUTS) and not diagram.caption(item):
            problems.append(Problem(f"A {kind} has no label", diagram.box(item)))
    return Insight(lines, problems)


def fit(diagram: MockupDiagram) -> float:
    """Boxes within boxes are a screen when some are controls that no other notation has, and no lines join them."""
    framed = [
        item for item in diagram.labelled(*SYMBOLS) if (around := diagram.container(item)) and around.label == "frame"
    ]
    kinds = {item.label for item in framed}
    own = kinds & {*CHOICES, "drop-down", "sliders", "placeholder", *ICONS}
    joined = sum(all(end in framed for end in diagram.ends(line)) for line in diagram.labelled("line", "arrow"))
    signs = (
        (1.5 * min(len(own), 4), True),
        (2.5, kinds >= {"button", "field"}),
        (1.0, "button" in kinds),
        (-2.0 * joined, True),
    )
    return chance_from(diagram, -3.2, signs, SYMBOLS)


def demo(pen: DemoPen) -> None:
    """A form with most kinds of control."""
    pen.box(550 + 340j, 720, 620)
    pen.write("Book a table", 400 + 85j, 36)
    for y in (68, 84, 100):
        pen.lines(complex(830, y), complex(874, y))
    pen.box(330 + 255j, 200, 190)
    pen.lines(231 + 161j, 429 + 349j)
    pen.lines(429 + 161j, 231 + 349j)
    pen.write("Name", 470 + 190j, 22, centred=False)
    pen.box(730 + 190j, 280, 52)
    pen.write("Room", 470 + 290j, 22, centred=False)
    pen.box(730 + 290j, 280, 52)
    pen.write("garden", 606 + 288j, 22, centred=False)
    pen.lines(830 + 282j, 856 + 282j, 843 + 301j, 830 + 282j)
    pen.write("Guests", 232 + 420j, 22, centred=False)
    pen.lines(380 + 422j, 760 + 422j)
    pen.oval(480 + 422j, 26, 26)
    pen.box(248 + 500j, 30, 30)
    pen.lines(239 + 500j, 246 + 508j, 259 + 489j)
    pen.write("birthday", 282 + 500j, 22, centred=False)
    pen.box(508 + 500j, 30, 30)
    pen.write("high chair", 542 + 500j, 22, centred=False)
    pen.box(320 + 585j, 170, 58)
    pen.write("Send", 320 + 585j, 24)


PACK = Pack(
    "mockup",
    11,
    "Mock-up",
    "Frames, buttons, fields and other controls, as a plain HTML page.",
    Vocabulary("mockup", with_general(SYMBOLS), grammar=Grammar(mend, reach=100)),
    demo,
    explain,
    {".html": as_html},
    MockupDiagram,
    group=SOFTWARE,
    fit=fit,
    composer="sketchapp.packs.mockup.composer",
)
