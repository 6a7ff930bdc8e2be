import re
from dataclasses import replace

import numpy as np
import pytest

import sketchapp
from sketchapp import notation
from sketchapp.beautify.diagram import is_sure
from sketchapp.recognition.handwriting.alphabet import CLASS_OF, UNKNOWN
from sketchapp.recognition.handwriting.code import with_keyword
from sketchapp.recognition.handwriting.decoding import Choice, Stretch, decode
from sketchapp.recognition.handwriting.encoding import encode
from sketchapp.recognition.handwriting.familiar import Familiar
from sketchapp.recognition.handwriting.idioms import with_idioms
from sketchapp.recognition.handwriting.interface import Context, Transcription
from sketchapp.recognition.handwriting.labels import in_context, pooled
from sketchapp.recognition.handwriting.network import Frames
from sketchapp.recognition.handwriting.page import Lesson, PageMemory
from sketchapp.recognition.handwriting.prior import Prior
from sketchapp.recognition.handwriting.spacing import without_stray_spaces
from sketchapp.recognition.handwriting.sureness import calibration, clues_of
from sketchapp.recognition.handwriting.tesseract import installed_languages
from sketchapp.recognition.handwriting.words import with_plain_gap, words_in
from sketchapp.recognition.reading import Item
from sketchapp.recognition.recogniser import Recogniser
from sketchapp.recognition.transcriber import with_transcription
from tests.conftest import missing
from tests.drawing import drawn, summary, two_boxes
from tests.writing import frames_of, written


def best(frames, *seen):
    """The likeliest spelling, on a page that already has these lines."""
    familiar = Familiar()
    for line in seen:
        familiar.add(notation.spelling_of(line))
        familiar.note_language(notation.spelling_of(line))
    return " ".join(word.spelling for word in words_in(frames, decode(frames, Prior(familiar))))


def squeezed(text):
    return notation.spelling_of(text).replace(" ", "")


@pytest.mark.parametrize("text", ["hello world", "getName()", "n=n+1", "0..*", "size: int", "mrbuhe"])
def test_words_names_and_code(general, text):
    assert summary(general.recognize_text(written(text)))[0].replace(" ", "") == text.replace(" ", "")


@pytest.mark.parametrize("degrees", [-90, -30, 20, 90])
def test_turned_lines(general, degrees):
    ink = [
        replace(stroke, drawn=stroke.drawn * np.exp(1j * np.radians(degrees))) for stroke in written("turned writing")
    ]
    assert summary(general.recognize_text(ink)) == ["turned writing"]


def test_dots_and_crossbars_may_come_last(general):
    ink = sorted(written("little kitten"), key=lambda stroke: stroke.box.height < 4)
    assert summary(general.recognize_text([replace(stroke, id=at) for at, stroke in enumerate(ink)])) == [
        "little kitten"
    ]


def test_blocks_split_into_lines_and_words_keep_their_strokes(general):
    ink = drawn(lambda pen: (pen.write("red moon", 0j), pen.write("green sea", 48j)))
    first, second = general.recognize_text(ink)
    assert (first.text, second.text) == ("red moon", "green sea")
    assert first.words == (("red", (0, 1, 2)), ("moon", (3, 4, 5, 6)))
    assert first.alternatives[0].value == first.text


@pytest.mark.parametrize("text", ["getFirstPoint()", "gRPC", "setName(x)"])
def test_identifiers_keep_their_case_and_get_no_spaces(general, text):
    assert summary(general.recognize_text(written(text))) == [text]


@pytest.mark.parametrize("text", ["el año está", "très bientôt", "schöne grüne", "perché però", "não você"])
def test_accents(general, text):
    assert summary(general.recognize_text(written(text))) == [text]


