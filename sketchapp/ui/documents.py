"""Which sketch is open. Leaving one, for another or for good, takes steps that must not hold up the window."""

import contextlib
import itertools
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Protocol, TypeVar

from sketchapp.document.opening import Opening, new_sketch
from sketchapp.engine.session import Session, opening
from sketchapp.errors import SketchError
from sketchapp.log import explained
from sketchapp.threads import Service
from sketchapp.ui.panels.files import save_elsewhere
from sketchapp.ui.panels.prompt import Confirm
from sketchapp.ui.shell import Shell
from sketchapp.ui.widgets import Action

T = TypeVar("T")
Source = Path | Callable[[], Opening]


class Host(Shell, Protocol):
    """What `Documents` needs of the app."""

    def begin(self, opened: Opening) -> None:
        """Shows this sketch in place of one that has been closed."""

    def put_pen_down(self) -> None:
        """Makes whatever is half drawn or half typed part of the sketch."""

    def take_held_events(self) -> None:
        """Handles the input that was held back."""

    def follow_saving(self) -> None:
        """Tells the user what the saving thread has to say."""


def _result(future: Future[T]) -> Generator[None, None, T]:
    while not future.done():
        yield
    return future.result()


def _has_ended(steps: Iterator[None]) -> bool:
    """Takes one more step, if there is one."""
    return not list(itertools.islice(steps, 1))


def _reopened(session: Session) -> Opening:
    with contextlib.suppress(SketchError):
        if session.autosave:
            return opening(session.autosave.path)
    return new_sketch()


class Documents:
    """Requests are carried out one at a time, in the order given, a step at each `advance`."""

    def __init__(self, app: Host, notify: Callable[[], None]) -> None:
        self._app = app
        self._reader = Service[None]("opening", notify)
        self._requests: deque[Iterator[None]] = deque()
        self._is_advancing = False
        self._openings = 0  # asked for and not yet done
        self.is_quitting = False
        self.has_quit = False
        self._is_sealing = False
        self._must_stay = False

    @property
    def is_busy(self) -> bool:
        """Whether it has a request to open or to quit still in hand."""
        return bool(self._requests)

    @property
    def is_opening(self) -> bool:
        return self._openings > 0

    @property
    def holds_input(self) -> bool:
        """Whether input must wait, since the sketch that it would go to is being left."""
        return self.is_opening or self._is_sealing

    def open(self, source: Source, anyway: bool = False) -> None:
        """A file is read before the open sketch is closed, so that a bad one costs nothing; a callable runs after."""
        if not self.is_quitting:
            self._app.put_pen_down()
            self._openings += 1
            self._requests.append(self._opening(source, anyway))

    def quit(self, anyway: bool = False) -> None:
        """With `anyway`, even if the work cannot be saved."""
        if not self.is_quitting:
            self.is_quitting = True
            self._requests.append(self._quitting(anyway))

    def stay(self) -> None:
        """Calls off leaving, since something in this sketch needs the user."""
        self._must_stay = self.is_busy

    def advance(self) -> None:
        """Carries the requests on as far as it can without waiting."""
        if self._is_advancing:
            return
        self._is_advancing = True
        try:
            while self._requests and _has_ended(self._requests[0]):
                self._requests.popleft()
                self._must_stay &= self.is_busy
                if not self.holds_input:
                    self._app.take_held_events()
        finally:
            self._is_advancing = False

    def close(self) -> None:
        """Carries out what has been asked for, and closes the sketch that is open then."""
        try:
            while self._requests:
                self.advance()
                time.sleep(0.001)
        finally:
            self._reader.close()
            self._app.board.session.close()

    def _is_saved(self, verb: str, anyway: Action) -> Generator[None, None, bool]:
        """If the work is safe neither where it belongs nor in the library, the user is asked."""
        app = self._app
        autosave = app.board.session.autosave
        if not autosave or (yield from _result(autosave.secure())):
            return True
        options: list[tuple[str, Action]] = [
            (f"{verb} anyway", anyway),
            ("Save elsewhere", partial(save_elsewhere, app)),
        ]
        text = f"{autosave.problem}. What you have drawn since will be lost."
        app.show(Confirm(app, "This sketch is not saved", text, options))
        return False

    def _opening(self, source: Source, anyway: bool) -> Iterator[None]:
        try:
            yield from self._switching(source, anyway)
        except Exception as error:
            self._app.say(explained("opening", error), warning=True)
        finally:
            self._openings -= 1

    def _switching(self, source: Source, anyway: bool) -> Iterator[None]:
        app, found = self._app, None
        session = app.board.session
        if isinstance(source, Path):
            if self._is_open(source):
                return
            found = yield from _result(self._reader.submit(partial(opening, source)))
            if found.path and self._is_open(found.path):  # as when a damaged file leads to its recovered copy
                app.say(found.remark)
                return
        yield from session.finishing()
        if self._must_stay:
            return
        if not anyway and not (yield from self._is_saved("Leave", partial(self.open, source, True))):
            return
        yield from session.closing()
        app.follow_saving()
        if not isinstance(source, Path):
            try:
                found = yield from _result(self._reader.submit(source))
            except Exception as error:  # the old session is closed by now, so there must be a new one
                app.say(explained("opening", error), warning=True)
        app.begin(found or (yield from _result(self._reader.submit(partial(_reopened, session)))))

    def _is_open(self, path: Path) -> bool:
        autosave = self._app.board.session.autosave
        return bool(autosave and path.resolve() == autosave.path.resolve())

    def _quitting(self, anyway: bool) -> Iterator[None]:
        """An export that is under way is finished first. If it fails, the window stays to say so."""
        session = self._app.board.session
        try:
            while session.has_unfinished_tasks:
                yield
            self._app.put_pen_down()
            self._is_sealing = True
            yield from session.finishing()
            if not self._must_stay:
                self.has_quit = anyway or (yield from self._is_saved("Quit", partial(self.quit, True)))
        except Exception as error:
            self._app.say(explained("quitting", error), warning=True)
        finally:
            self.is_quitting = self._is_sealing = self.has_quit
