"""An open sketch: its history, its file, its recogniser thread and its learning, tied together without a window."""

import queue
import re
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from sketchapp.document import library
from sketchapp.document.autosave import Autosave
from sketchapp.document.opening import Opening, open_sketch
from sketchapp.document.pages import SOURCE
from sketchapp.document.sketch import Edit, History, Sketch
from sketchapp.document.sketch_file import SUFFIX, facts_of
from sketchapp.editing.drafts import Elements
from sketchapp.engine.messages import Looks, PackInUse, Piece, Report, SetNote, Suggestion, UseLanguage, UseLearnt
from sketchapp.engine.requests import Request
from sketchapp.engine.worker import Worker
from sketchapp.errors import SketchError
from sketchapp.files import error_context, mode_of
from sketchapp.formats.page import describe_left_out, stacked
from sketchapp.learning import examples
from sketchapp.log import explained
from sketchapp.packs import DEFAULT, installed_packs
from sketchapp.packs.pack import Pack
from sketchapp.recognition.reading import Change, Item, Reading
from sketchapp.threads import Service, State

if TYPE_CHECKING:  # this brings in onnxruntime, which the window must not wait for
    from sketchapp.engine.loading import LoadedPack

T = TypeVar("T")
_POLL_SECONDS = 0.003
_PATIENCE_SECONDS = 1.0  # that closing waits for the last ink to be read


def _earlier_import(path: Path, sketch: Sketch) -> Path | None:
    """The sketch that was made of this very PDF or picture, if it still has the name that it was given then."""
    digest, name = sketch.facts.get(SOURCE), re.compile(rf"{re.escape(library.file_stem(path.stem))}( \d+)?")
    named = (other for other in library.sketches() if name.fullmatch(other.stem))
    return next((other for other in named if facts_of(other).get(SOURCE) == digest), None) if digest else None


def opening(path: Path) -> Opening:
    """A file in another format is never written to: its ink goes on in a new sketch."""
    if path.suffix.lower() == SUFFIX:
        found = open_sketch(path)
    else:
        from sketchapp.formats.importing import read_pages

        pages = list(read_pages(path))
        with error_context(path):
            page, mode = stacked(pages), mode_of(path)
        if earlier := _earlier_import(path, page.sketch):
            remark = f"This is what you wrote on {path.name} before. To begin afresh, rename this sketch or bin it."
            found = opening(earlier)
            return found._replace(remark=found.remark or remark)
        page.sketch.strokes = {key: stroke.rounded() for key, stroke in page.sketch.strokes.items()}
        left_out = f" Left out: {describe_left_out(page.left_out)}." if page.left_out else ""
        remark = f"Imported {path.name} as a new sketch.{left_out}"
        found = Opening(page.sketch, library.new_path(path.stem), eager=True, remark=remark, mode=mode)
    len(found.sketch.index)  # built here, off the drawing thread
    return found


class _Answer(NamedTuple):
    future: Future[Any]
    callback: Callable[[Any], object]
    failed: Callable[[], object]


