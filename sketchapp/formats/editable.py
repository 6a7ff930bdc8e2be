"""A picture as the objects of a diagram editor: shapes with labels, connectors tied to them, and loose marks."""

from typing import NamedTuple

import numpy as np

from sketchapp import notation
from sketchapp.beautify.connectors import Connector
from sketchapp.beautify.forms import Form
from sketchapp.formats.picture import Picture
from sketchapp.ink.geometry import Points
from sketchapp.recognition.handwriting.lines import rows_of
from sketchapp.recognition.reading import Item
from sketchapp.render.scene import Line, Mark, Text


class Caption(NamedTuple):
    text: str
    size: float
    colour: str | None
    centre: complex


class Shape(NamedTuple):
    name: str
    form: Form
    lines: list[Line]  # the first gives its pen
    plain: bool  # whether its form's outline is all there is to it
    caption: Caption | None


class Join(NamedTuple):
    name: str
    connector: Connector
    pen: Line
    ends: tuple[Shape | None, Shape | None]
    caption: Caption | None

    def fixed_point(self, end: int) -> complex:
        """Where it meets the shape at this end, in shares of that shape's box."""
        shape = self.ends[end]
        assert shape
        place: Points = self.connector.course.points[[-end]]
        return complex(
            shape.form.box.shares((place - shape.form.box.centre) / shape.form.turn + shape.form.box.centre)[0]
        )


class Objects(NamedTuple):
    shapes: list[Shape]
    joins: list[Join]
    loose: list[Mark]


def _caption(texts: list[Text]) -> Caption | None:
    if not texts:
        return None
    rows = rows_of([text.box for text in texts])
    centre = complex(np.mean([text.box.centre for text in texts]))
    return Caption(
        "\n".join(" ".join(notation.plain(texts[at].text) for at in row) for row in rows),
        texts[0].size,
        texts[0].colour,
        centre,
    )


def objects_of(picture: Picture) -> Objects:
    diagram, shapes, joins = picture.diagram, dict[int, Shape](), list[Join]()
    loose: list[Mark] = [
        mark for group in picture.scene if group.name in ("highlighter", "ink", "typed") for mark in group.marks
    ]
    if not diagram:
        return Objects([], [], loose)
    used: set[int] = set()

    def lines_of(item: Item) -> list[Line]:
        used.add(item.key)
        return [mark for mark in diagram.marks(item) or () if isinstance(mark, Line)]

    for item in picture.clean_items:
        if layout := diagram.layout(item):
            lines = lines_of(item)
            plain = len(lines) == 1 and lines[0].curve is layout.form.curve
            inside = dict(layout.texts) if plain else {}
            shapes[item.key] = Shape(f"n{item.key}", layout.form, lines, plain, _caption(list(inside.values())))
            used.update(inside)
    for item in picture.clean_items:
        if connector := diagram.connector(item):
            for end in diagram.ends(item):
                if end and end.is_text and end.key not in used and (typed := diagram.typed(end)):
                    used.add(end.key)
                    shapes[end.key] = Shape(
                        f"n{end.key}", Form("text", typed.box.grown(0.3 * typed.size)), [], True, _caption([typed])
                    )
            source, target = (shapes.get(end.key) if end else None for end in diagram.ends(item))
            labels = {
                text.key: typed
                for text in diagram.reading.texts_of(item)
                if text.key not in used and (typed := diagram.typed(text))
            }
            labels = labels if len(labels) == 1 else {}  # several stand at different places along it
            used.update(labels)
            joins.append(
                Join(f"e{item.key}", connector, lines_of(item)[0], (source, target), _caption(list(labels.values())))
            )
    loose += [mark for item in picture.clean_items if item.key not in used for mark in diagram.marks(item) or ()]
    return Objects(list(shapes.values()), joins, loose)
