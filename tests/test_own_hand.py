"""Typing only what is sure, settling the rest, and learning the user's hand from that."""

from random import Random

import numpy as np
import pytest

import sketchapp
from sketchapp.document.sketch import Sketch
from sketchapp.formats.page import Page
from sketchapp.formats.picture import Picture
from sketchapp.ink.stroke import Stroke
from sketchapp.learning import handwriting
from sketchapp.learning.backpropagation import TrainableNetwork
from sketchapp.learning.examples import save_example, stored_examples
from sketchapp.learning.recomposing import pieces_of, recomposed
from sketchapp.notation import END_SUP, SUP, spelling_of
from sketchapp.recognition.handwriting.encoding import encode
from sketchapp.recognition.handwriting.explaining import explain
from sketchapp.recognition.handwriting.network import bundled_network, bundled_weights
from sketchapp.recognition.handwriting.reader import StrokeReader
from sketchapp.recognition.reading import Item, Reading
from sketchapp.recognition.scores import log_softmax
from sketchapp.render.scene import Line, Text
from sketchapp.ui.panels.handwriting import LINES
from tests.drawing import drawn, summary
from tests.driver import Driver
from tests.writing import OWN_FORMS, frames_of, written


def paths_of(text, **how):
    return [stroke.points for stroke in written(text, **how)]


def teach(ink, text):
    save_example("general", Page(text, Sketch(ink), Reading([Item("text", tuple(range(len(ink))), text=text)])))


def test_the_trainable_network_is_the_one_that_reads():
    features = encode(paths_of("red moon")).features
    own = TrainableNetwork(bundled_weights()).scores(features[None])[0]
    assert np.abs(own - bundled_network().run(features).scores).max() < 0.01


@pytest.mark.parametrize(
    "name", ["body.0.gather.weight", "body.3.lstm.weight_hh_l0", "body.4.lstm.weight_ih_l0_reverse", "output.bias"]
)
def test_gradients_match_the_change_in_cost(name):
    network = TrainableNetwork(bundled_weights())
    states = network.front(encode(paths_of("moon")).features[None])[0]

    def cost():
        outputs, back = network.body(states)
        explained = explain(scores := log_softmax(outputs)[0], "man")
        back((np.exp(scores) - explained.shares)[None])
        return explained.cost

    before, gradient = cost(), network.gradients[name]
    network.weights[name] = network.weights[name] - 0.05 * gradient / (gradient**2).sum()
    assert before - cost() == pytest.approx(0.05, rel=0.1)


def test_the_cost_of_a_spelling_sums_over_its_alignments():
    frames = frames_of({"a": 0.5, "b": 0.5}, {"a": 0.25, "b": 0.75})
    assert np.exp(-explain(frames, "ab").cost) == pytest.approx(0.375, rel=1e-3)
    assert explain(frames, "aaa") is None


@pytest.mark.parametrize("renamed", ["Order service", "Invoices", "Ord", "my Orders", "заказы"])
def test_editing_a_text_is_no_lesson(renamed):
    teach(written("Orders"), renamed)
    taught = sketchapp.load_pack()
    assert summary(taught.recognize_text(written("Borders", seed=2))) == ["Borders"]
    assert taught.knowledge.reader == StrokeReader()


def test_corrections_teach_a_letter_form_that_shows_in_other_words():
    tests = ["a", "ba", "ka", "sa", "ra"]

    def wrong():
        reader = sketchapp.load_pack()
        return [
            text for text in tests if summary(reader.recognize_text(written(text, seed=9, forms=OWN_FORMS))) != [text]
        ]

    assert len(wrong()) >= 3
    for seed, text in enumerate(["data map", "a flat road", "area of a room", "to call home"]):
        teach(written(text, seed=seed, forms=OWN_FORMS), text)
    assert len(wrong()) <= 1
    assert sketchapp.load_pack().knowledge.reader.lines[-1] == "to call home"
    assert summary(sketchapp.load_pack().recognize_text(written("so no more", seed=9))) == ["so no more"]


def test_recomposed_lines_are_new_and_their_ink_says_their_text():
    lines = [handwriting.Line(paths_of(text), spelling_of(text)) for text in ("red moon", "dark $n^{2}$ path")]
    cut_lines, random = list(map(pieces_of, lines)), Random(0)
    made = [recomposed(cut_lines, random) for _ in range(20)]
    assert len({line.spelling for line in made}) > 15
    assert all(line.spelling.count(SUP) == line.spelling.count(END_SUP) for line in made)
    assert sum(map(handwriting.is_borne_out, made)) >= 19


def test_a_fit_that_spoils_other_peoples_writing_is_not_taken(monkeypatch):
    line = handwriting.Line(paths_of("red moon"), "red moon")
    assert handwriting.guarded_fit([line], [], {})
    monkeypatch.setattr(handwriting, "_RATE", 0.05)
    assert handwriting.guarded_fit([line], [], {}) == {}


