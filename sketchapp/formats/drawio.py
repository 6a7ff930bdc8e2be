"""draw.io diagrams, with native shapes, containers, and connectors that stay attached."""

import base64
import cmath
import math
import zlib
from collections.abc import Iterator, Sequence
from urllib.parse import quote

import numpy as np
import shapely

from sketchapp.formats.editable import Caption, Embedded, Join, Objects, Part, Shape
from sketchapp.formats.markup import DECLARATION, quoted, short
from sketchapp.formats.picture import Picture
from sketchapp.ink.geometry import Box, Points, as_line, nearest_axis, points_at, simplify
from sketchapp.ink.stroke import Stroke
from sketchapp.render import curves
from sketchapp.render.connectors import CURVED, ELBOWED, Course
from sketchapp.render.fonts import LINE_HEIGHT
from sketchapp.render.palette import HIGHLIGHTER_OPACITY, PRINT, ink_colour, visible
from sketchapp.render.scene import SOLID, Line

_HEADS = {
    None: "none",
    "open": "open",
    "triangle": "block",
    "diamond": "diamond",
    "dot": "oval",
    "left barb": "openAsync",
    "right barb": "openAsync",
    "one": "ERone",
    "only one": "ERmandOne",
    "zero or one": "ERzeroToOne",
    "many": "ERmany",
    "one or many": "ERoneToMany",
    "zero or many": "ERzeroToMany",
}
_COMPASS = {1 + 0j: "east", -1 + 0j: "west", 1j: "south", -1j: "north"}
_LAYER = "1"  # the cell that holds all others
_INK_TOLERANCE = 0.15  # pixels
_NEARLY_MIDWAY = 0.15  # of an elbowed connector's span
_RAW_DEFLATE = -15  # zlib's setting for a stream with no header


def _pen(line: Line) -> str:
    stroke = visible(line.colour, PRINT) if line.width else "none"
    return f"strokeColor={stroke};strokeWidth={short(line.width)};" + ("dashed=1;" if line.dashed else "")


def _fill(fill: str | None, colour: str | None) -> str:
    if fill is None or fill == SOLID:
        return f"fillColor={visible(colour, PRINT) if fill else 'none'};"
    return f"fillColor={fill[:7]};fillOpacity={round(int(fill[7:] or 'ff', 16) / 2.55)};"


def _font(caption: Caption | None) -> str:
    """Tahoma tells I from l, which draw.io's usual font does not."""
    if not caption:
        return ""
    text = caption.first
    return f"fontFamily=Tahoma;fontSize={short(text.size)};fontColor={visible(text.colour, PRINT)};" + (
        "fontStyle=1;" if text.bold else ""
    )


def _turned(turn: complex) -> str:
    return f"rotation={short(math.degrees(cmath.phase(turn)))};" if turn != 1 else ""


def _point(place: complex, role: str = "") -> str:
    return f'<mxPoint x="{short(place.real)}" y="{short(place.imag)}"' + (f' as="{role}"' if role else "") + "/>"


def _origin(parent: Shape | None) -> complex:
    """A cell's place is given from its parent's corner."""
    return parent.form.box.corner if parent else 0j


def _cell(name: str, parent: str, style: str, caption: Caption | None, attributes: str, geometry: str) -> str:
    """Without html=1 in the style, a label is shown as it is."""
    value, style = quoted(caption.text if caption else ""), quoted(style + _font(caption))
    return f'<mxCell id="{name}" value={value} style={style} {attributes} parent="{parent}">{geometry}</mxCell>\n'


def _geometry(box: Box) -> str:
    size = f'width="{short(box.width)}" height="{short(box.height)}"'
    return f'<mxGeometry x="{short(box.left)}" y="{short(box.top)}" {size} as="geometry"/>'


def _vertex(name: str, parent: Shape | None, style: str, box: Box, caption: Caption | None = None) -> str:
    geometry = _geometry(box.moved(-_origin(parent)))
    return _cell(name, parent.name if parent else _LAYER, style, caption, 'vertex="1"', geometry)


def _stencil(paths: Sequence[Points], box: Box, filled: bool = False) -> str:
    """A style that draws these lines as a shape of its own. With `filled`, the first is filled."""
    steps = ""
    for number, path in enumerate(paths):
        moves = "".join(
            f'<{"line" if at else "move"} x="{short(point.real)}" y="{short(point.imag)}"/>'
            for at, point in enumerate((path - box.corner).tolist())
        )
        steps += f"<path>{moves}</path><{'fillstroke' if filled and not number else 'stroke'}/>"
    shape = (
        f'<shape w="{short(box.width)}" h="{short(box.height)}" strokewidth="inherit">'
        f'<foreground><linejoin join="round"/><linecap cap="round"/>{steps}</foreground></shape>'
    )
    return f"shape=stencil({base64.b64encode(zlib.compress(quote(shape).encode(), wbits=_RAW_DEFLATE)).decode()});"


