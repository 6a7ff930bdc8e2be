"""Wrapping, the caret and the selection, and editing in a prompt or on the canvas."""

import random

import numpy as np
import pygame
import pytest
import skia

from sketchapp.render import painter
from sketchapp.render.wrapping import TextBlock, block_marks, plain_width, rows_of
from sketchapp.ui.input.events import Device, Key, Typed
from sketchapp.ui.input.sdl import Translator
from sketchapp.ui.panels.in_place import InPlaceEditor
from sketchapp.ui.panels.prompt import Prompt
from sketchapp.ui.text.field import TextField
from sketchapp.ui.text.layout import Layout
from sketchapp.ui.text.model import Caret, grapheme_edges

FAMILY = "👩\u200d👩\u200d👧"
PARTS = [
    "kettle",
    "a",
    " ",
    " ",
    "  ",
    "\n",
    "e\u0301",
    FAMILY,
    "שלום",
    "مرحبا",
    "日本語。",
    "(12)",
    "$x_1$",
    "-",
    "\t",
]


@pytest.fixture(autouse=True)
def clipboard(monkeypatch):
    held = [""]
    monkeypatch.setattr(pygame.scrap, "put_text", held.append)
    monkeypatch.setattr(pygame.scrap, "get_text", lambda: held[-1])
    return held


def wrap(text, size, width=None):
    return [row.shown for row in rows_of(text, size, width=width)]


def edited(text, *events, **style):
    field = TextField(TextBlock(text, **style))
    for event in events:
        field.on_key(Key(event) if isinstance(event, str) else event)
    return field


def some_block(rng):
    text = "".join(rng.choices(PARTS, k=rng.randrange(12)))
    return TextBlock(
        text, 5 + 9j, 20, None, rng.random() < 0.3, rng.choice([None, 45, 160]), rng.choice(["left", "centre"])
    )


def test_lines_break_at_spaces_hyphens_and_between_ideographs():
    width = plain_width("well-known", 20)
    assert wrap("a well-known kettle\n\nboils", 20, width=width) == ["a well-", "known", "kettle", "", "boils"]
    assert wrap("no width, no wrapping", 20) == ["no width, no wrapping"]
    assert wrap("日本語。", 20, width=plain_width("日本語", 20)) == ["日本", "語。"]


def test_a_wrapped_line_keeps_its_paragraph_s_direction():
    first, second = block_marks(TextBlock("שלום kettle!", width=70))
    assert second.text == "\N{RIGHT-TO-LEFT MARK}kettle!"
    assert first.box.right == pytest.approx(70)


def test_wrapping_loses_nothing_and_every_caret_is_found_where_it_is_shown():
    rng = random.Random(1)
    for block in (some_block(rng) for _ in range(150)):
        layout, edges = Layout(block), grapheme_edges(block.text)
        rows = rows_of(block.text, block.size, block.bold, block.width)
        assert "".join(row.text + row.hanging for row in rows) == block.text.replace("\n", "")
        for row in rows:
            is_one_letter = len(grapheme_edges(row.text)) == 2
            assert not block.width or is_one_letter or plain_width(row.text, 20, block.bold) < block.width + 0.1
        for caret in (Caret(edge, side) for edge in edges for side in (-1, 1)):
            box = layout.caret_box(caret)
            assert layout.caret_box(layout.caret_at(box.centre)) == pytest.approx(box, abs=1e-6)


def test_any_edits_leave_the_caret_between_characters_and_can_be_undone():
    rng = random.Random(2)
    moves = ["left", "right", "up", "down", "home", "end", "backspace", "delete"]
    keys = [prefix + key for prefix in ("", "shift+", "ctrl+") for key in moves] + ["ctrl+x", "ctrl+v", "ctrl+a"]
    for block in (some_block(rng) for _ in range(40)):
        field = TextField(block)
        for _ in range(25):
            field.on_key(Key(rng.choice(keys)) if rng.random() < 0.7 else Typed(rng.choice(PARTS)))
            assert set(field.model.selection) <= set(grapheme_edges(field.text))
        for _ in range(25):
            field.on_key(Key("ctrl+z"))
        assert field.text == block.text


def test_keys_go_by_character_word_and_line():
    assert edited(f"e\u0301{FAMILY}", "backspace").text == "e\u0301"
    assert edited("e\u0301x", "home", "delete").text == "x"
    assert edited("pour the tea", "ctrl+backspace", "ctrl+left", Typed("all ")).text == "pour all the "
    assert edited("pour the tea", "home", "ctrl+shift+right", Typed("sip")).text == "sip the tea"
    assert edited("mmmm\nm\nmmmm", "left", "up", "up", Typed("|")).text == "mmm|m\nm\nmmmm"
    assert edited("pour the tea", "home", Typed("|"), width=85).text == "pour the |tea"


def test_undo_goes_a_word_at_a_time():
    typed = [Typed(letter) for letter in "hot tea"]
    assert edited("", *typed, "ctrl+z").text == "hot "
    assert edited("", *typed, "ctrl+z", "ctrl+z", "ctrl+shift+z").text == "hot "


