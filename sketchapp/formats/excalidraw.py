"""Excalidraw scenes: freehand and shapes come in as ink; clean shapes, labels and bound arrows go out."""

import cmath
import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from sketchapp import notation
from sketchapp.beautify.connectors import CURVED
from sketchapp.beautify.forms import DIAMOND, RECTANGLE
from sketchapp.document.records import Note
from sketchapp.document.sketch import Sketch
from sketchapp.errors import SketchError
from sketchapp.files import error_context
from sketchapp.formats.editable import Caption, Join, Shape, objects_of
from sketchapp.formats.page import Page
from sketchapp.formats.picture import Picture
from sketchapp.ink.geometry import Box, Points, as_xy, heading, resample
from sketchapp.ink.stroke import Stroke, Style
from sketchapp.render import curves
from sketchapp.render.fonts import text_width
from sketchapp.render.palette import HIGHLIGHTER_OPACITY, PRINT, ink_colour, parse_colour, visible
from sketchapp.render.scene import SOLID, Line, Mark, Photo, Text

Json = dict[str, Any]
_FREEHAND = 2.2  # how much wider than its strokeWidth Excalidraw draws freehand
_NATIVE = {"rectangle": "rectangle", "rounded-rectangle": "rectangle", "ellipse": "ellipse", "diamond": "diamond"}
_HEADS = {
    "open": "arrow",
    "left barb": "arrow",
    "right barb": "arrow",
    "dot": "dot",
    "triangle": "triangle_outline",
    "filled triangle": "triangle",
    "diamond": "diamond_outline",
    "filled diamond": "diamond",
}
_NUNITO, _LINE_HEIGHT = 6, 1.25  # of Excalidraw's fonts, the plain one that tells I from l


def _paths(element: Json) -> list[Points]:
    kind, corner = element["type"], complex(element["x"], element["y"])
    if kind in _NATIVE:
        box = Box(0, 0, element["width"], element["height"]).moved(corner)
        outline = (
            curves.ellipse(box)
            if kind == "ellipse"
            else curves.polygon(box.places(DIAMOND if kind == "diamond" else RECTANGLE))
        )
        return [curves.flattened(outline)]
    points = corner + np.array([complex(*point[:2]) for point in element["points"]])
    if kind == "freedraw" or len(points) < 2:
        return [points] * bool(len(points))
    paths = [
        curves.flattened(curves.through(points))
        if element.get("roundness") and len(points) > 2 and not element.get("elbowed")
        else points
    ]
    for name, way in (("startArrowhead", paths[0][::-1]), ("endArrowhead", paths[0])):
        if element.get(name, kind == "arrow" and name == "endArrowhead"):
            paths.append(way[-1] + 18 * heading(way[-2] - way[-1]) * np.array([0.9 + 0.4j, 0, 0.9 - 0.4j]))
    return paths


def parse(text: str) -> Iterator[Page]:
    scene = json.loads(text)
    if not isinstance(scene, dict) or not isinstance(scene.get("elements"), list):
        raise SketchError('it is not an Excalidraw scene: it has no list of "elements"')
    strokes: list[Stroke] = []
    notes, left_out = [], Counter[str]()
    for count, element in enumerate(scene["elements"], 1):
        kind = element["type"]
        if element.get("isDeleted") or (kind == "text" and element["text"] is None):
            continue
        with error_context(f"element {count}"):
            colour = parse_colour(element.get("strokeColor"))
            if kind == "text":
                notes.append(
                    Note(
                        str(element["text"]),
                        complex(element["x"], element["y"]),
                        float(element.get("fontSize", 20)),
                        colour,
                    )
                )
            elif kind in ("freedraw", "line", "arrow", *_NATIVE):
                freehand, paths = kind == "freedraw", _paths(element)
                style = Style(
                    colour,
                    element.get("strokeWidth", 1) * (_FREEHAND if freehand else 1),
                    freehand and element.get("opacity", 100) <= 50,
                )
                if paths and (angle := element.get("angle")):
                    centre = Box.around(paths[0]).centre
                    with np.errstate(invalid="ignore"):  # an infinite point is refused by name below
                        paths = [centre + (path - centre) * cmath.rect(1, angle) for path in paths]
                for path in paths:
                    real = (
                        freehand
                        and not element.get("simulatePressure")
                        and len(element.get("pressures", ())) == len(path)
                    )
                    strokes.append(
                        Stroke.from_xy(
                            path.real, path.imag, None, element["pressures"] if real else None, len(strokes), style
                        )
                    )
                left_out.update(
                    ["fill"] * (not freehand and element.get("backgroundColor", "transparent") != "transparent")
                )
            else:
                left_out[str(kind)[:30]] += 1
    yield Page("scene", Sketch(strokes, notes), left_out=left_out)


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


