"""Correcting one item: its alternatives, and everything else that can be said of it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from sketchapp.beautify.diagram import doubtful_words
from sketchapp.editing import correcting, erasing
from sketchapp.ink.stroke import box_around
from sketchapp.notation import split_words
from sketchapp.recognition.reading import Correction, Item
from sketchapp.recognition.vocabulary import CONNECTORS, SHAPE, TEXT, Role
from sketchapp.ui import hits
from sketchapp.ui.layout import TARGET, box_at, columns, grid, grid_height
from sketchapp.ui.panels.prompt import Prompt
from sketchapp.ui.shell import POPUP_MARGIN, Panel, Shell
from sketchapp.ui.tools.tool import TAP_REACH
from sketchapp.ui.widgets import Action, Widgets

_WIDTH, _ROW = 440, 48
_MOST_WORDS, _MOST_READINGS = 4, 3  # that are offered at once, and for each
_MOST_TEXTS = 6  # that are offered for a whole line

Choice = tuple[str, bool, Action]  # its text, whether it is the present one, and what choosing it does


class ItemMenu(Panel):
    """Opened by a long press on an item."""

    def __init__(self, app: Shell, item: Item, next_unsure: Action | None = None, place: complex | None = None) -> None:
        """`place` is where it was pressed, which picks out a word of a long line."""
        super().__init__(app)
        self.item, self._next, self._all_symbols = item, next_unsure, False
        self.box = box_around(app.board.sketch.strokes[stroke] for stroke in item.strokes)
        self._words = [word.text for word in item.words]
        self._doubts = tuple(doubtful_words(item))
        self._open_words = self._words_to_offer(place)

    def _words_to_offer(self, place: complex | None) -> list[int]:
        """Of a line of several words: the one that was pressed, and those in most doubt."""
        item = self.item
        if len(item.words) < 2 or not item.word_confidences:
            return []
        by_doubt = sorted(range(len(item.words)), key=item.word_confidences.__getitem__)
        wanted = [at for at in by_doubt if at in doubtful_words(item)] or by_doubt[:1]
        if place is not None and (piece := self.app.board.stage.piece_of(item.key)) and piece.item.words == item.words:
            wanted.insert(0, hits.word_at(piece, place))
        return sorted(list(dict.fromkeys(wanted))[:_MOST_WORDS])

    def _choose_word(self, at: int, text: str) -> None:
        """The other doubtful words stay marked, and the menu stays open while it has any of them."""
        self._words[at] = text
        self._open_words.remove(at)
        self._doubts = tuple(other for other in self._doubts if other != at)
        line = " ".join(self._words)
        doubts = self._doubts if len(split_words(line)) == len(self._words) else ()
        self._apply(Correction(self.item.strokes, TEXT, text=line, type_anyway=bool(doubts), doubts=doubts))
        if not self._open_words:
            self.close()

    def _apply(self, correction: Correction) -> None:
        board = self.app.board
        if all(stroke in board.sketch.strokes for stroke in correction.strokes):
            board.do(correcting.correct(board.elements, correction))

    def _said(self) -> Correction:
        return correcting.as_said(self.app.board.sketch, self.app.board.session.pack, self.item)

    def _set_text(self, text: str) -> None:
        if text.strip():
            self._apply(Correction(self.item.strokes, TEXT, text=" ".join(text.split())))

    def _reattach(self, end: str) -> None:
        def attach(place: complex) -> None:
            board = self.app.board
            other = hits.item_at(board.stage, place, TAP_REACH / board.view.zoom)
            if other and other.is_text and other.of is not None:  # a label stands for what it names
                other = board.sketch.reading.item_of(other.of)
            if not other or other.key == self.item.key:
                self.app.say(f"There is nothing there to {end} at")
            elif end == "start":
                self._apply(replace(self._said(), source=other.key))
            else:
                self._apply(replace(self._said(), target=other.key))

        self.app.pick(f"Tap what it should {end} at", attach)

    def _rows(self) -> list[list[Choice]]:
        """A row of readings for each word in question; or else the guesses at the whole item."""
        if self._open_words:
            return [
                [
                    (text, text == self._words[at], partial(self._choose_word, at, text))
                    for text in [self._words[at], *(other for other, _ in self.item.other_readings(at))][
                        :_MOST_READINGS
                    ]
                ]
                for at in self._open_words
            ]
        guesses = [(text, chosen, self.then_close(action)) for text, chosen, action in self._guesses()]
        across = 3 if len(guesses) > 8 else 2
        return [guesses[start : start + across] for start in range(0, len(guesses), across)]

    def _guesses(self) -> list[Choice]:
        item, pack = self.item, self.app.board.session.pack
        if item.is_text:
            texts = dict.fromkeys([*filter(None, [item.text]), *(text for text, _ in item.alternatives)])
            return [(text, text == item.text, partial(self._set_text, text)) for text in list(texts)[:_MOST_TEXTS]]
        labels = (
            pack.vocabulary.symbols
            if self._all_symbols
            else dict.fromkeys([str(item.label), *(label for label, _ in item.alternatives)])
        )
        return [
            (label.replace("-", " "), label == item.label, partial(self._apply, correcting.labelled(pack, item, label)))
            for label in labels
        ]

    def _actions(self) -> Iterator[tuple[str, str, Action]]:
        """Each one's text, icon and effect."""
        app, item, board = self.app, self.item, self.app.board

        def saying(correction: Correction) -> Action:
            return self.then_close(partial(self._apply, correction))

        role = None if item.is_text else board.session.pack.vocabulary.role(item.label)
        if item.is_text:
            prompt = Prompt(app, "The right text", " ".join(self._words) or item.text or "", self._set_text)
            yield "Rewrite or type", "pencil", partial(app.show, prompt)
            yield "This is a shape", "shapes", saying(Correction(item.strokes, SHAPE))
        else:
            yield "This is text", "type", saying(Correction(item.strokes, TEXT))
            if not self._all_symbols:
                yield "Another symbol", "shapes", partial(setattr, self, "_all_symbols", True)
        shown = element.item if (element := board.elements.get(item.key)) else item  # its ends go by its head
        if role is Role.ARROW and shown.source is not None and shown.target is not None:
            yield "Reverse", "arrow-left-right", saying(replace(self._said(), source=shown.target, target=shown.source))
        if role in CONNECTORS:
            for end in ("start", "end"):
                yield f"Reattach {end}", "link", self.then_close(partial(self._reattach, end))
        toggled = replace(self._said(), keep_ink=not item.keep_ink)
        yield "Make clean" if item.keep_ink else "Leave as ink", "signature", saying(toggled)
        if item.pinned:
            forget = self.then_close(lambda: board.do(correcting.uncorrect(board.sketch, item)))
            yield "Forget correction", "rotate-ccw", forget
        yield "Delete", "trash-2", self.then_close(lambda: board.do(erasing.erase(board.elements, item.strokes)))
        if self._next:
            yield "Next unsure", "chevron-right", self._next

    def paint(self, ui: Widgets) -> None:
        rows, actions = self._rows(), list(self._actions())
        across = max([2, *map(len, rows)])
        choices_height = _ROW * len(rows) + 8
        height = choices_height + grid_height(len(actions), 2, gap=0) + 2 * POPUP_MARGIN
        anchor = self.app.board.view.logical(self.box).grown(8)
        is_below = anchor.bottom + height + 16 < ui.screen.bottom or anchor.top < height + 16
        top = anchor.bottom + 8 if is_below else anchor.top - height - 8
        ui.outline(anchor, ui.theme.accent, 8, 1.5)
        with self.scrolling_popup(ui, box_at(anchor.centre.real - _WIDTH / 2, top, _WIDTH, height)) as room:
            for at, row in enumerate(rows):
                places = columns(box_at(room.left, room.top + _ROW * at, room.width, TARGET), across, 4)
                for place, (text, chosen, action) in zip(places, row, strict=False):
                    ui.button(place, action, text, chosen=chosen)
            places = grid(room.moved(1j * choices_height), len(actions), 2, gap=0)
            for place, (text, icon, action) in zip(places, actions, strict=True):
                ui.button(place, action, text, icon, flat=True)
