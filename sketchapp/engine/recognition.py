"""What the recogniser thread knows of a sketch: its reading and its clean looks, kept in step with its edits."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from sketchapp.beautify.graph import note_id
from sketchapp.document.elements import Element
from sketchapp.document.sketch import Edit, Sketch
from sketchapp.editing.drafts import draft_of, needs_draft, standing
from sketchapp.engine.loading import LoadedPack, load_pack
from sketchapp.engine.messages import Looks, PackInUse, Piece, Report, SetNote, Suggestion
from sketchapp.errors import SketchError
from sketchapp.log import explained
from sketchapp.packs import DEFAULT
from sketchapp.packs.choosing import pack_chances
from sketchapp.recognition.reading import Change, Correction, Item
from sketchapp.recognition.recogniser import Recogniser
from sketchapp.render.scene import extent

_PIECES_AT_ONCE, _LINES_AT_ONCE = 24, 6  # between looks for new edits
_ITEMS_A_REPORT = 200  # so that each is quick to take in
_SUGGEST_FROM, _SUGGEST_ON = 10, 120  # the fewest strokes, and the most, on which another pack is considered
_SUGGEST_CHANCE = 0.85


class Usable(NamedTuple):
    """A pack that has loaded, and why any that were tried before it did not."""

    loaded: LoadedPack
    troubles: list[SketchError]


def usable_pack(name: str, language: str | None) -> Usable:
    """The pack, or the nearest to it that will load. A missing pack or language must not stop the rest."""
    troubles: list[SketchError] = []
    for pack, reads in dict.fromkeys([(name, language), (name, None), (DEFAULT, language)]):
        try:
            return Usable(load_pack(pack, reads), troubles)
        except SketchError as error:
            if str(error) not in map(str, troubles):
                troubles.append(error)
    return Usable(load_pack(personal=False), troubles)


class Recognition:
    """Lives on the recogniser thread. It follows edits, and reports what they change."""

    def __init__(self, sketch: Sketch, language: str | None, report: Callable[[Report], None]) -> None:
        """Starts from the sketch's ink and saved reading, and keeps that reading up to date."""
        self._sketch, self._language, self._report = sketch, language, report
        self._stale: dict[int, None] = {}  # the keys whose pieces are to be made, the most urgent last
        self._suggested = True
        self.loaded = self._load()
        self.recogniser = Recogniser(self.loaded.knowledge)
        corrections = sketch.corrections.values()
        items = self.recogniser.restore(sketch.in_order(), sketch.reading, corrections, self._standing()).items
        dropped = sketch.reading.items.keys() - self.recogniser.reading.items.keys()
        changed = [item for item in items if sketch.reading.items.get(item.key) != item]
        self._begin_diagram(Change(sorted(dropped), changed))

    def _standing(self, elements: Iterable[Element] | None = None) -> Iterator[Item | Correction]:
        sketch, pack = self._sketch, self.loaded.pack
        return standing(sketch, sketch.elements.values() if elements is None else elements, pack.name, pack.vocabulary)

    def _load(self) -> LoadedPack:
        name = self._sketch.pack or DEFAULT
        loaded, troubles = usable_pack(name, self._language)
        stand_in = "" if loaded.pack.name == name else f". The {loaded.pack.name} pack stands in until it is back"
        for trouble in troubles:
            self._report(SketchError(f"{trouble}{stand_in}"))
        self._report(PackInUse(loaded, name))
        return loaded

    def reload(self, language: str | None) -> None:
        """Reads everything again, with the sketch's pack and this language."""
        self._language = language
        self.loaded = self._load()
        self._begin_diagram(self.recogniser.reread(self.loaded.knowledge, False, self._standing()))

    def take_learnt(self, loaded: LoadedPack) -> None:
        """Goes on with a pack that has learnt more. What has been read still stands."""
        if loaded.pack.name != self.loaded.pack.name:
            loaded = self._load()
        else:
            self._report(PackInUse(loaded, self._sketch.pack or DEFAULT))
        self.loaded = loaded
        change = self.recogniser.reread(loaded.knowledge, True, self._standing())
        if self.diagram.vocabulary is loaded.pack.vocabulary:
            self._publish(change)
        else:
            self._begin_diagram(change)

    def follow(self, edit: Edit, reverse: Edit) -> None:
        """The sketch already has this edit."""
        self._suggested = False
        added = [stroke for stroke in edit.strokes.values() if stroke]
        removed = [key for key, stroke in edit.strokes.items() if not stroke]
        corrected, withdrawn = (filter(None, each.corrections.values()) for each in (edit, reverse))
        accepted = self._accepted(edit, reverse)
        change = self.recogniser.update(added, removed, corrected, withdrawn, accepted, edit.keeps_reading)
        self._report_change(change)
        self._restyle(self.diagram.refresh(change, edit, reverse))
        if "pack" in edit.facts:
            self.reload(self._language)
        elif edit.options:
            self._begin_diagram(Change([], []))

    def _accepted(self, edit: Edit, reverse: Edit) -> dict[int, Item | Correction | None]:
        """What now stands for each stroke whose element the edit may have changed, broken or made whole again."""
        stored = {each.id: each for key in edit.strokes if (each := self._sketch.element_of(key))}
        stored |= {key: each for key, each in edit.elements.items() if each}
        changed = (*stored.values(), *filter(None, reverse.elements.values()))
        freed = dict.fromkeys(stroke for each in changed for stroke in each.strokes if stroke not in self._sketch.notes)
        return freed | {stroke: each for each in self._standing(stored.values()) for stroke in each.strokes}

    def _begin_diagram(self, change: Change) -> None:
        pack, reading = self.loaded.pack, self.recogniser.reading
        self.diagram = pack.diagram(self.recogniser.strokes, reading, pack.vocabulary, self._sketch)
        self._report_change(change)
        self._stale = dict.fromkeys(sorted(self.diagram.reading.items))

    def _report_change(self, change: Change) -> None:
        self._sketch.reading.apply(change)
        if change.removed or change.items:
            self._report(Change(change.removed, change.items[:_ITEMS_A_REPORT]))
        for start in range(_ITEMS_A_REPORT, len(change.items), _ITEMS_A_REPORT):
            self._report(Change([], change.items[start : start + _ITEMS_A_REPORT]))

    def _publish(self, change: Change) -> None:
        self._report_change(change)
        self._restyle(self.diagram.refresh(change))

    def _restyle(self, items: list[Item]) -> None:
        for item in items:
            self._stale.pop(item.key, None)
            self._stale[item.key] = None

    @property
    def has_stale_looks(self) -> bool:
        return bool(self._stale)

    def make_pieces(self) -> None:
        """Works out and reports the clean looks of a few items that have changed, the latest first."""
        diagram, looks = self.diagram, Looks([], [], {})
        for key in list(itertools.islice(reversed(self._stale), _PIECES_AT_ONCE)):
            del self._stale[key]
            if item := diagram.reading.items.get(key):
                marks = None
                try:
                    marks = diagram.marks(item)
                    if note := self._sketch.notes.get(note_id(key)):
                        looks.notes[note_id(key)] = SetNote(note, diagram.note_as_set(note_id(key)))
                    if needs_draft(diagram, item, self.loaded.pack.name) and (
                        draft := draft_of(diagram, item, self.loaded.pack.name)
                    ):
                        looks.drafts.append(draft)
                except Exception as error:  # one figure's trouble leaves that figure as ink
                    self._report(SketchError(explained("making an item clean", error)))
                if not diagram.is_typed(item):
                    ink = tuple(diagram.ink(item))
                    looks.pieces.append(Piece(item, ink, marks, extent((*ink, *(marks or ())))))
        self._report(looks)

    @property
    def has_work_for_a_pause(self) -> bool:
        return self.recogniser.has_pending or not self._suggested

    def use_pause(self) -> None:
        """Reads a few lines of handwriting; once all are read, considers another pack."""
        if self.recogniser.has_pending:
            self._publish(self.recogniser.read_text(_LINES_AT_ONCE))
        else:
            self._suggest()

    def _suggest(self) -> None:
        self._suggested = True
        latest = list(itertools.islice(reversed(self.recogniser.strokes), _SUGGEST_ON))
        if len(latest) >= _SUGGEST_FROM:
            chances = pack_chances(self.recogniser.network, latest)
            best = max(chances, key=chances.__getitem__)
            if chances[best] > _SUGGEST_CHANCE and best not in (DEFAULT, self.loaded.pack.name, self.loaded.pack.base):
                self._report(Suggestion(best))
