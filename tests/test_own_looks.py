"""A pack's own looks obey the geometric rules too."""

from dataclasses import replace

import pytest

from sketchapp.beautify.diagram import Diagram
from sketchapp.ink.geometry import Box
from sketchapp.recognition.figures import GENERAL_SYMBOLS
from sketchapp.recognition.reading import Reading
from sketchapp.recognition.vocabulary import Role, Symbol, Vocabulary
from sketchapp.render import curves
from tests.test_clean import Page

VOCABULARY = Vocabulary("general", {"bar": Symbol(Role.MARK), **GENERAL_SYMBOLS})


class Bars(Diagram):
    """Draws every bar as the level line through the middle of its ink."""

    own_looks = ("bar",)

    def own_marks(self, item):
        return (self.line(item, curves.polyline(self.box(item).places([0.5j, 1 + 0.5j]))),)


def is_clean(page, item):
    return Bars(page.strokes, Reading(page.items), VOCABULARY).marks(item) is not None


def test_ink_that_the_look_leaves_out_keeps_the_symbol_ink():
    plain, with_more = (page := Page()).shape("bar", [0, 200 + 8j]), page.shape("bar", [300j, 200 + 300j, 200 + 450j])
    assert is_clean(page, plain) and not is_clean(page, with_more)


@pytest.mark.parametrize("beside", ["writing", "drawing"])
def test_the_look_does_not_come_to_cross_what_the_ink_kept_clear_of(beside):
    bar = (page := Page()).shape("bar", [0, 100 + 2j, 200 + 50j, 400 + 50j])
    assert is_clean(page, bar)
    other = page.text("no", 330 + 25j) if beside == "writing" else page.box(Box.at(330 + 25j, 30, 20), "other")
    assert not is_clean(page, bar)
    page.items[0] = joined = replace(bar, links=(other.key,))
    assert is_clean(page, joined) == (beside == "drawing")
