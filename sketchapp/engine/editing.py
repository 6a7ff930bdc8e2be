"""The edits that tools and menus make."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from sketchapp.beautify.rerouting import Rerouter
from sketchapp.document.records import Note
from sketchapp.document.sketch import Edit, Sketch
from sketchapp.formats.picture import note_marks
from sketchapp.ink.cutting import remains_of
from sketchapp.ink.geometry import Box, Points
from sketchapp.ink.stroke import Placement, Stroke, box_around
from sketchapp.packs.pack import Pack
from sketchapp.recognition.reading import Correction, Item, Reading
from sketchapp.recognition.vocabulary import SHAPE
from sketchapp.render.scene import extent


@dataclass(frozen=True)
class Selection:
    strokes: frozenset[int] = frozenset()
    notes: frozenset[int] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.strokes or self.notes)

    def box(self, sketch: Sketch) -> Box:
        notes = (extent(note_marks(sketch.notes[key])) for key in self.notes)
        return Box.union([*(sketch.strokes[key].box for key in self.strokes), *notes])

    def within(self, sketch: Sketch) -> "Selection":
        return Selection(frozenset(self.strokes & sketch.strokes.keys()), frozenset(self.notes & sketch.notes.keys()))


def extracted(sketch: Sketch, selection: Selection) -> Sketch:
    """A sketch of just the selection, with the same ids."""
    part = Sketch(sketch.strokes[key] for key in selection.strokes)
    part.notes, part.next_id = {key: sketch.notes[key] for key in selection.notes}, sketch.next_id
    part.facts |= {"pack": sketch.pack} if sketch.pack else {}
    part.corrections = {
        key: each for key, each in sketch.corrections.items() if selection.strokes.issuperset(each.strokes)
    }
    part.tweaks = {key: tweak for key, tweak in sketch.tweaks.items() if key in selection.strokes}
    part.reading = Reading(
        item for item in sketch.reading.items_of(selection.strokes) if selection.strokes.issuperset(item.strokes)
    )
    return part


def erase(strokes: Iterable[int], notes: Iterable[int] = ()) -> Edit:
    return Edit("Erase", dict.fromkeys(strokes), dict.fromkeys(notes))


def paste(sketch: Sketch, part: Sketch, shift: complex) -> Edit:
    move, new_id = Placement(1, shift), {key: sketch.new_id() for key in sorted(part.strokes)}
    corrections = {
        sketch.new_id(): replace(
            each,
            strokes=tuple(map(new_id.__getitem__, each.strokes)),
            source=None if each.source is None else new_id.get(each.source),
            target=None if each.target is None else new_id.get(each.target),
        )
        for each in part.corrections.values()
    }
    strokes = {new: replace(part.strokes[key], id=new).moved(move).checked() for key, new in new_id.items()}
    return Edit("Paste", strokes, {sketch.new_id(): note.moved(move) for note in part.notes.values()}, corrections)


def recolour(sketch: Sketch, selection: Selection, colour: str | None) -> Edit:
    strokes = (sketch.strokes[key] for key in selection.strokes)
    recoloured = {stroke.id: replace(stroke, style=replace(stroke.style, colour=colour)) for stroke in strokes}
    return Edit("Recolour", recoloured, {key: replace(sketch.notes[key], colour=colour) for key in selection.notes})


def move(sketch: Sketch, pack: Pack, selection: Selection, by: Placement) -> Edit:
    """Nodes carry their text, and connectors that join them to the rest are rerouted."""
    reading = sketch.reading
    moved = {
        item.key: item for item in reading.items_of(selection.strokes) if selection.strokes.issuperset(item.strokes)
    }
    ties = {} if len(selection.strokes) == len(sketch.strokes) else {
        other.key: other for item in moved.values() if not item.is_text or reading.referrers(item)
        for other in (*reading.referrers(item), *reading.linked(item)) if selection.strokes.isdisjoint(other.strokes)
    }  # fmt: skip
    strokes: dict[int, Stroke] = {}
    if ties:  # only their neighbourhood is worked out, however large the sketch
        near = [
            *ties.values(),
            *(other for tie in ties.values() for other in (*reading.items_of(tie.anchors), *reading.referrers(tie))),
        ]
        region = box_around(sketch.strokes[stroke] for item in near for stroke in item.strokes)
        around = sketch.index.meeting(Box.union([region, region.moved(by.shift, by.scale)]).grown(100))[:2000]
        local = Reading(reading.items_of([*around, *(item.key for item in near)]))
        diagram = pack.diagram(sketch.strokes, local, pack.vocabulary, best_guess=True)
        strokes = {
            stroke.id: stroke
            for stroke in Rerouter(diagram, dict.fromkeys(moved.keys() & local.items.keys(), by)).moved_ink()
        }
    strokes |= {key: sketch.strokes[key].moved(by).checked() for key in selection.strokes}
    return Edit("Move", strokes, {key: sketch.notes[key].moved(by) for key in selection.notes})


def cut(sketch: Sketch, strokes: Sequence[Stroke], sweep: Points, radius: float) -> Edit:
    """Rubs out the parts of these strokes within `radius` of the sweep."""
    changes: dict[int, Stroke | None] = {}
    for stroke in strokes:
        if (parts := remains_of(stroke, sweep, radius)) is not None:
            changes[stroke.id] = None
            for part in parts:
                key = sketch.new_id()
                changes[key] = replace(part, id=key)
    return Edit("Erase", changes)


def _withdrawn(sketch: Sketch, strokes: Collection[int]) -> dict[int, Correction | None]:
    return {key: None for key, earlier in sketch.corrections.items() if not set(earlier.strokes).isdisjoint(strokes)}


def correct(sketch: Sketch, correction: Correction) -> Edit:
    """It replaces whatever the user said of these strokes before."""
    return Edit("Correct", corrections=_withdrawn(sketch, correction.strokes) | {sketch.new_id(): correction})


def uncorrect(sketch: Sketch, item: Item) -> Edit:
    return Edit("Forget correction", corrections=_withdrawn(sketch, item.strokes))


def as_said(sketch: Sketch, pack: Pack, item: Item) -> Correction:
    """A correction that changes nothing: the starting point for one that changes something."""
    earlier = next(
        (each for each in sketch.corrections.values() if each.strokes == item.strokes), Correction(item.strokes)
    )
    return replace(
        labelled(pack, item, item.label) if item.label else Correction(item.strokes, item.kind),
        text=earlier.text,
        source=earlier.source,
        target=earlier.target,
    )


def labelled(pack: Pack, item: Item, label: str) -> Correction:
    return Correction(item.strokes, SHAPE, label, next(iter(pack.vocabulary.symbol(label).figures), None))


def write_note(sketch: Sketch, key: int | None, note: Note) -> Edit:
    if key is None:
        return Edit("Type", notes={sketch.new_id(): note} if note.text.strip() else {})
    return Edit("Type", notes={key: note if note.text.strip() else None})
