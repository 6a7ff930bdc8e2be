"""The recogniser thread. Edits go in, and changes to the reading come out with their clean looks."""

import contextlib
import itertools
import queue
import threading
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from sketchapp.document.sketch import Edit, Sketch
from sketchapp.errors import SketchError
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import Stroke
from sketchapp.packs import DEFAULT
from sketchapp.queues import drained
from sketchapp.recognition.reading import Change, Item
from sketchapp.render.scene import Mark, extent

if TYPE_CHECKING:  # these bring in onnxruntime, which the window must not wait for
    from sketchapp.beautify.diagram import Diagram
    from sketchapp.engine.loading import LoadedPack
    from sketchapp.recognition.recogniser import Recogniser

PAUSE_SECONDS = 0.3  # without an edit, before handwriting is read
_SLICE = 24  # pieces made, or four times the lines read, between looks for new edits
_SUGGEST_FROM, _SUGGEST_ON, _SUGGEST_CHANCE = 10, 120, 0.85


class Piece(NamedTuple):
    """An item with the ink that it was made from, by which a stale one is known."""

    item: Item
    ink: tuple[Stroke, ...]
    marks: tuple[Mark, ...] | None  # None if it stays ink
    box: Box


class Suggestion(NamedTuple):
    pack: str


Result = Change | list[Piece] | Suggestion | Callable[[], object] | SketchError
Task = Callable[["Worker"], Callable[[], object] | None]  # runs on this thread; what it returns runs on the caller's


