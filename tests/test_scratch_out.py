from random import Random

import numpy as np
import pytest

from benchmarks.scratch_out import false_alarms, hatching, scribble_over
from sketchapp.ink.geometry import Box, hull_of, resample
from sketchapp.ink.stroke import Stroke, box_around
from sketchapp.recognition.scratch_out import scratched_out
from tests.drawing import drawn, two_boxes
from tests.test_app import zigzag

BOX = Box.at(500 + 400j, 160, 90)


def erased(path, ink):
    return scratched_out(Stroke(999, path), lambda box: [stroke for stroke in ink if stroke.box.meets(box)])


def wave(periods, height, width=300, phase=0.0):
    x = np.linspace(0, 1, 60 * periods)
    return 350 + width * x + 1j * (400 + height / 2 * np.sin(2 * np.pi * periods * x + phase))


FIGURES = {
    "box": lambda pen: pen.box(BOX.centre, BOX.width, BOX.height),
    "box in four strokes": lambda pen: [
        pen.lines(*BOX.places(ends)) for ends in ([0, 1], [0, 1j], [1, 1 + 1j], [1j, 1 + 1j])
    ],
    "oval": lambda pen: pen.oval(BOX.centre, 70, 60),
    "diamond": lambda pen: pen.diamond(BOX.centre, 180, 120),
    "labelled box": lambda pen: (pen.box(BOX.centre, BOX.width, BOX.height), pen.write("wages", BOX.centre)),
}


@pytest.mark.parametrize("figure", FIGURES)
def test_no_coat_of_shading_erases_anything(figure):
    for seed in range(15):
        random, ink = Random(seed), drawn(FIGURES[figure], seed)
        area = hull_of(*(stroke.points for stroke in ink))
        for _ in range(3):
            coat = hatching(area, random)
            assert erased(coat.points, ink) == []
            ink.append(coat)


@pytest.mark.parametrize("seed", range(5))
def test_shading_over_hatching_or_a_filled_dot_with_no_outline_erases_nothing(seed):
    lines = drawn(lambda pen: [pen.lines(*BOX.places([x, x + 0.1 + 1j])) for x in np.linspace(0, 0.9, 9)], seed)
    turns = np.linspace(0, 1, 600)
    spiral = [Stroke(0, BOX.centre + 45 * turns * np.exp(22j * np.pi * turns))]
    for ink in (lines, spiral, [Stroke(0, zigzag(BOX, 10))]):
        assert erased(hatching(hull_of(*(stroke.points for stroke in ink)), Random(seed)).points, ink) == []


@pytest.mark.parametrize("periods", [3, 4, 6, 12])
@pytest.mark.parametrize("height", [40, 100, 220])
def test_a_wave_leaves_its_axes_their_labels_and_an_earlier_wave(periods, height):
    def axes(pen):
        pen.arrow(345 + 400j, 670 + 400j)
        pen.arrow(350 + 520j, 350 + 280j)

    def labelled(pen):
        axes(pen)
        for at, x in enumerate(range(410, 651, 60)):
            pen.lines(x + 394j, x + 406j)
            pen.write(f"{at % 4}s", x + 420j, 16)

    for ink in (drawn(axes), drawn(labelled)):
        assert erased(wave(periods, height), ink) == []
        assert erased(wave(periods, height), [*ink, Stroke(500, wave(periods, height, phase=1.5))]) == []


@pytest.mark.parametrize("passes", [6, 8, 12])
def test_a_resistor_leaves_its_wire(passes):
    for half in (35, 45, 120):
        wire = drawn(lambda pen, half=half: pen.lines(500 - half + 400j, 500 + half + 400j))
        assert erased(zigzag(Box.at(500 + 400j, 70, 26), passes), wire) == []


def test_a_letter_gone_over_again_stays():
    arches = 400 + 400j + np.array([40j, 0, 15 + 40j, 30, 30 + 40j])
    again = resample(np.concatenate([arches, arches[::-1] + 1, arches + 2]), 2)
    assert erased(again, [Stroke(0, resample(arches, 2))]) == []


@pytest.mark.parametrize("word", ["wrong", "deadline", "Room 203", "x = y + 3"])
def test_a_crossed_out_word_goes_and_the_box_round_it_stays(word):
    for seed in range(10):
        frame, *ink = drawn(lambda pen: (pen.box(BOX.centre, 300, 110), pen.write(word, BOX.centre)), seed)
        assert set(erased(scribble_over(box_around(ink), Random(seed)).points, [frame, *ink])) == set(ink)


@pytest.mark.parametrize("word", ["start", "hello", "cat"])
@pytest.mark.parametrize("passes", [7, 9, 20])
def test_a_quick_zigzag_is_enough(word, passes):
    ink = drawn(lambda pen: pen.write(word, 0j))
    assert erased(zigzag(box_around(ink), passes), ink) == ink


@pytest.mark.parametrize("draws_on", [False, True])
def test_scratching_out_says_so_and_its_undo_brings_the_word_back(driver, draws_on):
    ink = drawn(two_boxes)
    driver.draw(ink)
    word = [stroke for stroke in ink if Box.at(350 + 300j, 150, 70).encloses(stroke.box)]
    driver.drag(zigzag(box_around(word)))
    assert driver.app.notice.text == f"Scratched out {len(word)} strokes"
    assert len(driver.sketch.strokes) == len(ink) - len(word)
    if draws_on:
        driver.drag([300 + 600j, 400 + 600j])
    driver.send(driver.app.ui.regions[-1].box.centre, True)
    driver.send(driver.app.last_samples[-1].place, False)
    assert len(driver.sketch.strokes) == len(ink) + 1 + draws_on and driver.app.notice is None


@pytest.mark.parametrize("name", ["notes", "doodles", "controls"])
def test_it_never_fires_on_real_pages(dev_pages, name):
    assert [(page.id, stroke.id) for page in dev_pages(name) for stroke in false_alarms(page.sketch)] == []
