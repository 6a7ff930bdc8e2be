"""draw.io diagrams, with native shapes and connectors that stay attached."""

import base64
import cmath
import math
import zlib
from collections.abc import Sequence
from urllib.parse import quote

import numpy as np

from sketchapp import notation
from sketchapp.beautify.connectors import CURVED, ELBOWED
from sketchapp.errors import SketchError
from sketchapp.formats.editable import Caption, Join, Shape, objects_of
from sketchapp.formats.markup import DECLARATION, quoted, short
from sketchapp.formats.picture import Picture
from sketchapp.ink.geometry import Box, Points, points_at, simplify
from sketchapp.ink.stroke import Stroke
from sketchapp.render import curves
from sketchapp.render.palette import HIGHLIGHTER_OPACITY, PRINT, ink_colour, visible
from sketchapp.render.scene import SOLID, Line, Mark, Photo, Text

_NATIVE = {
    "rectangle": "rounded=0;",
    "ellipse": "ellipse;",
    "diamond": "rhombus;",
    "text": "text;align=center;verticalAlign=middle;",
}
_HEADS = {
    None: "none",
    "open": "open",
    "triangle": "block",
    "diamond": "diamond",
    "dot": "oval",
    "left barb": "openAsync",
    "right barb": "openAsync",
}


def _pen(line: Line) -> str:
    return f"strokeColor={visible(line.colour, PRINT)};strokeWidth={short(line.width)};" + "dashed=1;" * line.dashed


def _font(caption: Caption | Text | None) -> str:
    """Tahoma tells I from l, which draw.io's usual font does not."""
    if not caption:
        return ""
    return f"fontFamily=Tahoma;fontSize={short(caption.size)};fontColor={visible(caption.colour, PRINT)};"


def _turned(turn: complex) -> str:
    return f"rotation={short(math.degrees(cmath.phase(turn)))};" * bool(turn != 1)


def _vertex(name: str, style: str, box: Box, text: str = "") -> str:
    """Without html=1 in the style, a label is shown as it is."""
    geometry = (
        f'<mxGeometry x="{short(box.left)}" y="{short(box.top)}" width="{short(box.width)}" '
        f'height="{short(box.height)}" as="geometry"/>'
    )
    return f'<mxCell id="{name}" value={quoted(text)} style={quoted(style)} vertex="1" parent="1">{geometry}</mxCell>\n'


def _stencil(paths: Sequence[Points], box: Box, filled: bool = False) -> str:
    """A style that draws these lines as a shape of its own."""
    moves = "".join(
        f'<{"line" if at else "move"} x="{short(point.real)}" y="{short(point.imag)}"/>'
        for path in paths
        for at, point in enumerate((path - box.corner).tolist())
    )
    shape = (
        f'<shape w="{short(box.width)}" h="{short(box.height)}" strokewidth="inherit"><foreground><linejoin '
        'join="round"/><linecap cap="round"/>'
    )
    shape += f"<path>{moves}</path><{'fillstroke' if filled else 'stroke'}/></foreground></shape>"
    return f"shape=stencil({base64.b64encode(zlib.compress(quote(shape).encode(), wbits=-15)).decode()});"


def _shape(shape: Shape) -> str:
    form, box = shape.form, shape.form.box
    corners = form.pattern[::3] if form.pattern is not None else np.zeros(1)
    style, turn = None, form.turn
    if shape.plain and form.figure == "rounded-rectangle":
        style = f"rounded=1;arcSize={round(100 * form.rounding)};"
    elif shape.plain and form.figure == "parallelogram":
        lean = max(corners[0].real, 1 - corners[1].real)
        style = (
            f"shape=parallelogram;perimeter=parallelogramPerimeter;fixedSize=1;size={short(lean * box.width)};"
            + "flipH=1;" * bool(corners[0] == 0)
        )
    elif shape.plain and form.figure == "triangle":
        noses = {0.5: "north", 0.5 + 1j: "south", 1 + 0.5j: "east", 0.5j: "west"}
        style = next(
            (
                f"triangle;direction={noses[corner]};anchorPointDirection=0;"
                for corner in corners.tolist()
                if corner in noses
            ),
            None,
        )
    elif shape.plain:
        style = _NATIVE.get(form.figure)
    if style is None:
        style, turn = _stencil([curves.flattened(line.curve) for line in shape.lines], box), 1
    style += "fillColor=none;" + _turned(turn) + "".join(map(_pen, shape.lines[:1])) + _font(shape.caption)
    return _vertex(shape.name, style, box, shape.caption.text if shape.caption else "")


