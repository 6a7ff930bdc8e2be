"""What is read from the shape and size of single characters, whatever the line network made of them."""

import numpy as np
import pytest

from sketchapp.notation import BAR, spelling_of
from sketchapp.recognition.handwriting.alphabet import ALPHABET, CLASS_OF
from sketchapp.recognition.handwriting.decoding import Choice, Stretch
from sketchapp.recognition.handwriting.encoding import POINTS_PER_FRAME, encode
from sketchapp.recognition.handwriting.glyph_features import glyph_features
from sketchapp.recognition.handwriting.interface import Context
from sketchapp.recognition.handwriting.labels import with_level_pair
from sketchapp.recognition.handwriting.network import bundled_network
from sketchapp.recognition.handwriting.overbars import with_drawn_bars
from sketchapp.recognition.handwriting.page import Lesson, PageMemory
from sketchapp.recognition.handwriting.plain_signs import with_plain_signs
from sketchapp.recognition.handwriting.second_look import with_second_look
from sketchapp.recognition.handwriting.sighting import sighted
from tests.writing import written

TALL = {
    "V": "0,7 2.2,0;4.4,7",
    "W": "0,7 1.5,0;3,5;4.5,0;6,7",
    "Z": "0,7 4,7;0,0;4.2,0",
    "X": "0,7 4,0|4,7 0,0",
}
RINGED_COLON = {":": "1,5.6 0,4.6 1,3.6 2,4.6 1,5.6|1,2 0,1 1,0 2,1 1,2"}


def paths_of(text, **how):
    return [stroke.points for stroke in written(text, **how)]


def amended(step, paths, place, doubt):
    """The chances that a step gives one glyph, of which the line network is made to have this doubt."""
    encoded = encode(paths)
    scores = bundled_network().run(encoded.features).scores
    seen = sighted(encoded, scores)
    frame = seen.starts[place] or int(np.argmax(scores[:, 2:].max(axis=1) > -1))
    scores[frame] = -20
    scores[frame, [CLASS_OF[character] for character in doubt]] = np.log(list(doubt.values()))
    seen.texts[place] = max(doubt, key=doubt.get)
    return dict(zip(ALPHABET, np.exp(step(scores, encoded, seen)[frame, 1:]).tolist(), strict=True))


@pytest.mark.parametrize("word", ["Vine", "Wide", "Zebra", "Xena", "Sand", "Cable"])
def test_a_letter_whose_cases_look_alike_is_told_by_its_size(word):
    capital, small = word[0], word[0].lower()
    for right, wrong in ((capital, small), (small, capital)):
        chances = amended(with_second_look, paths_of(right + word[1:], forms=TALL), 0, {right: 0.25, wrong: 0.75})
        assert chances[right] > chances[wrong]


def test_the_second_look_settles_a_lone_glyph_by_its_shape():
    assert amended(with_second_look, paths_of("h"), 0, {"h": 0.2, "n": 0.8})["h"] > 0.5


@pytest.mark.parametrize(
    ("text", "forms", "sign", "letter"),
    [("done.", {}, ".", "s"), ("done:", {}, ":", "s"), ("DONE:", RINGED_COLON, ":", "8"), ("+", {}, "+", "t")],
)
def test_geometry_keeps_a_sign_from_being_a_letter(text, forms, sign, letter):
    assert amended(with_plain_signs, paths_of(text, forms=forms), -1, {sign: 0.1, letter: 0.9})[sign] > 0.8


@pytest.mark.parametrize("text", ["ends", "dent", "taxi"])
def test_geometry_leaves_letters_alone(text):
    chances = amended(with_plain_signs, paths_of(text), -1, {":": 0.1, text[-1]: 0.9})
    assert chances[text[-1]] == pytest.approx(0.9, abs=0.01)


@pytest.mark.parametrize(("height", "wanted"), [(7, "E"), (4, "ε")])
def test_a_round_e_as_tall_as_a_capital_is_no_epsilon(height, wanted):
    knots = [(3, 0.9), (1.2, 1), (0.3, 0.75), (1.8, 0.55), (0, 0.25), (1.2, 0), (3.2, 0.1)]
    points = [f"{x * height / 6},{y * height}" for x, y in knots]
    paths = paths_of("E=an", forms={"E": " ".join(points[:4]) + ";" + " ".join(points[4:])})
    chances = amended(with_plain_signs, paths, 0, {"ε": 0.7, "E": 0.3})
    assert max("εE", key=chances.get) == wanted