def _part(name: str, parent: Shape | None, part: Part) -> str:
    held = "connectable=0;" if parent else ""
    if isinstance(part, Caption):
        first = part.first
        box = part.box if first.turn == 1 else Box.at(part.box.centre, first.length, LINE_HEIGHT * first.size)
        align = "center" if len(part.lines) > 1 and part.is_centred else "left"
        style = f"text;align={align};verticalAlign=middle;spacing=0;{held}{_turned(first.turn)}"
        return _vertex(name, parent, style, box, part)
    if isinstance(part, Embedded):
        return _vertex(name, parent, f"shape=image;imageAspect=0;{held}image=data:{part.kind},{part.packed};", part.box)
    box = part.box.grown(0.5)
    if isinstance(part, Stroke):
        style = _stencil([simplify(part.points, _INK_TOLERANCE * part.pixel)], box, bool(part.style.fill))
        style += _fill(part.style.fill, None) + ("dashed=1;" if part.style.dashed else "")
        style += f"strokeColor={ink_colour(part.style, PRINT)};strokeWidth={short(part.width)};"
        style += f"opacity={round(100 * HIGHLIGHTER_OPACITY)};" if part.style.highlighter else ""
    else:
        style = _stencil([curves.flattened(part.curve)], box, bool(part.fill)) + _pen(part)
        style += _fill(part.fill, part.colour)
    return _vertex(name, parent, style + held, box)


def _title_style(title: Caption, box: Box) -> str:
    """It keeps its distance from the side that it is nearest to, whatever size the shape is given."""
    place = title.box
    if place.top >= box.bottom:
        down = f"verticalLabelPosition=bottom;verticalAlign=top;spacingTop={short(place.top - box.bottom)};"
    else:
        down = f"verticalAlign=top;spacingTop={short(place.top - box.top)};"
    if len(title.lines) > 1 and not title.is_centred or place.right < box.centre.real:
        across = f"align=left;spacingLeft={short(place.left - box.left)};"
    else:
        across = f"align=center;spacingLeft={short(2 * (place.centre - box.centre).real)};"
    return f"spacing=-2;{down}{across}"


def _table_cells(table: Shape) -> Iterator[str]:
    """Each text becomes the value of the cell that it is in."""
    size = Box(0, 0, table.form.box.width, table.form.box.height)
    for number, row in enumerate(zip(*table.form.cells, strict=True)):
        boxes = [Box.around(size.places(cell.places([0, 1 + 1j]))) for cell in row]
        name, unseen = f"{table.name}-r{number}", "connectable=0;fillColor=none;top=0;left=0;bottom=0;right=0;"
        style = f"shape=tableRow;horizontal=0;startSize=0;collapsible=0;{unseen}"
        yield _cell(name, table.name, style, None, 'vertex="1"', _geometry(Box.union(boxes)))
        for column, box in enumerate(boxes):
            texts = [part for part in table.parts if isinstance(part, Caption)]
            lines = tuple(line for text in texts if box.holds(text.box.centre - _origin(table)) for line in text.lines)
            geometry = _geometry(box.moved(-1j * box.top))
            caption = Caption(lines) if lines else None
            style = f"shape=partialRectangle;{unseen}"
            if (
                caption
                and (place := caption.box.moved(-_origin(table))).centre.real < box.centre.real - caption.first.size
            ):
                style += f"align=left;spacingLeft={short(place.left - box.left)};"
            yield _cell(f"{name}c{column}", name, style, caption, 'vertex="1"', geometry)


def _shape(shape: Shape) -> Iterator[str]:
    form, box, parts = shape.form, shape.form.box, shape.parts
    native = shape.look.drawio(form) if shape.look else None
    if native and form.cells and (shape.children or not all(isinstance(part, Caption) for part in parts)):
        native = None  # a table of draw.io's holds rows and nothing else
    if native:
        style = native + _turned(form.turn)
    elif shape.outline:
        level = [(curves.flattened(line.curve) - box.centre) / form.turn + box.centre for line in shape.outline]
        style = _stencil(level, box, bool(shape.fill)) + _turned(form.turn)
    else:
        style = "group;" if shape.is_group else "text;align=center;verticalAlign=middle;"
    if shape.outline:
        style += _pen(shape.outline[0]) + _fill(shape.fill, shape.outline[0].colour)
    style += "container=1;collapsible=0;" if shape.children else ""
    style += _title_style(shape.title, box) if shape.title else ""
    yield _vertex(shape.name, shape.parent, style, box, shape.label or shape.title)
    if native and form.cells:
        yield from _table_cells(shape)
    else:
        yield from (_part(f"{shape.name}-{at}", shape, part) for at, part in enumerate(parts))
    for child in shape.children:
        yield from _shape(child)


