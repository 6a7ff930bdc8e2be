"""Correcting one item: its alternatives, and everything else that can be said of it."""

from dataclasses import replace
from functools import partial

from sketchapp.beautify.diagram import doubtful_words
from sketchapp.editing import correcting, erasing
from sketchapp.ink.stroke import box_around
from sketchapp.notation import split_words
from sketchapp.recognition.reading import Correction, Item
from sketchapp.recognition.vocabulary import CONNECTORS, SHAPE, TEXT, Role
from sketchapp.ui import hits
from sketchapp.ui.layout import TARGET, box_at, columns
from sketchapp.ui.panels.prompt import Prompt
from sketchapp.ui.shell import Panel, Shell
from sketchapp.ui.widgets import Action, Widgets

_WIDTH, _ROW = 440, 48
_MOST_WORDS, _MOST_READINGS = 4, 3  # that are offered at once, and for each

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
            if (other := hits.item_at(board.stage, place, 14 / board.view.zoom)) and other.key != self.item.key:
                self._apply(
                    replace(self._said(), source=other.key)
                    if end == "start"
                    else replace(self._said(), target=other.key)
                )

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
            return [(text, text == item.text, partial(self._set_text, text)) for text in list(texts)[:6]]
        labels = (
            pack.vocabulary.symbols
            if self._all_symbols
            else dict.fromkeys([str(item.label), *(label for label, _ in item.alternatives)])
        )
        return [
            (label.replace("-", " "), label == item.label, partial(self._apply, correcting.labelled(pack, item, label)))
            for label in labels
        ]

    def _actions(self) -> list[tuple[str, str, Action]]:
        app, item, close = self.app, self.item, self.then_close
        role = None if item.is_text else app.board.session.pack.vocabulary.role(item.label)
        actions: list[tuple[str, str, Action]]
        if item.is_text:
            actions = [
                (
                    "Rewrite or type",
                    "pencil",
                    partial(
                        app.show,
                        Prompt(app, "The right text", " ".join(self._words) or item.text or "", self._set_text),
                    ),
                ),
                ("This is a shape", "shapes", close(partial(self._apply, Correction(item.strokes, SHAPE)))),
            ]
        else:
            actions = [("This is text", "type", close(partial(self._apply, Correction(item.strokes, TEXT))))]
            actions += [("Another symbol", "shapes", partial(setattr, self, "_all_symbols", True))] * (
                not self._all_symbols
            )
        if role is Role.ARROW and item.source is not None and item.target is not None:
            actions.append(
                (
                    "Reverse",
                    "arrow-left-right",
                    close(partial(self._apply, replace(self._said(), source=item.target, target=item.source))),
                )
            )
        if role in CONNECTORS:
            actions += [(f"Reattach {end}", "link", close(partial(self._reattach, end))) for end in ("start", "end")]
        actions.append(
            (
                "Make clean" if item.keep_ink else "Leave as ink",
                "signature",
                close(partial(self._apply, replace(self._said(), keep_ink=not item.keep_ink))),
            )
        )
        actions += [
            (
                "Forget correction",
                "rotate-ccw",
                close(lambda: app.board.do(correcting.uncorrect(app.board.sketch, item))),
            )
        ] * item.pinned
        actions.append(
            ("Delete", "trash-2", close(lambda: app.board.do(erasing.erase(app.board.elements, item.strokes))))
        )
        return actions + ([("Next unsure", "chevron-right", self._next)] if self._next else [])

    def paint(self, ui: Widgets) -> None:
        rows, actions = self._rows(), self._actions()
        anchor = self.app.board.view.logical(self.box).grown(8)
        across = max([2, *map(len, rows)])
        height = 16 + _ROW * len(rows) + 8 + TARGET * -(-len(actions) // 2)
        below = anchor.bottom + height + 16 < ui.screen.bottom or anchor.top < height + 16
        ui.outline(anchor, ui.theme.accent, 8, 1.5)
        room = self.popup(
            ui,
            box_at(
                anchor.centre.real - _WIDTH / 2, anchor.bottom + 8 if below else anchor.top - height - 8, _WIDTH, height
            ),
        )
        for at, row in enumerate(rows):
            places = columns(box_at(room.left, room.top + _ROW * at, room.width, TARGET), across, 4)
            for place, (text, chosen, action) in zip(places, row, strict=False):
                ui.button(place, action, text, chosen=chosen)
        top = room.bottom - TARGET * -(-len(actions) // 2)
        for at, (text, icon, action) in enumerate(actions):
            ui.button(
                columns(box_at(room.left, top + TARGET * (at // 2), room.width, TARGET), 2, 4)[at % 2],
                action,
                text,
                icon,
                flat=True,
            )