class Worker:
    loaded: "LoadedPack"
    recogniser: "Recogniser"
    diagram: "Diagram"

    def __init__(self, sketch: Sketch, language: str | None, notify: Callable[[], None]) -> None:
        self.results: queue.SimpleQueue[Result] = queue.SimpleQueue()
        self.idle = threading.Event()
        self._sketch, self._language, self._notify = sketch.copy(), language, notify
        self._jobs: queue.SimpleQueue[Edit | Task | None] = queue.SimpleQueue()
        self._posting = threading.Lock()
        self._stale: dict[int, None] = {}  # the keys whose pieces are to be made, the most urgent last
        self._sound = False
        self._edited_at = 0.0
        self._suggested = True
        self._thread = threading.Thread(target=self._run, name="recogniser", daemon=True)
        self._thread.start()

    def post(self, job: Edit | Task | None) -> None:
        with self._posting:
            self.idle.clear()
            self._jobs.put(job)

    def close(self, patience: float) -> None:
        """Finishes what it has been given, if that takes no longer than `patience` seconds."""
        self._edited_at = 0.0
        self.idle.wait(patience)
        self.post(None)
        self._thread.join(patience)

    def report(self, result: Result) -> None:
        self.results.put(result)
        self._notify()

    def reload(self, keep: bool, language: str | None = None, loaded: "LoadedPack | None" = None) -> None:
        """Take up the sketch's pack again, with all that it has learnt."""
        self._language = language or self._language
        self.loaded = loaded if loaded and loaded.pack.name == self.loaded.pack.name else self._load()
        change = self.recogniser.reread(self.loaded.knowledge, keep)
        if keep and self.diagram.vocabulary is self.loaded.pack.vocabulary:
            self._publish(change)
        else:
            self._begin_diagram(change)

    def _load(self) -> "LoadedPack":
        """A missing pack or language must not stop the rest from working."""
        from sketchapp.engine.loading import load_pack

        name = self._sketch.pack or DEFAULT
        for pack, language in ((name, self._language), (name, None)):
            try:
                return load_pack(pack, language)
            except SketchError as error:
                self.report(error)
        return load_pack(personal=False)

    def _start(self) -> None:
        from sketchapp.recognition.recogniser import Recogniser

        sketch = self._sketch
        self.loaded = self._load()
        self.recogniser = Recogniser(self.loaded.knowledge)
        items = self.recogniser.restore(sketch.in_order(), sketch.reading, sketch.corrections.values()).items
        self._begin_diagram(Change([], [item for item in items if sketch.reading.items.get(item.key) != item]))
        self._sound = True

    def _begin_diagram(self, change: Change) -> None:
        pack, reading = self.loaded.pack, self.recogniser.reading
        self.diagram = pack.diagram(self.recogniser.strokes, reading, pack.vocabulary, self._sketch.tweaks)
        self._report_change(change)
        self._stale = dict.fromkeys(sorted(reading.items))

    def _report_change(self, change: Change) -> None:
        self._sketch.reading.apply(change)
        for start in range(0, max(len(change.items), bool(change.removed)), 200):  # in parts, each quick to take in
            self.report(Change(change.removed * (not start), change.items[start : start + 200]))

    def _publish(self, change: Change) -> None:
        self._report_change(change)
        self.restyle(self.diagram.refresh(change))

    def restyle(self, items: list[Item]) -> None:
        for item in items:
            self._stale.pop(item.key, None)
            self._stale[item.key] = None

    def _edit(self, edit: Edit) -> None:
        reverse = self._sketch.apply(edit)
        self._edited_at, self._suggested = time.monotonic(), False
        if not self._sound:
            self._start()
            return
        added, removed = (
            [stroke for stroke in edit.strokes.values() if stroke],
            [key for key, stroke in edit.strokes.items() if not stroke],
        )
        self._publish(
            self.recogniser.update(
                added, removed, filter(None, edit.corrections.values()), filter(None, reverse.corrections.values())
            )
        )
        self.restyle(self.diagram.refresh(self.diagram.retweak(edit.tweaks)))
        if "pack" in edit.facts:
            self.reload(keep=False)

    def _make_pieces(self) -> None:
        pieces = []
        for key in list(itertools.islice(reversed(self._stale), _SLICE)):
            del self._stale[key]
            if item := self.recogniser.reading.items.get(key):
                try:
                    marks = self.diagram.marks(item)
                except Exception as error:  # one figure's trouble leaves that figure as ink
                    marks = None
                    self.report(SketchError(f"A {item.label or 'line of text'} could not be made clean: {error!r}"))
                ink = tuple(self.diagram.ink(item))
                pieces.append(Piece(item, ink, marks, extent((*ink, *(marks or ())))))
        self.report(pieces)

    def _suggest(self) -> None:
        from sketchapp.engine.loading import pack_chances

        self._suggested = True
        latest = list(itertools.islice(reversed(self.recogniser.strokes), _SUGGEST_ON))
        if len(latest) >= _SUGGEST_FROM:
            chances = pack_chances(self.recogniser.network, latest)
            best = max(chances, key=chances.__getitem__)
            if chances[best] > _SUGGEST_CHANCE and best not in (DEFAULT, self.loaded.pack.vocabulary.head):
                self.report(Suggestion(best))

    def _chore(self) -> float | None:
        """Does a little of whatever is waiting. Returns how long until there is more; None if there is no more."""
        if not self._sound:
            return None
        if self._stale:
            self._make_pieces()
        elif not self.recogniser.transcriber.has_pending and self._suggested:
            return None
        elif (wait := self._edited_at + PAUSE_SECONDS - time.monotonic()) > 0:
            return wait
        elif self.recogniser.transcriber.has_pending:
            self._publish(self.recogniser.read_text(_SLICE // 4))
        else:
            self._suggest()
        return 0.0

    def _run(self) -> None:
        jobs: list[Edit | Task | None] = [Worker._start]
        while None not in jobs:
            wait = None
            for is_edit, run in itertools.groupby(filter(None, jobs), lambda job: isinstance(job, Edit)):
                for job in [Edit.merged(list(run))] if is_edit else run:  # type: ignore[arg-type]
                    with self._surviving():
                        if isinstance(job, Edit):
                            self._edit(job)
                        elif (self._sound or job is Worker._start) and (answer := job(self)):
                            self.report(answer)
            with self._surviving():
                wait = self._chore()
            with self._posting:
                if wait is None and self._jobs.empty():
                    self.idle.set()
                    self._notify()
            jobs = drained(self._jobs, wait)

    @contextlib.contextmanager
    def _surviving(self) -> Iterator[None]:
        """After an unforeseen error nothing here can be trusted, so the next edit starts it all again from the ink."""
        try:
            yield
        except SketchError as error:
            self.report(error)
        except Exception as error:
            self._sound = False
            self.report(SketchError(f"Recognition failed, and will start again at the next stroke: {error!r}"))