@pytest.mark.parametrize("text", ["K4", "$K_{4}$"])
def test_a_character_level_with_its_capital_is_no_script(text):
    encoded = encode(paths_of(text))
    pieces = sighted(encoded, bundled_network().run(encoded.features).scores).pieces
    doubt = Stretch(slice(0, 4), [Choice(spelling_of("$K_{4}$"), 0.7), Choice("K4", 0.3)])
    assert with_level_pair(doubt, pieces).choices[0].spelling == spelling_of(text)


def test_a_bar_is_read_only_over_a_letter_that_has_one():
    encoded = encode(paths_of(r"$A\overline{B}+K$"))
    scores = bundled_network().run(encoded.features).scores
    scores[:, CLASS_OF[BAR]] = np.maximum(scores[:, CLASS_OF[BAR]], np.log(0.05))
    seen = sighted(encoded, scores)
    bars = np.exp(with_drawn_bars(scores, encoded, seen)[:, CLASS_OF[BAR]])
    assert (np.maximum.reduceat(bars, seen.starts) > 0.01).tolist() == [False, True, False, False]


def test_a_page_full_of_barred_letters_puts_no_bar_on_a_plain_one(general):
    page = PageMemory()
    for key in range(20):
        page.learn(key, Lesson(f"A{BAR}B{BAR}+A{BAR}C{BAR}", 1.0))
    for seed in range(6):
        line = general.knowledge.reader.read(paths_of(r"$A\overline{B}+AC$", seed=seed), Context(page=page))
        assert line.text.replace(" ", "") == r"$A\overline{B}+AC$"


def test_any_ink_is_cut_into_pieces_that_share_out_its_strokes_and_have_finite_features():
    random = np.random.default_rng(0)
    for _ in range(60):
        sizes = random.choice([0, 0.5, 8, 200], random.integers(1, 7))
        paths = [
            20 * at + size * np.cumsum(random.normal(size=(random.integers(1, 9), 2)) @ [1, 1j])
            for at, size in enumerate(sizes)
        ]
        encoded = encode(paths)
        seen = sighted(encoded, scores := bundled_network().run(encoded.features).scores)
        assert sorted(stroke for piece in seen.pieces for stroke in piece.strokes) == list(range(len(paths)))
        frames = [frame for own in seen.glyphs.values() for frame in own]
        assert frames == sorted(set(frames)) and set(frames) <= set(range(len(encoded.features) // POINTS_PER_FRAME))
        assert not seen.glyphs or np.isfinite(glyph_features(encoded, seen)).all()
        assert np.exp(with_second_look(scores, encoded, seen)).sum(axis=1) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(
    ("text", "forms", "place", "right", "wrong"),
    [
        ("^ send", {"^": "2,7 2,0|0,5 2,7;4,5"}, 0, "↑", "T"),
        ("^ send", {"^": "2,7 2,0|0,2 2,0;4,2"}, 0, "↓", "J"),
        ("+", {"+": "2,7 2,0|0,3.5 4,3.5"}, 0, "+", "t"),
        ("1/0", {"1": "0,7 0,0", "/": "3,7.5 0,-.5"}, 1, "/", "1"),
        ("q0", {}, 0, "q", "9"),
        ("APE", {}, 1, "P", "l"),
    ],
)
def test_geometry_tells_a_glyph_from_its_look_alike(text, forms, place, right, wrong):
    doubt = {right: 0.55, wrong: 0.45} if right.isupper() else {right: 0.2, wrong: 0.8}
    assert amended(with_plain_signs, paths_of(text, forms=forms), place, doubt)[right] > 0.8


@pytest.mark.parametrize(
    ("text", "forms", "place", "other"),
    [
        ("Tea", {}, 0, "↑"),
        ("Pea", {}, 0, "↑"),
        ("t", {}, 0, "+"),
        ("110", {"1": "0,7 0,0"}, 1, "/"),
        ("90", {}, 0, "q"),
    ],
)
def test_geometry_leaves_the_look_alike_alone(text, forms, place, other):
    paths = paths_of(text, forms=forms | {"9": "3,6.4 1.7,7 .3,6 .1,4.4 1.2,3.6 2.5,4.4 3,6.8;3,0"})
    assert amended(with_plain_signs, paths, place, {other: 0.2, text[place]: 0.8})[text[place]] > 0.75