def _join(join: Join) -> str:
    course, caption = join.connector.course, join.caption
    style = (
        "rounded=0;"
        + "edgeStyle=orthogonalEdgeStyle;" * (course.style == ELBOWED)
        + "curved=1;" * (course.style == CURVED)
        + _pen(join.pen)
        + _font(caption)
    )
    ties = ""
    for end, (side, port, role) in enumerate((("start", "exit", "source"), ("end", "entry", "target"))):
        head = join.connector.heads[end]
        style += (
            f"{side}Arrow={_HEADS[head and head.removeprefix('filled ')]};{side}"
            f"Fill={int('filled' in (head or '') or head == 'dot')};{side}Size=10;"
        )
        if shape := join.ends[end]:
            place = join.fixed_point(end)
            style += f"{port}X={short(place.real, 3)};{port}Y={short(place.imag, 3)};{port}Perimeter=0;"
            ties += f' {role}="{shape.name}"'

    def point(place: complex, role: str = "") -> str:
        return f'<mxPoint x="{short(place.real)}" y="{short(place.imag)}"' + f' as="{role}"' * bool(role) + "/>"

    first, *between, last = course.points.tolist()
    geometry = (
        point(first, "sourcePoint")
        + point(last, "targetPoint")
        + f'<Array as="points">{"".join(map(point, between))}</Array>' * bool(between)
    )
    if caption:
        geometry += point(caption.centre - complex(points_at(course.points, np.array([0.5]))[0]), "offset")
    cell = (
        f'<mxCell id="{join.name}" value={quoted(caption.text if caption else "")} style={quoted(style)} edge="1" '
        f'parent="1"{ties}>'
    )
    return f'{cell}<mxGeometry relative="1" as="geometry">{geometry}</mxGeometry></mxCell>\n'


def _loose(name: str, mark: Mark) -> str:
    if isinstance(mark, Text):
        style = (
            "text;align=center;verticalAlign=middle;spacing=0;"
            + _font(mark)
            + _turned(mark.turn)
            + "fontStyle=1;" * mark.bold
        )
        return _vertex(name, style, Box.at(mark.box.centre, mark.length, 1.2 * mark.size), notation.plain(mark.text))
    if isinstance(mark, Photo):
        raise SketchError("this format is not written with pictures")
    box = mark.box.grown(0.5)
    if isinstance(mark, Stroke):
        looks = (
            f"strokeColor={ink_colour(mark.style, PRINT)};strokeWidth={short(mark.width)};"
            + f"opacity={round(100 * HIGHLIGHTER_OPACITY)};" * mark.style.highlighter
        )
        return _vertex(name, _stencil([simplify(mark.points, 0.15 * mark.pixel)], box) + looks, box)
    fill = (
        visible(mark.colour, PRINT)
        if mark.fill == SOLID
        else f"{mark.fill[:7]};fillOpacity=30"
        if mark.fill
        else "none"
    )
    return _vertex(
        name, _stencil([curves.flattened(mark.curve)], box, bool(mark.fill)) + _pen(mark) + f"fillColor={fill};", box
    )


def write(picture: Picture) -> bytes:
    shapes, joins, loose = objects_of(picture)
    cells = "".join(
        [*map(_shape, shapes), *map(_join, joins), *(_loose(f"m{at}", mark) for at, mark in enumerate(loose))]
    )
    model = f'<mxGraphModel><root>\n<mxCell id="0"/><mxCell id="1" parent="0"/>\n{cells}</root></mxGraphModel>'
    return f'{DECLARATION}<mxfile><diagram id="sketch" name="Sketch">{model}</diagram></mxfile>\n'.encode()
