"""Writes Excalidraw scenes: native shapes with bound labels and arrows, in groups that move together."""

import cmath
import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from sketchapp.formats.editable import Caption, Embedded, Join, Objects, Part, Shape
from sketchapp.formats.picture import Picture
from sketchapp.ink.geometry import Box, Points, as_xy, heading, resample
from sketchapp.ink.stroke import Stroke
from sketchapp.notation import literal
from sketchapp.render import curves
from sketchapp.render.connectors import CURVED, ELBOWED
from sketchapp.render.fonts import text_width
from sketchapp.render.forms import DIAMOND, RECTANGLE
from sketchapp.render.palette import HIGHLIGHTER_OPACITY, PRINT, ink_colour, visible
from sketchapp.render.scene import SOLID, Line

Json = dict[str, Any]
FREEHAND = 6.0  # how much wider than its strokeWidth Excalidraw draws freehand at half pressure
HALF_PRESSURE = 0.5
OWN_GROUP = "sketchapp-"  # begins the name of a group that only keeps a shape and its contents together
HEADS = {
    "open": "arrow",
    "left barb": "arrow",
    "right barb": "arrow",
    "dot": "dot",
    "triangle": "triangle_outline",
    "filled triangle": "triangle",
    "diamond": "diamond_outline",
    "filled diamond": "diamond",
}
# It has no ring for "zero or", so those ends say only how many there may be at most.
_CROWS_FEET = {
    **dict.fromkeys(("one", "only one", "zero or one"), "crowfoot_one"),
    **dict.fromkeys(("many", "zero or many"), "crowfoot_many"),
    "one or many": "crowfoot_one_or_many",
}
_NUNITO, _LINE_HEIGHT = 6, 1.25  # of Excalidraw's fonts, the plain one that tells I from l
_SPARSE_STEP, _DENSE_STEP = 12.0, 3.0  # pixels between the points of a stroke
_NEAR_END = 0.3  # of a connector's length


def _element(name: str, kind: str, box: Box, colour: str, width: float = 1, **more: Any) -> Json:
    return {
        "id": name,
        "type": kind,
        "x": round(box.left, 2),
        "y": round(box.top, 2),
        "width": round(box.width, 2),
        "height": round(box.height, 2),
        "angle": 0,
        "strokeColor": colour,
        "backgroundColor": "transparent",
        "fillStyle": "solid",
        "strokeWidth": round(width, 2),
        "strokeStyle": "solid",
        "roughness": 0,
        "opacity": 100,
        "groupIds": [],
        "roundness": None,
        "seed": 1,
        "version": 1,
        "versionNonce": 1,
        "isDeleted": False,
        "boundElements": [],
        "locked": False,
        **more,
    }


def _linear(name: str, kind: str, points: Points, colour: str, width: float, **more: Any) -> Json:
    box = Box.around(points)
    start = Box(0, 0, box.width, box.height).moved(complex(points[0]))
    return _element(name, kind, start, colour, width, points=as_xy(points - points[0]).round(2).tolist(), **more)


def _looks(pen: Line, fill: str | None) -> Json:
    colour = visible(pen.colour, PRINT) if fill == SOLID else fill or "transparent"
    return {"strokeStyle": "dashed" if pen.dashed else "solid", "backgroundColor": colour}


def _text(name: str, caption: Caption, container: Json | None = None, **more: Any) -> Json:
    first, rows = caption.first, caption.text.split("\n")
    width = max(text_width(literal(row), first.size) for row in rows)
    is_centred = caption.is_centred and (bool(container) or len(rows) > 1)
    if container:
        container["boundElements"].append({"id": name, "type": "text"})
    element = _element(
        name,
        "text",
        Box.at(caption.box.centre, width, len(rows) * first.size * _LINE_HEIGHT),
        visible(first.colour, PRINT),
        text=caption.text,
        originalText=caption.text,
        fontSize=round(first.size, 2),
        fontFamily=_NUNITO,
        lineHeight=_LINE_HEIGHT,
        textAlign="center" if is_centred else "left",
        verticalAlign="middle",
        containerId=container and container["id"],
        angle=cmath.phase(first.turn),
        autoResize=True,
    )
    return element | more