@pytest.mark.parametrize(
    "text",
    [
        "$O(n^{2})$", "$q_{1}$", "$E = mc^{2}$", r"$T(n) = \frac{n^{2}+n}{2}$", r"$\sqrt{x+1}$", r"$\frac{1}{2}$",
        r"$\hat{y} = 2α$", r"$\overline{A}+B$", r"$∫ x^{2} dx$", "A ∩ B", "A ∪ B", "a ≤ 2π",
        "A → B", "the cost is $n^{3}$ here",
    ],
)  # fmt: skip
def test_maths_and_signs(general, text):
    assert list(map(squeezed, summary(general.recognize_text(written(text))))) == [squeezed(text)]


def test_a_fraction_reads_the_same_whichever_part_is_drawn_first(general):
    *above, bar, below = written(r"$\frac{a+b}{3}$")
    for order in ([bar, *above, below], [*above, below, bar], [below, bar, *above]):
        ink = [replace(stroke, id=at) for at, stroke in enumerate(order)]
        assert summary(general.recognize_text(ink)) == [r"$\frac{a+b}{3}$"]


def test_the_logic_pack_has_plain_names():
    reader = sketchapp.load_pack("logic").knowledge.reader
    paths = ([stroke.points for stroke in written(text)] for text in ("$A_{1}$", r"$\overline{R}$", "$2^{3}$"))
    assert [reader.read(ink, Context(flat=True)).text for ink in paths] == ["A1", "R\u0305", "$2^{3}$"]


def test_the_prior_helps_a_word_but_never_forces_one():
    assert best(frames_of(*"h", {"o": 0.4, "0": 0.6}, *"use")) == "house"
    assert best(frames_of(*"2", {"O": 0.6, "0": 0.4}, *"24")) == "2024"
    assert best(frames_of(*"getlndex")) == "getIndex" and best(frames_of(*"getline")) == "getline"
    assert best(frames_of(*"housq")) == "housq"


@pytest.mark.parametrize(
    ("seen", "meant"),
    [
        ("a ! = b & & k < = 25 ;", "a != b && k <= 25;"),
        ("+ send To Printer(page)", "+ sendToPrinter(page)"),
        ("p = get First Point ()", "p = getFirstPoint()"),
        ("page _ count", "page_count"),
        ("return Node(x)", "return Node(x)"),
        ("- visit New York (soon)", "- visit New York (soon)"),
    ],
)
def test_code_gets_no_invented_spaces(seen, meant):
    assert without_stray_spaces(seen) == meant


@pytest.mark.parametrize(
    ("ink", "parted", "expected"),
    [
        ("note  book", "note book", "note book"),
        ("notebook", "note book", "notebook"),
        ("n  otebook", "n otebook", "notebook"),
    ],
)
def test_a_plain_gap_parts_two_words_that_also_make_one(ink, parted, expected):
    encoded = encode([stroke.points for stroke in written(ink)], None)
    stretch = Stretch(slice(0, len(encoded.features)), [Choice("notebook", 0.8), Choice(parted, 0.2)])
    assert with_plain_gap(stretch, encoded).choices[0].spelling == expected


def test_scripts_and_fractions_are_always_closed_in_order():
    random = np.random.default_rng(0)
    for _ in range(60):
        signs = random.choice([*notation.STRUCTURE, *"xy12+ "], (8, 2)).tolist()
        spelling = best(frames_of(*({first: 0.6, second: 0.3} for first, second in signs)))
        assert spelling and notation.spelt(notation.parse(spelling)) == spelling


def test_words_on_the_page_count():
    frames = frames_of(*"zor", {"v": 0.3, "u": 0.7}, *"ax")
    assert [best(frames), best(frames, "ask zorvax")] == ["zoruax", "zorvax"]


def test_the_users_corrected_lines_count_as_if_they_were_on_the_page():
    earlier = Familiar()
    earlier.add("ask zorvax")
    frames = frames_of(*"zor", {"v": 0.3, "u": 0.7}, *"ax")
    assert decode(frames, Prior(Familiar(), earlier=earlier))[0].choices[0].spelling == "zorvax"


