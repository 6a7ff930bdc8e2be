from dataclasses import replace

import numpy as np
import pytest

import sketchapp
from sketchapp.recognition.handwriting.decoding import beam_search
from sketchapp.recognition.handwriting.encoding import ALPHABET
from sketchapp.recognition.handwriting.prior import Prior
from sketchapp.recognition.recogniser import Recogniser
from tests.drawing import drawn, summary, two_boxes


def written(text, **how):
    return drawn(lambda pen: pen.write(text, 0j, **how))


def frames_of(*choices):
    """A blank frame, then one for each of these {character: chance}."""
    frames = np.full((2 * len(choices), len(ALPHABET) + 1), 1e-7)
    frames[::2, 0] = 1
    for row, choice in zip(frames[1::2], choices, strict=True):
        for character, chance in ({choice: 1} if isinstance(choice, str) else choice).items():
            row[ALPHABET.index(character) + 1] = chance
    return np.log(frames)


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


def test_the_prior_helps_a_word_but_never_forces_one():
    assert beam_search(frames_of(*"h", {"o": 0.4, "0": 0.6}, *"use"), Prior())[0].text == "house"
    assert beam_search(frames_of(*"2", {"O": 0.6, "0": 0.4}, *"24"), Prior())[0].text == "2024"
    assert beam_search(frames_of(*"housq"), Prior())[0].text == "housq"


def test_words_in_the_sketch_count():
    frames = frames_of(*"zor", {"v": 0.35, "u": 0.65}, *"ax")
    assert [beam_search(frames, prior)[0].text for prior in (Prior(), Prior({"zorvax"}))] == ["zoruax", "zorvax"]


def test_only_changed_lines_are_read_again(general):
    class Counting:
        count = 0

        def read(self, paths, context):
            self.count += 1
            return general.knowledge.reader.read(paths, context)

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
    (line,) = sketchapp.load_pack(language="deu").recognize_text(written("Hallo Haus", height=40))
    assert line.text == "Hallo Haus"
    assert [len(word.strokes) for word in line.words] == [7, 6]


def test_a_missing_language_says_how_to_get_it():
    with pytest.raises(sketchapp.SketchError, match="'xyz'.*install"):
        sketchapp.load_pack(language="xyz")
