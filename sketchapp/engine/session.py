"""An open sketch: its history, its file, its recogniser thread and its learning, tied together without a window."""

import queue
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from sketchapp.document import library
from sketchapp.document.autosave import Autosave
from sketchapp.document.sketch import Edit, History, Sketch
from sketchapp.document.sketch_file import SUFFIX, Stamp, parse_sketch
from sketchapp.engine.worker import Piece, Suggestion, Worker
from sketchapp.errors import SketchError
from sketchapp.files import blaming, interpreting, unused_name
from sketchapp.formats.page import describe_left_out, stacked
from sketchapp.learning import examples
from sketchapp.packs import DEFAULT, bundled_packs
from sketchapp.packs.pack import Pack
from sketchapp.recognition.reading import Change, Item

T = TypeVar("T")
_POLL_SECONDS = 0.003


class Opening(NamedTuple):
    sketch: Sketch
    path: Path | None  # where it is to be saved; None for nowhere
    stamp: Stamp | None = None
    eager: bool = False  # whether to write it before its first edit
    remark: str = ""


def opening(path: Path) -> Opening:
    """A foreign or damaged file is never written to: its ink goes on in a new sketch."""
    if path.suffix.lower() != SUFFIX:
        from sketchapp.formats.importing import read_pages

        pages = list(read_pages(path))
        with blaming(path):
            page = stacked(pages)
        left_out = f" Left out: {describe_left_out(page.left_out)}." * bool(page.left_out)
        found = Opening(
            page.sketch, library.new_path(path.stem), None, True, f"Imported {path.name} as a new sketch.{left_out}"
        )
    elif not path.exists():
        return Opening(Sketch(), path, eager=True)
    else:
        with blaming(path), interpreting():
            stamp, (sketch, damaged) = Stamp.of(path), parse_sketch(path.read_bytes())
        found = Opening(sketch, path, stamp)
        if damaged:
            rescue = unused_name(path.parent, f"{path.stem} (recovered)", SUFFIX)
            found = Opening(
                sketch,
                rescue,
                None,
                True,
                f"{path.name} is damaged and was left as it is. What could be read is now {rescue.name}.",
            )
    len(found.sketch.index)  # built here, off the drawing thread
    return found