def _looks(line: Line) -> Json:
    fill = visible(line.colour, PRINT) if line.fill == SOLID else line.fill or "transparent"
    return {"strokeStyle": "dashed" if line.dashed else "solid", "backgroundColor": fill}


def _text(name: str, caption: Caption, container: Json | None = None, turn: complex = 1) -> Json:
    rows = caption.text.split("\n")
    box = Box.at(
        caption.centre, max(text_width(row, caption.size) for row in rows), len(rows) * caption.size * _LINE_HEIGHT
    )
    if container:
        container["boundElements"].append({"id": name, "type": "text"})
    return _element(
        name,
        "text",
        box,
        visible(caption.colour, PRINT),
        text=caption.text,
        originalText=caption.text,
        fontSize=round(caption.size, 2),
        fontFamily=_NUNITO,
        lineHeight=_LINE_HEIGHT,
        textAlign="center" if container else "left",
        verticalAlign="middle",
        containerId=container and container["id"],
        angle=cmath.phase(turn),
        autoResize=True,
    )


def _loose(name: str, mark: Mark) -> Json:
    if isinstance(mark, Text):
        return _text(name, Caption(notation.plain(mark.text), mark.size, mark.colour, mark.box.centre), turn=mark.turn)
    if isinstance(mark, Photo):
        raise SketchError("this format is not written with pictures")
    if isinstance(mark, Line):
        return _linear(
            name, "line", curves.flattened(mark.curve), visible(mark.colour, PRINT), mark.width, **_looks(mark)
        )
    pressures = mark.at_points(mark.pressures)
    # Excalidraw smooths freehand heavily, which would round off the corners of sparse ink.
    sparse = len(mark.points) > 1 and np.abs(np.diff(mark.points)).mean() > 12 * mark.pixel and pressures is None
    return _linear(
        name,
        "freedraw",
        resample(mark.points, 3 * mark.pixel) if sparse else mark.points,
        ink_colour(mark.style, PRINT),
        mark.width / _FREEHAND,
        pressures=[] if pressures is None else pressures.round(3).tolist(),
        simulatePressure=pressures is None,
        opacity=round(100 * HIGHLIGHTER_OPACITY) if mark.style.highlighter else 100,
    )


def _shape(shape: Shape) -> list[Json]:
    """A figure that Excalidraw lacks is drawn as lines, grouped with an unseen box that holds its label and arrows."""
    form = shape.form
    if shape.plain and form.figure in _NATIVE:
        pen = shape.lines[0]
        rounding = {"type": 3, "value": form.rounding * min(form.box.width, form.box.height)} if form.rounding else None
        elements = [
            _element(
                shape.name,
                _NATIVE[form.figure],
                form.box,
                visible(pen.colour, PRINT),
                pen.width,
                angle=cmath.phase(form.turn),
                roundness=rounding,
                **_looks(pen),
            )
        ]
    else:
        elements = [
            _element(shape.name, "rectangle", form.box, "transparent"),
            *(_loose(f"{shape.name}-{at}", line) for at, line in enumerate(shape.lines)),
        ]
        for element in elements:
            element["groupIds"] = [f"{shape.name}-group"] * bool(shape.lines)
    return elements + ([_text(f"{shape.name}-text", shape.caption, elements[0])] if shape.caption else [])


def _join(join: Join, by_name: dict[str, Json]) -> list[Json]:
    course, ties = join.connector.course, dict[str, Any]()
    for end, side in enumerate(("start", "end")):
        ties |= {f"{side}Arrowhead": _HEADS.get(join.connector.heads[end] or ""), f"{side}Binding": None}
        if shape := join.ends[end]:
            place = join.fixed_point(end)
            ties[f"{side}Binding"] = {
                "elementId": shape.name,
                "focus": 0,
                "gap": 1,
                "fixedPoint": [round(place.real, 4), round(place.imag, 4)],
                "mode": "orbit",
            }
            by_name[shape.name]["boundElements"].append({"id": join.name, "type": "arrow"})
    rounding = {"type": 2} if course.style == CURVED else None
    arrow = _linear(
        join.name,
        "arrow",
        course.points,
        visible(join.pen.colour, PRINT),
        join.pen.width,
        roundness=rounding,
        **_looks(join.pen),
        **ties,
    )
    return [arrow, _text(f"{join.name}-text", join.caption, arrow)] if join.caption else [arrow]


def write(picture: Picture) -> bytes:
    shapes, joins, loose = objects_of(picture)
    by_name = {element["id"]: element for shape in shapes for element in _shape(shape)}
    elements = [
        *by_name.values(),
        *(element for join in joins for element in _join(join, by_name)),
        *(_loose(f"m{at}", mark) for at, mark in enumerate(loose)),
    ]
    scene = {
        "type": "excalidraw",
        "version": 2,
        "source": "sketchapp",
        "elements": elements,
        "appState": {"viewBackgroundColor": PRINT.paper},
        "files": {},
    }
    return json.dumps(scene, separators=(",", ":")).encode()
