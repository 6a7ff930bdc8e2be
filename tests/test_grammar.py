"""A pack's grammar mends the network's reading, and the outcome does not depend on how the ink arrived."""

from dataclasses import replace
from random import Random

import pytest

import sketchapp
from sketchapp.ink.stroke import Placement
from sketchapp.learning.residual import guard_set
from sketchapp.recognition import mending
from sketchapp.recognition.figures import with_general
from sketchapp.recognition.grammar import Grammar
from sketchapp.recognition.reading import Correction, Item, Reading
from sketchapp.recognition.recogniser import Recogniser
from sketchapp.recognition.vocabulary import Role, Symbol, Vocabulary
from tests.drawing import demo_ink, drawn, summary, two_boxes

SYMBOLS = with_general({"source": Symbol(Role.NODE, ("rectangle",)), "flow": Symbol(Role.MARK)})


def mend_flows(drawing):
    """Names what each arrow leaves, then makes one item of all the arrows."""
    arrows = drawing.shapes("arrow")
    for arrow in arrows:
        if (node := drawing.reading.item_of(arrow.source)) and node.label == "rectangle":
            drawing.change(node, label="source")
    if arrows:
        drawing.merge(arrows, "flow")


def knowing(mend):
    vocabulary = Vocabulary("general", SYMBOLS, grammar=Grammar(mend))
    return replace(sketchapp.load_pack().knowledge, vocabulary=vocabulary)


def read_with(mend, ink, corrected=()):
    recogniser = Recogniser(knowing(mend))
    recogniser.update(ink, corrected=corrected)
    recogniser.read_text()
    return recogniser


def structure(reading):
    return [(item.strokes, item.label, item.anchors) for item in reading]


def test_a_grammar_relabels_and_regroups_with_a_borrowed_head():
    reading = read_with(mend_flows, drawn(two_boxes)).reading
    assert summary(reading) == ["source", "start", "rectangle", "finish", "flow"]


def test_text_that_a_grammar_splits_is_read_as_it_was_split():
    def split(drawing):
        first = drawing.texts()[0]
        drawing.put(drawing.read_as(first.strokes[:1], "text"))

    reading = read_with(split, drawn(two_boxes)).reading
    assert [text.lower() for text in summary(reading)[1:3]] == ["s", "tart"]


def test_what_the_user_has_said_outranks_the_grammar():
    ink = drawn(two_boxes)
    arrow = Correction((len(ink) - 2, len(ink) - 1), "shape", "arrow", target=0)

    def mend(drawing):
        mend_flows(drawing)
        drawing.change(drawing.shapes("arrow")[0], target=None)

    reading = read_with(mend, ink, [Correction((0,), "shape", "rectangle"), arrow]).reading
    assert summary(reading) == ["rectangle", "start", "rectangle", "finish", "arrow"]
    assert list(reading)[-1].target == 0


def test_a_saved_reading_is_not_mended_again():
    ink = drawn(two_boxes)
    saved = read_with(mend_flows, ink).reading
    reopened = Recogniser(knowing(lambda drawing: drawing.merge(drawing.shapes(), "other")))
    reopened.restore(ink, saved, [])
    assert structure(reopened.reading) == structure(saved)


def test_a_failing_grammar_leaves_the_networks_reading():
    def mend(drawing):
        mend_flows(drawing)
        drawing.change(drawing.shapes()[0], label="unheard-of")

    with pytest.warns(mending.GrammarWarning, match="no symbol called 'unheard-of'"):
        reading = read_with(mend, drawn(two_boxes)).reading
    assert summary(reading) == ["rectangle", "start", "rectangle", "finish", "arrow"]


@pytest.mark.parametrize(("at_once", "most"), [(160, 3000), (12, 3000), (12, 30)])
@pytest.mark.parametrize("seed", range(2))
def test_any_history_ends_as_a_fresh_reading_would(seed, at_once, most, monkeypatch):
    monkeypatch.setattr(mending, "MOST_AT_ONCE", at_once)
    monkeypatch.setattr(mending, "MOST_MENDED", most)
    random, live, present, told = Random(seed), Recogniser(knowing(mend_flows)), {}, Reading()
    for stroke in demo_ink():
        present[stroke.id] = stroke
        told.apply(live.update([stroke]))
        victim = random.choice(list(present))
        if (luck := random.random()) < 0.15:
            told.apply(live.update(removed=[present.pop(victim).id]))
        elif luck < 0.3:
            present[victim] = present[victim].moved(Placement(1, complex(random.uniform(-200, 200), 90)))
            told.apply(live.update([present[victim]]))
        elif luck < 0.5:
            told.apply(live.finish_mending())
        assert sorted(each for item in told for each in item.strokes) == sorted(present)
    told.apply(live.finish_mending())
    assert structure(told) == structure(read_with(mend_flows, list(present.values())).reading)


def test_a_stroke_is_mended_with_its_own_drawing_alone_and_a_large_one_waits(monkeypatch):
    sizes, ink = [], drawn(two_boxes)
    far = [replace(stroke.moved(Placement(1, 5000)), id=stroke.id + len(ink)) for stroke in ink]
    recogniser = read_with(lambda drawing: sizes.append(len(drawing.strokes)), ink + far[:-2])
    sizes.clear()
    recogniser.update(far[-2:-1])
    assert sizes == [len(ink) - 1]
    monkeypatch.setattr(mending, "MOST_AT_ONCE", 5)
    recogniser.update(far[-1:])
    assert len(sizes) == 1 and recogniser.has_pending
    recogniser.read_text()
    assert sizes[1:] == [len(ink)] and not recogniser.has_pending


def test_a_borrowed_guard_speaks_in_the_borrowers_labels():
    lender, borrower = sketchapp.load_pack().pack.vocabulary, Vocabulary("general", SYMBOLS)
    theirs, ours = (guard_set(each, len(each.labels)) for each in (lender, borrower))
    for column in (lambda cases: cases.truths, lambda cases: cases.scores.argmax(axis=1)):
        assert [borrower.labels[at] for at in column(ours)] == [lender.labels[at] for at in column(theirs)]


def test_taking_away_what_joined_two_drawings_mends_each_again():
    def draw(pen):
        for left in (0, 110, 220):
            pen.lines(left, left + 100)

    def count(drawing):
        for item in drawing.shapes():
            drawing.change(item, confidence=len(drawing.strokes) / 10)

    ink, vocabulary = drawn(draw), Vocabulary("general", SYMBOLS)
    opinion = Recogniser(knowing(count))
    mender = mending.Mender(Grammar(count), {each.id: each for each in ink}, vocabulary, opinion, lambda stroke: None)
    whole = mender.take(mending.Regrouped([Item("shape", (at,), "line") for at in range(3)], {0, 1, 2}))
    parted = mender.take(mending.Regrouped([], {1}))
    assert [[item.confidence for item in each.items] for each in (whole, parted)] == [[0.3] * 3, [0.1] * 2]