def _freehand(name: str, stroke: Stroke) -> Json:
    """Pressures are always written. Excalidraw would make up its own from the speed, and the width would wander."""
    points, pressures = stroke.points, stroke.at_points(stroke.pressures)
    # Excalidraw smooths freehand heavily, which would round off the corners of sparse ink.
    if pressures is None and len(points) > 1 and np.abs(np.diff(points)).mean() > _SPARSE_STEP * stroke.pixel:
        points = resample(points, _DENSE_STEP * stroke.pixel)
    return _linear(
        name,
        "freedraw",
        points,
        ink_colour(stroke.style, PRINT),
        stroke.width / FREEHAND,
        pressures=[HALF_PRESSURE] * len(points) if pressures is None else pressures.round(3).tolist(),
        simulatePressure=False,
        opacity=round(100 * HIGHLIGHTER_OPACITY) if stroke.style.highlighter else 100,
    )


def _part(name: str, part: Part) -> Json:
    if isinstance(part, Caption):
        return _text(name, part)
    if isinstance(part, Stroke) and (part.style.dashed or part.style.fill):  # which freehand cannot be
        pen = Line(part.points, part.width, part.style.colour, part.style.dashed)
        colour = ink_colour(part.style, PRINT)
        return _linear(name, "line", part.points, colour, part.width, **_looks(pen, part.style.fill))
    if isinstance(part, Stroke):
        return _freehand(name, part)
    if isinstance(part, Embedded):
        return _element(name, "image", part.box, "transparent", fileId=part.name, status="saved", scale=[1, 1])
    colour = visible(part.colour, PRINT) if part.width else "transparent"
    return _linear(name, "line", curves.flattened(part.curve), colour, part.width, **_looks(part, part.fill))


def _body(shape: Shape) -> list[Json]:
    """A figure that Excalidraw lacks is drawn as lines, with an unseen shape that holds its label and arrows."""
    form, lines = shape.form, [line._replace(fill=None) for line in shape.outline]
    kind = shape.look.excalidraw if shape.look else None
    if kind and lines:
        pen, lines = lines[0], lines[1:]
        rounding = {"type": 3, "value": form.rounding * min(form.box.width, form.box.height)} if form.rounding else None
        looks = _looks(pen, shape.fill) | {"roundness": rounding}
        body = _element(shape.name, kind, form.box, visible(pen.colour, PRINT), pen.width, **looks)
    else:
        body = _element(shape.name, "rectangle", form.box, "transparent")
        lines = [Line(form.curve, 0, lines[0].colour, fill=shape.fill), *lines] if shape.fill else lines
    drawn = [_part(f"{shape.name}-line{at}", line) for at, line in enumerate(lines)]
    if shape.look and drawn:  # so that it can be read back as one figure
        body["customData"] = {"figure": form.figure}
        drawn = [line | {"customData": {"outlineOf": shape.name}} for line in drawn]
    return [body | {"angle": cmath.phase(form.turn)}, *drawn]


def _texts(shape: Shape, body: Json) -> Iterator[Json]:
    """Excalidraw keeps bound text in the middle or at an edge, so a title that is elsewhere is only grouped."""
    name, box = f"{shape.name}-text", shape.form.box
    if shape.label:
        yield _text(name, shape.label, body)
    elif title := shape.title:
        is_at_top = body["type"] == "rectangle" and 0 <= title.box.top - box.top < 2 * title.first.size
        middle = box.centre.real
        align = "right" if title.box.left > middle else "left" if title.box.right < middle else "center"
        yield _text(name, title, body, verticalAlign="top", textAlign=align) if is_at_top else _text(name, title)


def _focus(shape: Shape, kind: str, before: complex, tip: complex) -> float:
    """How far off the shape's middle an arrow aims, as a share of the furthest that it could, to one side or other."""
    box, way = shape.form.box, heading(tip - before)
    corners = (box.places(DIAMOND if kind == "diamond" else RECTANGLE) - box.centre) * shape.form.turn
    return round(float(-((tip - box.centre) / way).imag / (np.abs((corners / way).imag).max() or 1)), 4)


def _elbows(points: Points) -> Json:
    """Excalidraw routes an elbowed arrow afresh round its own two ends. The legs that go round others are fixed."""
    legs, corners = np.diff(points), as_xy(points - points[0]).round(2).tolist()
    is_detour = len(legs) > 3 or (len(legs) == 3 and (legs[0] * legs[2].conjugate()).real < 0)
    fixed = [{"index": at + 1, "start": corners[at], "end": corners[at + 1]} for at in range(1, len(legs) - 1)]
    return {"elbowed": True, "fixedSegments": fixed if is_detour else None}