def _route(course: Course, is_tied: bool) -> tuple[str, list[complex]]:
    """The style, and the fewest waypoints that give this course. Waypoints stay behind when a node is moved."""
    points = course.points
    if course.style == CURVED:  # draw.io's curves are only drawn towards their waypoints
        pulled = [2 * points[1] - points[[0, 2]].mean()] if len(points) == 3 else points[1:-1].tolist()
        return "curved=1;", pulled
    if course.style != ELBOWED:
        return "", points[1:-1].tolist()
    if len(points) == 4:  # one waypoint, which says only where the middle leg runs
        is_level = bool(nearest_axis(points[1] - points[0]).real)
        return f"edgeStyle=elbowEdgeStyle;elbow={'horizontal' if is_level else 'vertical'};", [points[1:3].mean()]
    return "edgeStyle=orthogonalEdgeStyle;", [] if is_tied and len(points) < 4 else points[1:-1].tolist()


def _is_plain_step(course: Course) -> bool:
    """Whether it goes on the way that it began, with one step aside about half way, as draw.io would route it."""
    if course.style != ELBOWED or len(course.points) != 4:
        return False
    first, last = np.diff(course.points)[[0, 2]]
    return bool(abs(first - last) < 2 * _NEARLY_MIDWAY * abs(first + last))


def _label_geometry(label: Caption, path: Points) -> tuple[str, str]:
    """Its place along the connector, from -1 to 1, and its offset from there."""
    centre = label.box.centre
    share = as_line(path).project(shapely.Point(centre.real, centre.imag), normalized=True)
    share = 0.5 if math.isnan(share) else share
    return f'x="{short(2 * share - 1, 3)}"', _point(centre - complex(points_at(path, np.array([share]))[0]), "offset")


def _join(join: Join) -> Iterator[str]:
    course, origin, ties = join.connector.course, _origin(join.parent), ""
    style, waypoints = _route(course, all(join.ends))
    if all(join.ends) and _is_plain_step(course):
        style, waypoints = "edgeStyle=orthogonalEdgeStyle;", []
    style += "rounded=0;labelBackgroundColor=none;" + _pen(join.pen)
    for end, (side, port, role) in enumerate((("start", "exit", "source"), ("end", "entry", "target"))):
        head = join.connector.heads[end]
        is_filled = head is not None and ("filled" in head or head == "dot")
        style += f"{side}Arrow={_HEADS[head and head.removeprefix('filled ')]};{side}Fill={is_filled:d};{side}Size=10;"
        if shape := join.ends[end]:
            place, points = join.fixed_point(end), course.points[:: -1 if end else 1]
            style += f"{port}X={short(place.real, 3)};{port}Y={short(place.imag, 3)};{port}Perimeter=0;"
            if course.style == ELBOWED:
                style += f"{role}PortConstraint={_COMPASS[nearest_axis(points[1] - points[0])]};"
            ties += f' {role}="{shape.name}"'
    points_xml = _point(course.points[0] - origin, "sourcePoint") + _point(course.points[-1] - origin, "targetPoint")
    if waypoints:
        points_xml += f'<Array as="points">{"".join(_point(point - origin) for point in waypoints)}</Array>'
    path = curves.flattened(course.curve)
    own = join.labels[0] if len(join.labels) == 1 else None
    along, offset = _label_geometry(own, path) if own else ("", "")
    geometry = f'<mxGeometry {along} relative="1" as="geometry">{points_xml}{offset}</mxGeometry>'
    yield _cell(join.name, join.parent.name if join.parent else _LAYER, style, own, f'edge="1"{ties}', geometry)
    for at, label in enumerate([] if own else join.labels):
        along, offset = _label_geometry(label, path)
        geometry = f'<mxGeometry {along} relative="1" as="geometry">{offset}</mxGeometry>'
        style = "edgeLabel;align=center;verticalAlign=middle;labelBackgroundColor=none;"
        yield _cell(f"{join.name}-{at}", join.name, style, label, 'vertex="1" connectable="0"', geometry)


def write(picture: Picture) -> bytes:
    """The picture as a whole .drawio file."""
    objects = Objects(picture)
    cells = [_part(f"p{at}", None, picture) for at, picture in enumerate(objects.behind)]
    cells += [cell for shape in objects.shapes for cell in _shape(shape)]
    cells += [cell for join in objects.joins for cell in _join(join)]
    cells += [_part(f"m{at}", None, part) for at, part in enumerate(objects.loose)]
    root = f'<root>\n<mxCell id="0"/><mxCell id="{_LAYER}" parent="0"/>\n{"".join(cells)}</root>'
    diagram = f'<diagram id="sketch" name="Sketch"><mxGraphModel>{root}</mxGraphModel></diagram>'
    return f"{DECLARATION}<mxfile>{diagram}</mxfile>\n".encode()