class Session:
    """It belongs to the thread that made it. That one makes the edits and calls `poll`, which runs every callback."""

    def __init__(self, opened: Opening, language: str | None = None, notify: Callable[[], None] = lambda: None) -> None:
        self.state = State.OPEN
        self.sketch, self.history, self.language = opened.sketch, History(opened.sketch), language
        self.pack: Pack = installed_packs().get(self.pack_name, installed_packs()[DEFAULT])
        self.elements = Elements(self.sketch, self.pack.name, self.pack.vocabulary)
        self.loaded: LoadedPack | None = None  # the pack's models, once the recogniser thread has them
        self.reading_listeners: list[Callable[[list[Item]], None]] = []
        self.on_pieces: Callable[[list[Piece]], None] = lambda pieces: None
        self.on_notes: Callable[[dict[int, SetNote]], None] = lambda notes: None
        self.on_error: Callable[[str], None] = lambda message: None
        self.on_suggestion: Callable[[str], None] = lambda pack: None
        self._owner, self._notify = threading.current_thread(), notify
        self._inbox: queue.SimpleQueue[Report | _Answer] = queue.SimpleQueue()
        self._unfinished: set[Future[Any]] = set()  # tasks that closing must wait for
        self._unlearnt: dict[int, int] = {}  # correction ids, by the key of the item that each will make
        self._set_aside: dict[str, Reading] = {}  # the saved readings of packs that are missing, by name
        self._missing: str | None = None  # the sketch's pack, while another stands in for it
        self.autosave = Autosave(opened, notify) if opened.path else None
        self.worker = Worker(self.sketch, language, self._deliver, notify)
        self._tasks, self._optional_tasks = Service[None]("tasks"), Service[None]("optional tasks")
        self._decoding = Service[None]("decoding")
        self._learning = Service[None]("learning")  # apart, since a refit may take many seconds
        self.history.listeners.append(self._edited)

    @property
    def pack_name(self) -> str:
        return self.sketch.pack or DEFAULT

    @property
    def has_news(self) -> bool:
        """Whether `poll` has anything to take in."""
        return not self._inbox.empty()

    @property
    def has_unfinished_tasks(self) -> bool:
        return bool(self._unfinished)

    def as_saved(self) -> Sketch:
        """A copy of the sketch as its file has it."""
        sketch = self.sketch.copy()
        if self._missing:
            sketch.reading = self._set_aside[self._missing].copy()
        return sketch

    def _deliver(self, news: Report | _Answer) -> None:
        """May be called from any thread."""
        self._inbox.put(news)
        self._notify()

    def when_done(
        self, future: Future[T], callback: Callable[[T], object], failed: Callable[[], object] = lambda: None
    ) -> Future[T]:
        """`poll` will call back with the future's result, or else report its error and call `failed`."""
        future.add_done_callback(lambda _: self._deliver(_Answer(future, callback, failed)))
        return future

    def ask(self, request: Request[T], answered: Callable[[T], object]) -> Future[T]:
        """Puts a request to the recogniser thread. `poll` calls back with the answer."""
        return self.when_done(self.worker.ask(request), answered)

    def run_in_background(
        self,
        work: Callable[[], T],
        done: Callable[[T], object] = lambda _: None,
        optional: bool = False,
        failed: Callable[[], object] = lambda: None,
    ) -> Future[T]:
        """Runs slow work where neither drawing nor recognition waits for it.

        Closing waits for it, unless it is `optional`: work that only makes something to show, or fills a cache.
        """
        future = (self._optional_tasks if optional else self._tasks).submit(work)
        if not optional:
            self._unfinished.add(future)
        return self.when_done(future, done, failed)

    def run_for_screen(self, work: Callable[[], T], done: Callable[[T | None], object]) -> Future[T]:
        """Decodes something that the canvas is waiting to show, so it waits for no other task."""
        return self.when_done(self._decoding.submit(work), done, partial(done, None))

    def relearn(self, change: Callable[[], object] = lambda: None, done: Callable[[], object] = lambda: None) -> None:
        """Makes a change to the user's examples, refits in the background, and swaps the new model in."""
        name, language = self.pack_name, self.language

        def refit() -> UseLearnt:
            from sketchapp.engine.loading import load_pack

            return UseLearnt(load_pack(name, language))

        def swap_in(learnt: UseLearnt) -> None:
            if (name, language) == (self.pack_name, self.language):
                self.worker.post(learnt)
            done()

        self.run_in_background(change, lambda _: self.when_done(self._learning.submit(refit), swap_in))

    def set_language(self, language: str) -> None:
        """Has all the handwriting read again."""
        self.language = language
        self.worker.post(UseLanguage(language))

    def _example_name(self, correction: int) -> str:
        return f"{library.file_stem(self.sketch.facts['id'])}-{correction}"

    def _edited(self, edit: Edit, reverse: Edit) -> None:
        if self.autosave:
            self.autosave.record(edit)
            if any((*reverse.content.values(), *reverse.pages.values(), *edit.corrections.values())):
                self._tasks.submit(partial(library.forget, self.autosave.path))
        self.worker.follow(edit)
        self.elements.follow_edit(edit, reverse)
        erased = [key for key, stroke in edit.strokes.items() if stroke is None]
        self._take(Change([item.key for item in self.sketch.reading.items_of(erased)], []))
        for name, reading in self._set_aside.items():
            change = Change([item.key for item in reading.items_of(erased)], [])
            reading.apply(change)
            if self.autosave and name == self._missing:
                self.autosave.record(change)
        for key, correction in edit.corrections.items():
            if (earlier := reverse.corrections[key]) and not (earlier.type_anyway or self._missing):
                self.relearn(partial(examples.delete_example, self._example_name(key)))
            if correction and not (correction.keep_ink or correction.type_anyway or self._missing):
                self._unlearnt[correction.strokes[0]] = key

    def _use_pack(self, news: PackInUse) -> None:
        """What a stand-in makes of the ink is shown, but never saved over what the sketch's own pack made of it."""
        missing = news.wanted if news.loaded.pack.name != news.wanted else None
        is_own_reading = not self.loaded or self.pack.name == missing
        if missing and missing not in self._set_aside:
            self._set_aside[missing] = self.sketch.reading.copy() if is_own_reading else Reading()
        if self.autosave and self.loaded and missing != self._missing:
            self.autosave.record((self._set_aside[missing] if missing else self.sketch.reading).copy())
        self.loaded, self.pack, self._missing = news.loaded, news.loaded.pack, missing
        if self.elements.pack != self.pack.name:
            self.elements = Elements(self.sketch, self.pack.name, self.pack.vocabulary)
        self.elements.vocabulary = self.pack.vocabulary

    def _take(self, change: Change) -> None:
        if change.removed or change.items:
            self.sketch.reading.apply(change)
            self.elements.follow_reading(change)
            if self.autosave and not self._missing:
                self.autosave.record(change)
            for listener in self.reading_listeners:
                listener(change.items)
        for item in change.items:
            if item.pinned and (correction := self.sketch.corrections.get(key := self._unlearnt.pop(item.key, -1))):
                taught = Item(item.kind, item.strokes, item.label, correction.text)
                page = examples.excerpt(self.sketch, [taught], self._example_name(key))
                was_said = {"kind": bool(correction.kind), "label": item.label == correction.label}
                guessed = tuple(field for field in was_said if not was_said[field])
                self.relearn(partial(examples.save_example, self.pack_name, page, self._example_name(key), guessed))

    def _answer(self, future: Future[T], callback: Callable[[T], object], failed: Callable[[], object]) -> None:
        self._unfinished.discard(future)
        if future.cancelled():
            return
        if error := future.exception():
            self.on_error(explained("a task", error))
            failed()
        else:
            callback(future.result())

    def _take_news(self, news: Report | _Answer) -> None:
        """Results for ink that has since been erased or changed are dropped."""
        strokes = self.sketch.strokes
        if isinstance(news, Change):
            current = [item for item in news.items if all(stroke in strokes for stroke in item.strokes)]
            self._take(Change(news.removed, current))
        elif isinstance(news, Looks):
            self.elements.take(news.drafts)
            self.on_notes({key: each for key, each in news.notes.items() if self.sketch.notes.get(key) is each.note})
            self.on_pieces(
                [each for each in news.pieces if all(strokes.get(stroke.id) is stroke for stroke in each.ink)]
            )
        elif isinstance(news, PackInUse):
            self._use_pack(news)
        elif isinstance(news, Suggestion):
            self.on_suggestion(news.pack)
        elif isinstance(news, SketchError):
            self.on_error(str(news))
        else:
            self._answer(*news)

    def _check_thread(self) -> None:
        if threading.current_thread() is not self._owner:
            raise RuntimeError("a session's callbacks run only on the thread that made it")

    def poll(self, seconds: float = _POLL_SECONDS) -> bool:
        """Takes in news from the other threads for about this long. Returns whether there was any."""
        self._check_thread()
        started, any_came = time.perf_counter(), False
        while self.state is State.OPEN and self.has_news and time.perf_counter() - started < seconds:
            any_came = True
            self._take_news(self._inbox.get())
        return any_came

    def settle(self) -> None:
        """Waits until recognition, learning and saving have all caught up."""
        while True:
            self.worker.hurry()
            for service in (self._tasks, self._optional_tasks, self._decoding, self._learning, self.worker):
                service.idle.wait()
            if not self.poll():
                break
        if self.autosave:
            self.autosave.flush()

    def finishing(self) -> Iterator[None]:
        """Yields until every task is done and the last ink has been read. Reading gets only a moment."""
        self._check_thread()
        self.worker.hurry()
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while True:
            is_read = not self.sketch.strokes or self.worker.idle.is_set() or time.monotonic() > deadline
            try:
                self.poll()
            except Exception as error:  # a faulty callback must not keep the file from its last write
                self.on_error(explained("closing", error))
            if not self._unfinished and is_read and (not self.has_news or time.monotonic() > deadline):
                return
            yield

    def closing(self) -> Iterator[None]:
        """Yields until the session is closed. Callbacks stop as it becomes CLOSING, before the file's last write."""
        if self.state is State.OPEN:
            yield from self.finishing()
            self.state = State.CLOSING
        for service in (self.worker, self._learning, self._decoding, self._optional_tasks, self._tasks):
            service.begin_closing(abandon=True)
        if self.autosave:
            self.autosave.begin_closing()
            while self.autosave.state is not State.CLOSED:
                yield
        self.state = State.CLOSED

    def close(self) -> None:
        """Waits until tasks are done and the file is written."""
        for _ in self.closing():
            time.sleep(0.001)