class _Scene:
    def __init__(self, objects: Objects) -> None:
        self._bodies: dict[Shape, Json] = {}
        self._members: dict[Shape, list[Json]] = {}  # its own elements, which move with it
        self._joins: dict[Shape | None, list[Json]] = {}  # by their container
        for shape in objects.shapes:
            self._add_shape(shape)
        for join in objects.joins:
            self._joins.setdefault(join.parent, []).extend(self._join(join))
        self.elements = [_part(f"p{at}", photo) for at, photo in enumerate(objects.behind)]
        self.elements += [element for shape in objects.shapes for element in self._grouped(shape)]
        self.elements += [*self._joins.get(None, ()), *(_part(f"m{at}", part) for at, part in enumerate(objects.loose))]

    def _add_shape(self, shape: Shape) -> None:
        body, *lines = _body(shape)
        parts = (_part(f"{shape.name}-{at}", part) for at, part in enumerate(shape.parts))
        labelled = [] if shape.is_group else [body, *_texts(shape, body)]
        is_native = bool(shape.look and shape.look.excalidraw)  # then it has the fill, and goes behind its other lines
        self._bodies[shape] = body
        self._members[shape] = [*labelled, *lines, *parts] if is_native else [*lines, *labelled, *parts]
        for child in shape.children:
            self._add_shape(child)

    def _grouped(self, shape: Shape) -> list[Json]:
        """The shape and all that moves with it. A group's members must be next to each other in the scene."""
        inner = (element for child in shape.children for element in self._grouped(child))
        elements = [*self._members[shape], *inner, *self._joins.get(shape, ())]
        if sum(not element.get("containerId") for element in elements) > 1:
            for element in elements:
                element["groupIds"].append(shape.name if shape.is_group else OWN_GROUP + shape.name)
        return elements

    def _binding(self, join: Join, end: int) -> Json | None:
        if not (shape := join.ends[end]):
            return None
        body, place = self._bodies[shape], join.fixed_point(end)
        if (entry := {"id": join.name, "type": "arrow"}) not in body["boundElements"]:
            body["boundElements"].append(entry)
        tip, before = join.connector.course.points[:: -1 if end else 1][:2].tolist()
        return {
            "elementId": shape.name,
            "focus": _focus(shape, body["type"], before, tip),
            "gap": 1,
            "fixedPoint": [round(place.real, 4), round(place.imag, 4)],
            "mode": "orbit",
        }

    def _join(self, join: Join) -> list[Json]:
        course, heads = join.connector.course, join.connector.heads
        arrow = _linear(join.name, "arrow", course.points, visible(join.pen.colour, PRINT), join.pen.width)
        arrow |= _looks(join.pen, None) | {"roundness": {"type": 2} if course.style == CURVED else None}
        arrow |= _elbows(course.points) if course.style == ELBOWED else {"elbowed": False}
        for end, side in enumerate(("start", "end")):
            arrow |= {
                f"{side}Arrowhead": (HEADS | _CROWS_FEET).get(heads[end] or ""),
                f"{side}Binding": self._binding(join, end),
            }
        # An arrow has one label, in its middle. Those at its ends go with the shapes there.
        elements = [arrow]
        for at, label in enumerate(join.labels):
            gaps = np.abs(course.points[[0, -1]] - label.box.centre)
            shape = join.ends[int(gaps.argmin())]
            is_at_end = join.labels_keep_to_ends and gaps.min() < _NEAR_END * gaps.sum()
            if is_at_end and shape:
                self._members[shape].append(_text(f"{join.name}-text{at}", label))
            else:
                elements.append(_text(f"{join.name}-text{at}", label, None if arrow["boundElements"] else arrow))
        return elements


def _file(picture: Embedded) -> Json:
    address = f"data:{picture.kind};base64,{picture.packed}"
    return {"id": picture.name, "mimeType": picture.kind, "dataURL": address, "created": 0}


def write(picture: Picture) -> bytes:
    """The picture as a whole .excalidraw file."""
    objects = Objects(picture)
    scene = {
        "type": "excalidraw",
        "version": 2,
        "source": "sketchapp",
        "elements": _Scene(objects).elements,
        "appState": {"viewBackgroundColor": PRINT.paper},
        "files": {each.name: _file(each) for each in objects.behind},
    }
    return json.dumps(scene, separators=(",", ":")).encode()
