"""The recogniser thread. Edits go in, and changes to the reading come out with their clean looks."""

import itertools
import math
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING, TypeVar

from sketchapp.document.sketch import Edit, Sketch
from sketchapp.engine.messages import Order, Report, UseLanguage, UseLearnt
from sketchapp.engine.requests import Request
from sketchapp.errors import SketchError
from sketchapp.log import explained
from sketchapp.threads import Service, let_window_paint

if TYPE_CHECKING:  # this brings in onnxruntime, which the window must not wait for
    from sketchapp.engine.recognition import Recognition

T = TypeVar("T")
PAUSE_SECONDS = 0.3  # without an edit, before handwriting is read
_LONG_PAUSE_SECONDS = 2.0  # before other packs are considered, which takes too long to do between strokes
_GIVE_WAY_SECONDS = 0.1  # longer than the window goes between frames while the pen is down


def _can_merge(order: Order) -> bool:
    """Plain drawing and erasing that come together are followed as one.

    An edit of elements is not: the sketch's reading changes with it at once, and must be told if it is undone.
    """
    return isinstance(order, Edit) and not order.elements and not order.keeps_reading


class Worker(Service[Order]):
    """After an error nothing that it has worked out is trusted: the next edit or request starts again from the ink."""

    def __init__(
        self, sketch: Sketch, language: str | None, report: Callable[[Report], None], notify: Callable[[], None]
    ) -> None:
        self._sketch, self._language, self._report = sketch.copy(), language, report
        self._recognition: Recognition | None = None
        self._has_failed = self._has_only_a_suggestion_left = False
        self._edited_at = self._gave_way_at = -math.inf
        super().__init__("recognition", notify)

    @property
    def has_read_everything(self) -> bool:
        """Whether the reading and its looks have caught up. It may yet consider other packs before it is idle."""
        return self.idle.is_set() or self._has_only_a_suggestion_left

    def follow(self, edit: Edit) -> None:
        """Tells it of an edit that has been made to the sketch."""
        self._has_only_a_suggestion_left = False
        self.post(edit)

    def ask(self, request: Request[T]) -> Future[T]:
        return self.submit(lambda: request.answer(self._started()))

    def hurry(self) -> None:
        """No more ink is coming, so handwriting need not wait for a pause."""
        self.submit(lambda: setattr(self, "_edited_at", -math.inf))

    def give_way(self) -> None:
        """The pen is drawing. Chores share Python's lock with it, so they wait a moment; edits and requests do not."""
        self._gave_way_at = time.monotonic()

    # Everything below runs on the thread.

    def _started(self) -> "Recognition":
        from sketchapp.engine.recognition import Recognition

        if not self._recognition:
            self._recognition = Recognition(self._sketch, self._language, self._report)
        return self._recognition

    def _failed(self, error: Exception) -> None:
        self._recognition, self._has_failed = None, True
        self._report(SketchError(f"{explained('recognition', error)}. It will start again at the next stroke."))

    def _take(self, messages: list[Order]) -> None:
        for are_edits, run in itertools.groupby(messages, _can_merge):
            orders = list(run)
            for order in [Edit.merged(orders)] if are_edits else orders:  # type: ignore[arg-type]
                with self._surviving():
                    self._obey(order)

    def _obey(self, order: Order) -> None:
        if isinstance(order, UseLanguage):
            self._language = order.language
            self._started().reload(order.language)
        elif isinstance(order, UseLearnt):
            self._started().take_learnt(order.loaded)
        else:
            let_window_paint(len(order.strokes))
            with self._surviving():  # before the edit, so that the saved reading is that of the ink that it is given
                self._started()
            reverse = self._sketch.apply(order)
            self._edited_at, self._gave_way_at = time.monotonic(), -math.inf
            if self._recognition:
                self._recognition.follow(order, reverse)

    @staticmethod
    def _pause_needed(recognition: "Recognition") -> float:
        return PAUSE_SECONDS if recognition.recogniser.has_pending else _LONG_PAUSE_SECONDS

    def _chore(self) -> float | None:
        if self._has_failed and not self._recognition:
            return None
        recognition = self._started()
        if not (recognition.has_stale_looks or recognition.has_work_for_a_pause):
            return None
        has_read = not (recognition.has_stale_looks or recognition.recogniser.has_pending)
        is_news, self._has_only_a_suggestion_left = has_read and not self._has_only_a_suggestion_left, has_read
        if is_news:
            self._notify()
        if (wait := self._gave_way_at + _GIVE_WAY_SECONDS - time.monotonic()) > 0:
            return wait
        if recognition.has_stale_looks:
            recognition.make_pieces()
        elif (wait := self._edited_at + self._pause_needed(recognition) - time.monotonic()) > 0:
            return wait
        else:
            recognition.use_pause()
        return 0.0
