"""Correcting one item: its alternatives, and everything else that can be said of it."""

from dataclasses import replace
from functools import partial

from sketchapp.engine import editing
from sketchapp.ink.stroke import box_around
from sketchapp.recognition.reading import Correction, Item
from sketchapp.recognition.vocabulary import CONNECTORS, SHAPE, TEXT, Role
from sketchapp.ui import hits
from sketchapp.ui.panels.prompt import Prompt
from sketchapp.ui.shell import Panel, Shell
from sketchapp.ui.widgets import TARGET, Action, Widgets, box_at, columns

_WIDTH = 440


class ItemMenu(Panel):
    def __init__(self, app: Shell, item: Item, next_unsure: Action | None = None) -> None:
        super().__init__(app)
        self.item, self._next, self._all_symbols = item, next_unsure, False
        self.box = box_around(app.board.sketch.strokes[stroke] for stroke in item.strokes)

    def _apply(self, correction: Correction) -> None:
        board = self.app.board
        if all(stroke in board.sketch.strokes for stroke in correction.strokes):
            board.do(editing.correct(board.sketch, correction))

    def _said(self) -> Correction:
        return editing.as_said(self.app.board.sketch, self.app.board.session.pack, self.item)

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

    def _guesses(self) -> list[tuple[str, bool, Action]]:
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
            (label.replace("-", " "), label == item.label, partial(self._apply, editing.labelled(pack, item, label)))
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
                    partial(app.show, Prompt(app, "The right text", item.text or "", self._set_text)),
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
            ("Forget correction", "rotate-ccw", close(lambda: app.board.do(editing.uncorrect(app.board.sketch, item))))
        ] * item.pinned
        actions.append(("Delete", "trash-2", close(lambda: app.board.do(editing.erase(item.strokes)))))
        return actions + ([("Next unsure", "chevron-right", self._next)] if self._next else [])

    def paint(self, ui: Widgets) -> None:
        guesses, actions = self._guesses(), self._actions()
        anchor = self.app.board.view.logical(self.box).grown(8)
        across = 3 if len(guesses) > 8 else 2
        height = 16 + 48 * -(-len(guesses) // across) + 8 + TARGET * -(-len(actions) // 2)
        below = anchor.bottom + height + 16 < ui.screen.bottom or anchor.top < height + 16
        ui.outline(anchor, ui.theme.accent, 8, 1.5)
        room = self.popup(
            ui,
            box_at(
                anchor.centre.real - _WIDTH / 2, anchor.bottom + 8 if below else anchor.top - height - 8, _WIDTH, height
            ),
        )
        for at, (text, chosen, action) in enumerate(guesses):
            ui.button(
                columns(box_at(room.left, room.top + 48 * (at // across), room.width, TARGET), across, 4)[at % across],
                self.then_close(action),
                text,
                chosen=chosen,
            )
        top = room.bottom - TARGET * -(-len(actions) // 2)
        for at, (text, icon, action) in enumerate(actions):
            ui.button(
                columns(box_at(room.left, top + TARGET * (at // 2), room.width, TARGET), 2, 4)[at % 2],
                action,
                text,
                icon,
                flat=True,
            )