class Session:
    """Call `poll` from the thread that makes the edits; the callbacks are called from there."""

    def __init__(self, opened: Opening, language: str | None = None, notify: Callable[[], None] = lambda: None) -> None:
        self.sketch, self.history, self._language = opened.sketch, History(opened.sketch), language
        self.autosave = opened.path and Autosave(self.sketch, opened.path, opened.stamp, notify, opened.eager)
        self.worker = Worker(self.sketch, language, notify)
        self.pack: Pack = bundled_packs().get(self.pack_name, bundled_packs()[DEFAULT])
        self.reading_listeners: list[Callable[[list[Item]], None]] = []
        self.on_pieces: Callable[[list[Piece]], None] = lambda pieces: None
        self.on_error: Callable[[str], None] = lambda message: None
        self.on_suggestion: Callable[[str], None] = lambda pack: None
        self._errands = ThreadPoolExecutor(1, "errands")
        self._unlearnt: dict[int, int] = {}  # correction ids, by the key of the item that each will make
        self.history.listeners.append(self._edited)
        self._follow_pack()

    @property
    def pack_name(self) -> str:
        return self.sketch.pack or DEFAULT

    def ask(self, question: Callable[[Worker], T], answered: Callable[[T], object]) -> None:
        """Runs on the recogniser thread once it has caught up with every edit so far."""
        self.worker.post(lambda worker: partial(answered, question(worker)))

    def errand(self, work: Callable[[], T], done: Callable[[T], object] = lambda _: None) -> None:
        """Runs slow work on a thread of its own, so that neither drawing nor recognition waits."""

        def run() -> None:
            try:
                self.worker.report(partial(done, work()))
            except Exception as error:
                self.worker.report(error if isinstance(error, SketchError) else SketchError(repr(error)))

        self._errands.submit(run)

    def relearn(self, change: Callable[[], object] = lambda: None, done: Callable[[], object] = lambda: None) -> None:
        """Makes a change to the user's examples, refits in the background, and swaps the new model in."""
        name, language = self.pack_name, self._language

        def work() -> None:
            from sketchapp.engine.loading import load_pack

            change()
            loaded = load_pack(name, language)
            self.worker.post(lambda worker: worker.reload(keep=True, loaded=loaded))
            self._follow_pack()

        self.errand(work, lambda _: done())

    def set_language(self, language: str) -> None:
        self._language = language
        self.worker.post(lambda worker: worker.reload(keep=False, language=language))

    def _follow_pack(self) -> None:
        self.ask(lambda worker: worker.loaded.pack, partial(setattr, self, "pack"))

    def _example_name(self, correction: int) -> str:
        return f"{library.file_stem(self.sketch.facts['id'])}-{correction}"

    def _edited(self, edit: Edit, reverse: Edit) -> None:
        if self.autosave:
            self.autosave.record(edit, reverse)
        self.worker.post(edit)
        erased = self.sketch.reading.items_of(key for key, stroke in edit.strokes.items() if stroke is None)
        self._take(Change([item.key for item in erased], []))
        if "pack" in edit.facts:
            self._follow_pack()
        for key, correction in edit.corrections.items():
            if reverse.corrections[key]:
                self.relearn(partial(examples.delete_example, self._example_name(key)))
            if correction and not correction.keep_ink:
                self._unlearnt[correction.strokes[0]] = key

    def _take(self, change: Change) -> None:
        if change.removed or change.items:
            self.sketch.reading.apply(change)
            if self.autosave:
                self.autosave.record_reading(change)
            for listener in self.reading_listeners:
                listener(change.items)
        for item in change.items:
            if item.pinned and (correction := self.sketch.corrections.get(key := self._unlearnt.pop(item.key, -1))):
                taught = Item(item.kind, item.strokes, item.label, correction.text)
                page = examples.excerpt(self.sketch, [taught], self._example_name(key))
                self.relearn(partial(examples.save_example, self.pack_name, page, self._example_name(key)))

    def poll(self) -> bool:
        """Takes in results for a moment, dropping any for ink that has since changed.

        Returns whether there were any.
        """
        strokes, started, any_came = self.sketch.strokes, time.perf_counter(), False
        while time.perf_counter() - started < _POLL_SECONDS:
            try:
                result = self.worker.results.get_nowait()
            except queue.Empty:
                break
            any_came = True
            if isinstance(result, Change):
                self._take(
                    Change(
                        result.removed,
                        [item for item in result.items if all(stroke in strokes for stroke in item.strokes)],
                    )
                )
            elif isinstance(result, list):
                self.on_pieces(
                    [piece for piece in result if all(strokes.get(stroke.id) is stroke for stroke in piece.ink)]
                )
            elif isinstance(result, Suggestion):
                self.on_suggestion(result.pack)
            elif isinstance(result, SketchError):
                self.on_error(str(result))
            else:
                result()
        return any_came

    def settle(self) -> None:
        """Waits until recognition, learning and saving have all caught up."""
        while True:
            self.worker.idle.wait()
            self._errands.submit(lambda: None).result()
            self.worker.idle.wait()
            if not self.poll():
                break
        if self.autosave:
            self.autosave.flush()

    def close(self, patience: float = 1.0) -> None:
        """May be called from any thread, since nobody is told of the last results."""
        self.reading_listeners, self.on_pieces, self.on_suggestion = [], lambda pieces: None, lambda pack: None
        self.worker.close(patience)
        while self.poll():
            pass
        if self.autosave:
            self.autosave.close()
        self._errands.shutdown()
