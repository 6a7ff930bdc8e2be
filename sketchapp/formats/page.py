"""What every reader gives: pages of ink, with any labels that came with them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from sketchapp.document.pages import GAP
from sketchapp.document.records import Content, Image, Note, Sheet
from sketchapp.document.sketch import Edit, Sketch, blob_name
from sketchapp.editing.selection import paste
from sketchapp.errors import SketchError
from sketchapp.ink.geometry import Box, Points
from sketchapp.ink.stroke import Stroke, Style
from sketchapp.recognition.reading import Reading
from sketchapp.render import photos

_CANVAS_GAP = 160.0  # between pages that have no paper
_EVERYDAY_STROKE = (14.0, 160.0)  # pixels: the median size of strokes as people see them while drawing
_TOO_FEW_TO_JUDGE = 5  # strokes
_SMALL_SEEN_AS, _LARGE_SEEN_AS = 22, 50  # pixels: what the usual stroke of ink of unusual size is taken to be
_LEAST_ZOOM, _MOST_ZOOM = 1e-3, 1e3


@dataclass
class Page:
    """What a reader has found: a sketch, which may have several sheets of paper in it."""

    id: str | int
    sketch: Sketch
    labels: Reading = field(default_factory=Reading)
    writer: str | None = None
    left_out: Counter[str] = field(default_factory=Counter)  # things that could not be brought in, by kind
    backgrounds: list[str] = field(default_factory=list)  # the files that it is written on, as it names them
    label_paths: dict[int, str] = field(default_factory=dict)  # each item's place in a project's tree of labels, by key


def as_seen(strokes: list[Stroke]) -> list[Stroke]:
    """Files do not say at what zoom their ink was drawn, so ink of unusual size is taken as drawn at another."""
    sizes = [stroke.box.diagonal for stroke in strokes if stroke.box.diagonal]
    usual = float(np.median(sizes)) if len(sizes) > _TOO_FEW_TO_JUDGE else _EVERYDAY_STROKE[0]
    if _EVERYDAY_STROKE[0] <= usual <= _EVERYDAY_STROKE[1]:
        return strokes
    zoom = float(
        np.clip((_SMALL_SEEN_AS if usual < _EVERYDAY_STROKE[0] else _LARGE_SEEN_AS) / usual, _LEAST_ZOOM, _MOST_ZOOM)
    )
    widths = (
        Style.width if stroke.style.width == Style.width else stroke.width * zoom for stroke in strokes
    )  # if the file gave one
    return [
        replace(stroke, zoom=zoom, style=replace(stroke.style, width=width))
        for stroke, width in zip(strokes, widths, strict=True)
    ]


class PageBuilder:
    """Gathers what a reader finds, from back to front."""

    def __init__(self) -> None:
        self.contents: list[Content] = []
        self.blobs: dict[str, bytes] = {}
        self.left_out = Counter[str]()

    def add(self, content: Content) -> None:
        self.contents.append(content)

    def add_blob(self, data: bytes) -> str:
        """Keeps a file's bytes, and gives the name by which content refers to them."""
        self.blobs[name := blob_name(data)] = data
        return name

    def add_picture(self, data: bytes, box: Box) -> None:
        """`data` has been checked."""
        self.add(Image(self.add_blob(data), box))

    def add_placed_picture(self, data: bytes, corners: Points, crop: Box | None = None) -> None:
        """One that cannot be used is only counted, so that it does not keep its page from being opened."""
        try:
            self.add_picture(photos.placed(data, corners, crop), Box.around(corners))
        except SketchError:
            self.left_out["image"] += 1

    def page(self, name: str, sheets: Sequence[Sheet] = ()) -> Page:
        """Typed text goes in front of all else."""
        numbered = dict(enumerate(each for each in self.contents if not isinstance(each, Note)))
        strokes = [replace(each, id=key).checked() for key, each in numbered.items() if isinstance(each, Stroke)]
        sketch = Sketch(as_seen(strokes))
        sketch.apply(Edit("Open", images={key: each for key, each in numbered.items() if isinstance(each, Image)}))
        sketch.notes = {sketch.new_id(): each for each in self.contents if isinstance(each, Note)}
        sketch.pages, sketch.blobs = {sketch.new_id(): sheet for sheet in sheets}, self.blobs
        return Page(name, sketch, left_out=self.left_out)


def stacked(pages: Sequence[Page]) -> Page:
    """One page on which these run down the canvas."""
    if len(pages) == 1:
        return pages[0]
    whole = Page(pages[0].id if pages else "", Sketch(), left_out=sum((page.left_out for page in pages), Counter()))
    sketch, labels, top = whole.sketch, [], None
    for page in pages:
        own = page.sketch
        boxes = [each.box for each in own.all_content().values()] + [each.box for each in own.pages.values()]
        box = Box.union(boxes or [Box(0, 0, 0, 0)])
        shift = 0j if top is None else 1j * (top - box.top)
        top = box.bottom + shift.imag + (GAP if own.pages else _CANVAS_GAP)
        sketch.apply(pasted := paste(sketch, own, shift))
        new_id = dict(zip(sorted(own.all_content()), sorted(pasted.content), strict=True))
        sketch.pages |= {sketch.new_id(): replace(each, box=each.box.moved(shift)) for each in own.pages.values()}
        labels += [item.renumbered(new_id) for item in page.labels]
    whole.labels = Reading(labels)
    if packs := Counter(page.sketch.pack for page in pages if page.sketch.pack):
        sketch.facts["pack"] = packs.most_common(1)[0][0]
    return whole


def describe_left_out(left_out: Counter[str]) -> str:
    """The counts in words, such as "2 images, 1 link"."""
    return ", ".join(f"{count} {kind}{'s' if count > 1 else ''}" for kind, count in sorted(left_out.items()))