def test_a_faint_accent_is_taken_on_a_page_that_is_not_in_english():
    frames = frames_of(*"ra", "p", *"ido")
    frames[4, [0, CLASS_OF[notation.ACUTE]]] = np.log([0.98, 0.02])
    assert best(frames, "hay que saber por qué es así") == notation.spelling_of("rápido")
    assert best(frames, "this is where we are", "and they would know that") == "rapido"


def test_a_word_on_the_page_keeps_its_case():
    frames = frames_of({"f": 0.4, "F": 0.6}, *"loat")
    assert [best(frames, seen) for seen in ("x: float", "x: Float")] == ["float", "Float"]


@pytest.mark.parametrize(("rest", "first"), [("x in rows(n):", "for"), ("example, this:", "For")])
def test_a_keyword_of_code_is_in_lower_case(rest, first):
    line = [Stretch(slice(0, 6), [Choice("For", 0.7), Choice("for", 0.3)]), Stretch(slice(6, 30), [Choice(rest, 1.0)])]
    assert with_keyword(line)[0].choices[0].spelling == first


def test_the_page_finds_its_language():
    frames = frames_of(*"t", {"h": 0.5, "o": 0.5}, {"e": 0.5, "d": 0.5}, {"m": 0.5, "o": 0.5})
    assert best(frames, "this is where we are") == "them"
    assert best(frames, "hay que saber por qué es así", "los datos del usuario") == "todo"


@pytest.mark.parametrize(
    ("choices", "context", "wanted"),
    [
        ({"o": 0.6, "0": 0.4}, {"siblings": ("1", "0", "1")}, "0"),
        ({"0": 0.6, "O": 0.4}, {"siblings": ("N", "M", "P")}, "O"),
        ({"91": 0.7, "q1": 0.3}, {"siblings": ("q0", "q2")}, "q1"),
        ({"F3": 0.9, "E3": 0.1}, {"siblings": ("E2", "K0", "K1", "M4")}, "E3"),
        ({"F3": 0.9, "E3": 0.1}, {"siblings": ("E3", "K0", "K1", "M4")}, "F3"),
        ({"F3": 0.98, "E3": 0.02}, {"siblings": ("E2", "K0", "K1", "M4", "M5")}, "E3"),
        ({"F3": 0.98, "E3": 0.02}, {"siblings": ("E2", "K0", "L1", "M4", "N5")}, "F3"),
        ({"sel2": 0.9, "Sel2": 0.1}, {"siblings": ("Sel1", "K0")}, "Sel2"),
        (
            {"K'": 0.7, "K1": 0.3},
            {"siblings": tuple(map(notation.spelling_of, ("$M_{4}$", "$N_{6}$", "$R_{2}$")))},
            "K1",
        ),
        ({"9": 0.6, "g": 0.4}, {"spread": 6.0, "baseline": 10.0}, "g"),
        ({"p": 0.6, "P": 0.4}, {"spread": 6.0, "baseline": 24.0}, "P"),
    ],
)
def test_a_short_label_is_settled_by_what_stands_round_it(choices, context, wanted):
    stretch = Stretch(slice(0, 4), [Choice(*choice) for choice in choices.items()])
    assert in_context(stretch, [np.array([0, 8 + 24j])], Context(**context)).choices[0].spelling == wanted


def test_a_name_with_its_number_lowered_or_not_is_one_reading_where_scripts_go_on_the_line():
    stretch = Stretch(slice(0, 4), [Choice("K7", 0.4), Choice(notation.spelling_of("$K_{1}$"), 0.3), Choice("K1", 0.3)])
    flat, set_out = (in_context(stretch, [np.array([0, 8 + 24j])], Context(flat=flat)) for flat in (True, False))
    assert [chance for _, chance in flat.choices] == pytest.approx([0.6, 0.4]) and set_out.choices[0].spelling == "K7"


def test_a_doubtful_label_is_pooled_with_its_copies():
    def read(**chances):
        return Stretch(slice(0, 4), [Choice(*choice) for choice in chances.items()])

    copies = [[read(h=0.9, b=0.1)], [read(l=1.0), read(n=1.0)]]
    assert dict(pooled(read(n=0.7, h=0.3), copies).choices) == pytest.approx({"h": 0.6, "n": 0.35, "b": 0.05})


