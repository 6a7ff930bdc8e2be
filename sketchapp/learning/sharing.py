"""A pack as it may be given to someone else: its symbols, and nothing that was only on the same page."""

from dataclasses import replace
from pathlib import Path

from sketchapp.document.sketch import Sketch
from sketchapp.files import error_context, write_whole
from sketchapp.formats.page import Page
from sketchapp.ink.stroke import Placement, Stroke, box_around
from sketchapp.learning.pack_file import PackFile, pack_path, read_pack
from sketchapp.packs.demo_pen import DemoPen
from sketchapp.recognition.reading import Item, Reading

_FILLER = "handwriting made up to take the place of some"
_LETTER_WIDTH = 0.6  # of a line's height


def _made_up_writing(ink: list[Stroke], seed: int) -> list[Stroke]:
    """A pack learns from where text is, and not from what it says."""
    box, pen = box_around(ink), DemoPen(seed)
    letters = min(max(round(box.width / (_LETTER_WIDTH * box.height + 1)), 1), len(_FILLER))
    pen.write((_FILLER * 2)[seed % 11 :][:letters].strip(), 0j)
    own = box_around(pen.strokes)
    scale = max(min(box.width / (own.width + 1), box.height / (own.height + 1)), 0.2 * ink[0].pixel)
    move = Placement(scale, box.centre - own.centre * scale)
    return [Stroke(0, stroke.moved(move).points, zoom=1 / ink[0].pixel) for stroke in pen.strokes]


def _shareable_page(page: Page, number: int) -> Page:
    strokes: list[Stroke] = []
    new_id: dict[int, int] = {}
    filled: dict[int, tuple[int, ...]] = {}  # the made-up strokes of each text, by its key
    for stroke in page.sketch.in_order():
        item = page.labels.item_of(stroke.id)
        if item and not item.is_text:
            new_id[stroke.id] = len(strokes)
            times = None if stroke.times is None else stroke.times - stroke.times[0]  # which may have told the date
            strokes.append(replace(stroke, id=len(strokes), times=times))
        elif item:
            if item.key not in filled:
                writing = _made_up_writing([page.sketch.strokes[key] for key in item.strokes], len(strokes))
                filled[item.key] = tuple(range(len(strokes), len(strokes) + len(writing)))
                strokes += [replace(each, id=key) for key, each in zip(filled[item.key], writing, strict=True)]
            new_id[stroke.id] = filled[item.key][0]

    def bare(item: Item) -> Item:
        moved = item.renumbered(new_id)
        own = filled.get(item.key, moved.strokes)
        return Item(
            item.kind, own, item.label, source=moved.source, target=moved.target, of=moved.of, links=moved.links
        )

    return Page(number, Sketch(strokes), Reading(map(bare, page.labels)))


def shareable(pack: PackFile) -> PackFile:
    """Without unlabelled ink, typed text, transcriptions, page ids or writers, and with made-up handwriting."""
    labelled = [page for page in pack.pages if len(page.labels)]
    return replace(pack, pages=[_shareable_page(page, number) for number, page in enumerate(labelled, 1)])


def export_pack(name: str, target: Path) -> None:
    """Writes the `shareable` form of one of the user's packs."""
    with error_context(target):
        write_whole(target, shareable(read_pack(pack_path(name))).packed())
