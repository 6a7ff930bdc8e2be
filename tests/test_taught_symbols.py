"""Taught symbols on the canvas: where each ends, and its clean form."""

import numpy as np
import pytest
import shapely

import sketchapp
from sketchapp.beautify.claims import as_lines
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import box_around
from sketchapp.learning.ideal_form import ideal_form
from sketchapp.packs.demo_pen import DemoPen
from sketchapp.render.curves import flattened
from tests.drawing import as_page, drawn, glyph, run, write_pages


def test_a_symbol_leaves_its_label_whole(tmp_path, capsys):
    pages = [as_page(glyph(name, seed), name) for name in ("bolt", "ground", "hourglass") for seed in range(10)]
    assert run(capsys, "train", "marks", write_pages(tmp_path / "marks.jsonl", pages))[0] == 0
    marks = sketchapp.load_pack("marks")
    for seed, (name, word) in enumerate(
        [("ground", "lower"), ("hourglass", "clock"), ("bolt", "live"), ("ground", "sink")]
    ):
        for is_below in (False, True):
            pen = DemoPen(seed)
            pen.strokes = glyph(name, 40 + seed)
            count, box = len(pen.strokes), box_around(pen.strokes)
            pen.write(
                word, complex(box.left, box.bottom + 22) if is_below else complex(box.right + 10, 300), centred=False
            )
            symbol, *label = marks.recognize(pen.strokes)
            assert (symbol.label, len(symbol.strokes)) == (name, count) and all(item.is_text for item in label)


def unit_symbol(pen):
    pen.lines(0, 2 + 103j, 163 + 97j, 158 + 4j, -3 - 2j)
    pen.oval(84 + 47j, 90, 40)
    pen.lines(70 - 36j, 73 - 2j)
    pen.lines(90 - 32j, 88 - 1j)


@pytest.mark.parametrize("seed", range(5))
def test_the_clean_form_is_straight_and_symmetric(seed):
    ink = [stroke.points for stroke in drawn(unit_symbol, seed)]
    frame, _, left, right = form = [flattened(curve) for curve in ideal_form(ink)]
    legs = np.concatenate([np.diff(each) for each in (frame, left, right)])
    assert len(legs) == 6 and np.minimum(abs(legs.real), abs(legs.imag)).max() < 1e-6
    assert abs(frame[0] - frame[-1]) < 1e-6 and right[0].real - left[0].real > 0.07

    def lopsidedness(paths):
        return shapely.hausdorff_distance(as_lines(paths), as_lines([1 - path.conj() for path in paths]))

    assert lopsidedness(form) < 0.005 < lopsidedness([Box.around(np.concatenate(ink)).shares(path) for path in ink])


def test_what_is_not_symmetric_is_not_made_so():
    (tick,) = ideal_form([stroke.points for stroke in drawn(lambda pen: pen.lines(60j, 25 + 100j, 100))])
    assert np.allclose(flattened(tick), [0.6j, 0.25 + 1j, 1], atol=0.05)


@pytest.mark.parametrize("path", [[5 + 5j], [0, 0, 0], [0, 100], [0, 100j, 0]])
def test_degenerate_ink_has_a_form(path):
    assert all(np.isfinite(curve).all() for curve in ideal_form([np.array(path, complex)]))