@pytest.mark.parametrize(
    ("line", "expects", "wanted"),
    [
        ([{"50": 0.8, "S0": 0.2}], r"[A-Z]\d", "S0"),
        ([{"up": 1.0}, {"l": 0.7, "/": 0.3}, {"down": 1.0}], r"\w+/\w+", "up / down"),
        ([{"2..x": 0.8, "2..*": 0.2}], None, "2..*"),
        ([{"+": 1.0}, {"to": 1.0}, {"text()": 0.7, "Text()": 0.3}], None, "+ to Text()"),
        ([{"90": 0.7, "q0": 0.3}], None, "q0"),
        ([{"shopid": 0.7, "shopId": 0.3}], None, "shopId"),
        ([{"P∩Q": 1.0}, {"=": 1.0}, {"0": 0.9, "∅": 0.1}], None, "P∩Q = ∅"),
        ([{"|P∩Q|": 1.0}, {"=": 1.0}, {"0": 0.9, "∅": 0.1}], None, "|P∩Q| = 0"),
        ([{"p(P∩Q)": 1.0}, {"=": 1.0}, {"0": 0.9, "∅": 0.1}], None, "p(P∩Q) = 0"),
    ],
)
def test_a_line_is_weighed_by_the_set_forms_and_what_its_place_expects(line, expects, wanted):
    stretches = [Stretch(slice(0, 4), [Choice(*choice) for choice in choices.items()]) for choices in line]
    assert " ".join(stretch.choices[0].spelling for stretch in with_idioms(stretches, expects)) == wanted


def test_a_ring_read_as_a_letter_does_not_teach_the_page(general):
    ring, cross = (
        general.knowledge.reader.read([stroke.points for stroke in written(text)], Context()) for text in "ox"
    )
    assert ring.text.lower() == "o" and ring.lesson.trust == 0 < cross.lesson.trust


def test_a_letter_form_seen_on_the_page_tips_a_doubt_but_not_a_certainty():
    page, form = PageMemory(), np.eye(3, dtype=np.float32)[:1]
    page.learn(7, Lesson("cat", 1.0, form, np.array([CLASS_OF["a"]])))

    def read(chance_of_o, state):
        frames = Frames(frames_of({"o": chance_of_o, "a": 1 - chance_of_o}), np.repeat(state, 2, axis=0))
        return int(page.amended(frames)[1].argmax()) == CLASS_OF["a"]

    assert [read(0.6, form), read(0.95, form), read(0.6, np.roll(form, 1))] == [True, False, False]
    unlike = Frames(frames_of({"o": 1 - 1e-6, "a": 1e-6}), np.repeat(form, 2, axis=0))
    assert np.exp(page.amended(unlike)[1, CLASS_OF["a"]]) < 1e-3
    page.forget(7)
    assert not read(0.6, form) and not page.familiar.words["cat"]


@pytest.mark.parametrize("foreign", [UNKNOWN + "ope" + UNKNOWN, "λoγικη"])
def test_a_line_in_another_script_is_never_sure(foreign):
    frames = frames_of(*f"{foreign} cop")
    words = words_in(frames, decode(frames, Prior(Familiar())))
    assert calibration().sureness(words, clues_of(words, frames, 0.9)) == [0, 0]


@pytest.mark.parametrize(("text", "is_doubted"), [("6ook", True), ("wor1ds", True), ("7days", False)])
def test_a_digit_whose_look_alike_letter_would_make_a_word_is_doubted(text, is_doubted):
    frames = frames_of(*text)
    words = words_in(frames, [Stretch(slice(0, len(frames)), [Choice(text, 1.0)])])
    assert (calibration().sureness(words, clues_of(words, frames, 0.9))[0] < 0.35) == is_doubted


