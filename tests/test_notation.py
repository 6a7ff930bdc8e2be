"""Text with maths in it: its two forms, how it is typeset, and how it leaves the app."""

import json
from dataclasses import replace
from random import Random
from xml.etree import ElementTree

import pytest

import sketchapp
from sketchapp import notation
from sketchapp.document.records import Note
from sketchapp.document.sketch import Sketch
from sketchapp.editing.selection import Selection
from sketchapp.engine.wording import selected_text
from sketchapp.formats import drawio, excalidraw, svg
from sketchapp.formats.picture import Picture
from sketchapp.recognition.handwriting.alphabet import ALPHABET
from sketchapp.recognition.reading import Item, Reading
from sketchapp.render.scene import Line, Text
from tests.drawing import search
from tests.writing import written

FORMULA = r"$T(n)=\frac{n^{2}+n}{2}$"


@pytest.mark.parametrize(
    "text",
    [
        FORMULA, "so $E = mc^{2}$ holds", r"$\sum_{i=1}^{n}x_{i}$", r"$\lim_{x\rightarrow 0}\frac{\sin x}{x}$",
        r"$\sqrt[3]{a+\sqrt{b}}$", r"$\hat{\beta}_{0}$", r"$\overline{AB}+\overline{A}\overline{B}$", "A ∩ B ⊆ C",
        "château, año, Größe, não", r"costs \$5", "1) add $x_{1}$.", "getFirstPoint()", "a_b ^ {c}",
    ],
)  # fmt: skip
def test_text_comes_back_from_its_spelling(text):
    assert notation.text_of(notation.spelling_of(text)) == text


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        (FORMULA, "T(n)=(n²+n)/2"), (r"$\frac{1}{2}x$", "(1/2)x"), (r"$\frac{b}{2a}$", "b/(2a)"), ("$q_1$", "q₁"),
        (r"$\overline{A+B}$", "¬(A+B)"), ("$e^{xy}$", "e^(xy)"), ("$HOME/$USER", "$HOME/$USER"),
        ("$5 or $6", "$5 or $6"),
    ],
)  # fmt: skip
def test_plain_text_means_the_same(text, plain):
    assert notation.plain(text) == plain


def test_any_spelling_becomes_text_that_is_stable_and_can_be_typeset():
    random = Random(0)
    for _ in range(400):
        spelling = "".join(
            random.choices([*ALPHABET, *notation.STRUCTURE * 6, *"xy12  " * 10], k=random.randint(1, 14))
        )
        text = notation.text_of(spelling)
        assert not set(text) & set(notation.STRUCTURE)
        assert " ".join(notation.split_words(text)) == text
        assert Text(text, 0j, 20).box.width >= 0


def test_any_typed_text_can_be_shown():
    random = Random(1)
    pieces = [*"$$${}{}_^\\[] x1", r"\frac", r"\sqrt", r"\hat", r"\overline", r"\nosuch", r"\sum", r"\mathbb"]
    for text in ["$" + "x^{" * 5000 + "$", *("".join(random.choices(pieces, k=10)) for _ in range(600))]:
        assert Text(text, 0j, 20).box.width >= 0
        assert notation.plain(notation.literal(text)) == text


def test_a_fraction_is_set_over_and_under_its_bar():
    parts = Text(FORMULA, 0j, 20).typeset()
    (bar,) = (part.box for part in parts if isinstance(part, Line))
    runs = [part for part in parts if isinstance(part, Text)]
    above, (below,) = (
        [run for run in runs if bar.left < run.origin.real and side * (run.origin.imag - bar.top) > 0]
        for side in (-1, 1)
    )
    assert ("".join(run.text for run in above), below.text) == ("n2+n", "2")
    assert above[1].size < above[0].size and above[1].origin.imag < above[0].origin.imag
    assert Text(FORMULA, 0j, 20).box.height > 1.5 * Text("T(n)", 0j, 20).box.height


@pytest.fixture
def sketch():
    made = Sketch(written(FORMULA), [Note("keep $a_b$ so", 200 + 400j, 20)])
    made.reading = Reading([Item("text", tuple(made.strokes), text=FORMULA, pinned=True)])
    return made


def test_exports_typeset_maths_and_leave_typed_notes_alone(sketch):
    picture = Picture(sketch, sketchapp.load_pack().diagram(sketch))
    drawing = ElementTree.fromstring(svg.write(picture))
    (maths,) = (group for group in drawing.iter() if group.get("role") == "math")
    assert maths.get("aria-label") == FORMULA and "".join(maths.itertext()) == "T(n)=n2+n2"
    assert "keep $a_b$ so" in drawing.itertext()
    texts = {each.get("text") for each in json.loads(excalidraw.write(picture))["elements"]}
    assert texts == {"T(n)=(n²+n)/2", "keep $a_b$ so"}
    assert {cell.get("value") for cell in ElementTree.fromstring(drawio.write(picture)).iter()} >= texts


@pytest.mark.parametrize(("query", "count"), [("n^2", 1), ("n²", 1), ("n2+n", 1), (r"\frac", 1), ("n^3", 0)])
def test_maths_is_found_however_it_is_typed(sketch, query, count):
    assert len(search(sketch, query)) == count


def test_accents_need_not_be_typed_to_be_found(sketch):
    sketch.reading = Reading([replace(item, text="Revisión") for item in sketch.reading])
    assert [hit.text for hit in search(sketch, "revision")] == ["Revisión"]


def test_maths_is_copied_as_latex(sketch):
    everything = Selection(sketch.all_content())
    assert selected_text(sketch, everything) == f"{FORMULA}\nkeep $a_b$ so"