def test_this_is_a_shape_stores_no_guess_at_which(driver):
    driver.draw(drawn(lambda pen: pen.write("moon", 500 + 400j)))
    driver.settle()
    driver.hold(500 + 400j)
    driver.tap("This is a shape")
    driver.settle()
    (example,) = stored_examples()
    assert [(item.kind, item.label) for item in example.page().labels] == [("shape", None)]


def test_the_lesson_takes_only_lines_that_were_copied(driver):
    driver.tap("Menu", "Teach it my handwriting")
    for text, at in (("something else", 0), (LINES[0], 1)):
        driver.draw_in("Write here", written(text, height=22))
        driver.tap("Next")
        driver.settle()
        assert driver.app.panel.at == at
        if not at:
            driver.tap("Clear")
    driver.tap("Skip", "Close")
    driver.settle()
    assert [item.text for example in stored_examples() for item in example.page().labels] == [LINES[0]]
    assert sketchapp.load_pack().knowledge.reader.network


@pytest.fixture
def doubted(monkeypatch):
    """The reader doubts "moon", and offers "noon"."""
    read = StrokeReader.read

    def doubting(self, paths, context):
        line = read(self, paths, context)
        moons = [at for at in range(len(line.text)) if line.text.startswith("moon", at)]
        confidences = tuple(0.1 if word.text == "moon" else 0.999 for word in line.words)
        alternatives = ((line.text, 0.5), *((f"{line.text[:at]}n{line.text[at + 1 :]}", 0.2) for at in moons))
        return line._replace(confidence=min(confidences), word_confidences=confidences, alternatives=alternatives)

    monkeypatch.setattr(StrokeReader, "read", doubting)


def marks_of(driver):
    (line,) = driver.sketch.reading
    return line, driver.stage.piece_of(line.key).marks


def test_a_doubtful_word_stays_ink_among_the_typed_ones_and_can_be_found(driver, doubted):
    driver.draw(written("see the red moon rise"))
    driver.settle()
    line, marks = marks_of(driver)
    assert " ".join(mark.text for mark in marks if isinstance(mark, Text)) == "see the red rise"
    assert tuple(mark.id for mark in marks if isinstance(mark, Stroke)) == line.words[3].strokes
    picture = Picture(driver.sketch, sketchapp.load_pack().diagram(driver.sketch))
    assert [text.text for text in picture.hidden_text(picture.scene)] == ["moon"]


def test_a_line_that_is_mostly_in_doubt_stays_ink_whole(driver, doubted):
    driver.draw(written("red moon"))
    driver.settle()
    assert marks_of(driver)[1] is None


def test_typing_anyway_marks_the_doubt_and_a_tap_offers_another_reading(tmp_path, doubted):
    with Driver(tmp_path / "a.sketch") as driver:
        driver.draw(written("red moon"))
        driver.settle()
        driver.tap("Menu", "Type it anyway")
        driver.settle()
        assert stored_examples() == []
    with Driver(tmp_path / "a.sketch") as driver:
        driver.settle()
        count, (typed, underline) = len(driver.sketch.strokes), marks_of(driver)[1]
        assert typed.text == "red moon" and isinstance(underline, Line)
        assert typed.box.centre.real - 20 < underline.box.left < underline.box.right <= typed.box.right + 1
        driver.drag([underline.box.centre - 0.4j * typed.size])
        driver.tap("noon")
        driver.settle()
        assert [mark.text for mark in marks_of(driver)[1]] == ["red noon"] and len(driver.sketch.strokes) == count


def test_settling_one_word_leaves_the_other_in_doubt(tmp_path, doubted):
    with Driver(tmp_path / "a.sketch") as driver:
        driver.draw(written("moon and moon"))
        driver.settle()
        driver.hold(driver.sketch.strokes[0].points[0])
        driver.tap("noon")
        driver.key("escape")
        driver.settle()
    with Driver(tmp_path / "a.sketch") as driver:
        driver.settle()
        typed, underline = marks_of(driver)[1]
        assert typed.text == "moon and noon" and underline.box.right < typed.box.centre.real
        assert stored_examples() == []
        driver.drag([underline.box.centre - 0.4j * typed.size])
        driver.tap("noon")
        driver.settle()
        assert [mark.text for mark in marks_of(driver)[1]] == ["noon and noon"] and len(stored_examples()) == 1


def test_a_scrawl_is_not_typed(general):
    random = np.random.default_rng(0)
    for _ in range(10):
        knots = np.arange(40) * 4 + random.normal(0, 5, 40) + 1j * random.normal(0, 8, 40)
        sketch = Sketch(drawn(lambda pen, knots=knots: [pen.curve(*part) for part in np.split(knots, 5)]))
        sketch.reading = general.recognize_text(sketch.in_order())
        assert not any(map(general.diagram(sketch).marks, sketch.reading))