def test_the_clipboard_works_both_ways(clipboard):
    assert edited("hot tea", "ctrl+shift+left", "ctrl+x").text == "hot " and clipboard[-1] == "tea"
    clipboard.append("a\r\nb\x00")
    assert edited("hot tea", "ctrl+a", "ctrl+v").text == "a\nb"


def test_composition_is_shown_in_place_and_has_the_keys_until_it_is_committed():
    field = edited("ab", "left", Typed("にほ", True, 1), "backspace")
    assert (field.text, field.model.shown) == ("ab", ("aにほb", Caret(2)))
    field.on_key(Typed("日本"))
    assert field.model.shown == ("a日本b", Caret(3))


def test_arrows_go_the_way_they_point_through_mixed_directions():
    field, places = edited("ab שלום cd", "home"), []
    for _ in field.text:
        field.on_key(Key("right"))
        places.append(field.caret_box.left)
    assert min(np.diff(places)) > 1 and places[-1] == pytest.approx(field.layout.box.right)
    assert len(field.layout.boxes(1, 5)) == 2


@pytest.mark.parametrize("text", ["ab שלום 12 עם", "שלום ab(x) עם", "سمسم ab لم", "AVATAR office"])
def test_a_word_s_selection_box_is_where_skia_paints_the_word(text):
    layout, surface = Layout(TextBlock(text, 10 + 10j, 60)), skia.Surface(900, 110)
    surface.getCanvas().clear(skia.ColorWHITE)
    painter.paint_text(surface.getCanvas(), layout.marks[0], "#000000")
    dark = (surface.makeImageSnapshot().toarray()[..., 0] < 128).any(axis=0)
    for at in (at for at, character in enumerate(text) if character == " "):
        [space] = layout.boxes(at, at + 1)
        assert space.width > 12 and not dark[round(space.left) + 2 : round(space.right) - 2].any()
    assert (layout.boxes(0, 1)[0].left < 11) == text[0].isascii()


def test_shortcuts_work_on_any_layout_and_altgr_is_none(monkeypatch):
    monkeypatch.setattr(pygame.key, "name", chr)

    def name(letter, modifiers):
        event = pygame.Event(pygame.KEYDOWN, key=ord(letter), scancode=pygame.KSCAN_Z, mod=modifiers)
        return Translator(None).translate(event, 1 + 1j, 1).name

    assert name("я", pygame.KMOD_LCTRL) == "ctrl+z"
    assert name("z", pygame.KMOD_LCTRL | pygame.KMOD_RALT) == "z"


def test_a_prompt_s_text_is_replaced_by_typing_and_the_pen_can_paste(driver, clipboard):
    answers = []
    driver.app.show(Prompt(driver.app, "Name", "old", answers.append))
    driver.tap("Copy", "n", "Paste", "Done")
    assert answers == ["nold"]


def test_editing_in_place_by_pen(driver):
    answers, block = [], TextBlock("pour the tea", 300 + 200j, 30)
    driver.app.view.zoom = 1.5
    place = Layout(block).boxes(6, 7)[0].centre
    driver.app.show(InPlaceEditor(driver.app, block, answers.append, place - 3))
    driver.frame()
    assert driver.app.panel.field.model.selection == (6, 6)
    driver.drag([place])
    driver.drag([place])
    assert driver.app.panel.field.model.selected == "the"
    driver.tap("m", "y")
    driver.frame(1)
    driver.drag([block.corner + 20j, block.corner + plain_width("pour", 30) + 20j])
    driver.tap("s", "i", "p")
    driver.drag([700 + 100j])
    assert answers == ["sip my tea"] and not driver.app.panel and not driver.sketch.strokes


def test_the_keys_never_hide_the_caret_and_a_mouse_gets_none(driver):
    driver.app.show(InPlaceEditor(driver.app, TextBlock("low", 600 + 700j), len))
    assert driver.region("q").box.top > driver.app.panel.caret_box.bottom
    driver.send(5 + 5j, False, Device.MOUSE)
    driver.app.show(InPlaceEditor(driver.app, TextBlock("low", 600 + 700j), len))
    assert driver.region("Keys") and "q" not in [region.name for region in driver.app.ui.regions]


def test_each_reading_of_the_pad_replaces_the_last(driver):
    editor = InPlaceEditor(driver.app, TextBlock("pour", 300 + 200j), len, 900 + 210j)
    for reading in ("t", "te", "tea"):
        editor._take_reading(reading)
    assert editor.text == "pour tea"


@pytest.mark.parametrize(("key", "expected"), [("return", ["pour"]), ("escape", [])])
def test_unchanged_text_is_confirmed_by_enter_but_not_by_leaving(driver, key, expected):
    answers = []
    driver.app.show(InPlaceEditor(driver.app, TextBlock("pour", 300 + 200j), answers.append, confirms=True))
    driver.key(key)
    assert answers == expected
