"""Remembers how things stood before a touch, in case it turns out to have been a palm."""

from sketchapp.ui.board import Board


class Checkpoint:
    """The view, the selection and the history of a board, at one moment."""

    def __init__(self, board: Board) -> None:
        history = board.session.history
        self._board, self._selection = board, board.selection
        self._view = board.view.zoom, board.view.corner
        self._undo_count, self._redos = len(history.undos), list(history.redos)
        self.note()

    def _state(self) -> tuple[object, ...]:
        view, undos = self._board.view, self._board.session.history.undos
        return view.zoom, view.corner, len(undos), id(undos[-1]) if undos else None

    def note(self) -> None:
        """Call after each of the touch's samples has had its effect."""
        self._noted = self._state()

    def is_intact(self, board: Board) -> bool:
        """Whether nothing but the touch has changed anything. What a key or a mouse did must not be taken back."""
        return board is self._board and self._state() == self._noted

    def restore(self) -> None:
        """Leaves nothing to redo of what it takes back."""
        board, history = self._board, self._board.session.history
        while len(history.undos) > self._undo_count:
            history.undo()
        history.redos[:] = self._redos
        board.view.zoom, board.view.corner = self._view
        board.select(self._selection)