def test_a_word_that_passes_over_a_clear_character_is_not_sure():
    frames = frames_of(*"house")
    whole, short = (words_in(frames, [Stretch(slice(0, 10), [Choice(text, 1.0)])]) for text in ("house", "hose"))
    sureness = [calibration().sureness(words, clues_of(words, frames, 0.9))[0] for words in (whole, short)]
    assert sureness[0] > 0.9 and sureness[1] < 0.01


@pytest.mark.parametrize(("grouping", "links", "is_typed"), [(0.9, (), True), (0.3, (), False), (0.3, (5,), True)])
def test_ink_that_may_be_a_drawing_is_not_typed_however_clearly_it_reads(grouping, links, is_typed):
    line = Item("text", (0,), confidence=grouping, links=links)
    assert is_sure(with_transcription(line, Transcription("7", 0.99))) == is_typed


def test_a_heap_of_scribble_is_left_unread(general):
    random = np.random.default_rng(0)
    heap = [300 * (random.random(2000) + 1j * random.random(2000)) for _ in range(10)]
    assert general.knowledge.reader.read(heap, Context()) == Transcription("", 0.0)


def test_a_doubt_is_read_again_once_the_page_has_taught_more(general):
    class Doubting:
        reads = 0

        def read(self, paths, context):
            self.reads += 1
            read = general.knowledge.reader.read(paths, context)
            return read._replace(confidence=0.1 if self.reads == 1 else 1.0)

    first, both = written("red moon"), written("red moon", "green sea")
    recogniser = Recogniser(replace(general.knowledge, reader=(reader := Doubting())))
    for part in (first, both[len(first) :]):
        recogniser.update(part)
        while recogniser.transcriber.has_pending:
            recogniser.read_text(6)
    assert reader.reads == 3 and min(item.confidence for item in recogniser.reading) > 0.9


def test_only_changed_lines_are_read_again(general):
    class Counting:
        count = 0

        def read(self, paths, context):
            self.count += 1
            return general.knowledge.reader.read(paths, context)._replace(confidence=1.0)

    ink, reader = drawn(two_boxes), Counting()
    recogniser = Recogniser(replace(general.knowledge, reader=reader))
    for part in (ink[:-2], ink[-2:]):
        recogniser.update(part)
        recogniser.read_text()
    assert reader.count == 2
    recogniser.update(removed=[2])
    recogniser.read_text()
    assert reader.count == 3


def test_tesseract_reads_another_language(program):
    program("tesseract")
    if "deu" not in installed_languages():
        missing("Tesseract's German")
    (line,) = sketchapp.load_pack(language="deu").recognize_text(drawn(lambda pen: pen.write("Hallo Haus", 0j, 40)))
    assert line.text == "Hallo Haus"
    assert [len(word.strokes) for word in line.words] == [7, 6]


def test_a_missing_language_says_how_to_get_it():
    with pytest.raises(sketchapp.SketchError, match="'xyz'.*install.*tesseract-ocr-xyz"):
        sketchapp.load_pack(language="xyz")


@pytest.mark.parametrize(
    ("case", "pack", "pattern"),
    [
        ("indexed-names", "logic", r"[ABDS][01]|X[12]|Y3|Q1"),
        ("student-adder", "logic", r"(A|B|Cin|Y)\d?|Cout|[Ss]um"),
        ("two-headed-arrows", "general", r"[A-F][12]"),
        ("formulas", "general", r"\$[A-Z2x].*"),
        ("use-case", "general", r"[A-Z][a-z ]+|<<[a-z]+>>"),
    ],
)
def test_the_names_in_the_corpus_cases_are_right_or_stay_ink(shared, case, pack, pattern):
    (page,) = sketchapp.read_pages(shared / "cases" / f"{case}.jsonl")
    reading = sketchapp.load_pack(pack).recognize(page.sketch.in_order())
    typed = [item.text for item in reading if item.is_text and is_sure(item)]
    assert len(typed) >= 4 and [text for text in typed if not re.fullmatch(pattern, text)] == []
