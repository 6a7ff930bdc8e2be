"""How nodes and edges look, in the terms of Graphviz and of Mermaid. Whatever is as usual is left unsaid."""

from statistics import median
from typing import NamedTuple

from sketchapp.beautify.diagram import Diagram
from sketchapp.ink.stroke import Style
from sketchapp.recognition.reading import Item
from sketchapp.render.connectors import BENT, CURVED, DETOUR, ELBOWED, STRAIGHT
from sketchapp.render.palette import PRINT, visible
from sketchapp.render.scene import SOLID, Line, Text

_DOT_HEADS = {
    "triangle": "onormal",
    "diamond": "odiamond",
    "filled diamond": "diamond",
    "dot": "dot",
    "left barb": "lvee",
    "right barb": "rvee",
}
DOT_SPLINES = {ELBOWED: "ortho", STRAIGHT: "polyline", BENT: "polyline", DETOUR: "polyline"}  # it curves by itself
_MERMAID_CURVES = {ELBOWED: "step", STRAIGHT: "linear", BENT: "linear", DETOUR: "linear", CURVED: "basis"}
_DOT_TYPE, _MERMAID_TYPE = 14.0, 16.0  # their usual type sizes
_NOTICEABLE = 0.12  # the least share by which a width or a size must differ from the usual to be mentioned


class Appearance(NamedTuple):
    """How the user has styled a node or a connector. None leaves it as usual."""

    colour: str | None = None
    fill: str | None = None
    width: float | None = None  # times the usual
    dashed: bool = False
    text_colour: str | None = None
    text_size: float | None = None  # times the usual
    bold: bool = False
    route: str | None = None  # once the user has touched the connector


def _if_unusual(ratio: float) -> float | None:
    return round(ratio, 2) if abs(ratio - 1) > _NOTICEABLE else None


def _type_of(diagram: Diagram, item: Item) -> list[tuple[Item, Text]]:
    texts = [item] if item.is_text else diagram.reading.texts_of(item)
    return [(text, mark) for text in texts for mark in diagram.marks(text) or () if isinstance(mark, Text)]


def appearances(diagram: Diagram, items: list[Item]) -> dict[int, Appearance]:
    """By key. The size of handwriting is no choice of style, so only sizes that were set count."""
    types = {item.key: _type_of(diagram, item) for item in items}
    usual_size = median([pieces[0][1].size for pieces in types.values() if pieces] or [1])
    found = {}
    for item in items:
        look = Appearance()
        if not item.is_text:
            pen, lines = diagram.strokes[item.key].style, [m for m in diagram.marks(item) or () if isinstance(m, Line)]
            connector = diagram.connector(item)
            look = Appearance(
                pen.colour and visible(pen.colour, PRINT),
                next((line.fill for line in lines if line.fill not in (None, SOLID)), None),
                _if_unusual(pen.width / Style.width),
                any(line.dashed for line in lines),
                route=connector.course.style if connector and item.accepted else None,
            )
        for text, mark in types[item.key][:1]:
            is_sized = diagram.is_typed(text) or bool((element := diagram.element(text)) and element.size)
            size = _if_unusual(mark.size / usual_size) if is_sized else None
            look = look._replace(
                text_colour=mark.colour and visible(mark.colour, PRINT), text_size=size, bold=mark.bold
            )
        found[item.key] = look
    return found


def dot_attributes(look: Appearance, figure: str = "") -> list[str]:
    """`figure` has the attributes of a node's figure, whose own style is merged with the rest."""
    own = figure.split(", ") if figure else []
    styles = [each.removeprefix("style=") for each in own if each.startswith("style=")]
    styles += [name for name, is_so in (("dashed", look.dashed), ("filled", look.fill)) if is_so]
    values = {
        "style": styles[0] if len(styles) == 1 else styles and f'"{",".join(styles)}"',
        "color": look.colour and f'"{look.colour}"',
        "fillcolor": look.fill and f'"{look.fill}"',
        "penwidth": look.width,
        "fontcolor": look.text_colour and f'"{look.text_colour}"',
        "fontsize": look.text_size and round(_DOT_TYPE * look.text_size, 1),
        "fontname": look.bold and '"Times-Bold"',
    }
    return [each for each in own if not each.startswith("style=")] + [f"{k}={v}" for k, v in values.items() if v]


def dot_heads(at_tail: str | None, at_head: str | None) -> list[str]:
    """For the ends that have something other than a plain arrowhead."""
    ends = (("arrowtail", at_tail), ("arrowhead", at_head))
    return [f"{name}={_DOT_HEADS[head]}" for name, head in ends if head in _DOT_HEADS]


def _css(look: Appearance) -> str:
    values = {
        "fill": look.fill,
        "stroke": look.colour,
        "stroke-width": look.width and f"{look.width}px",
        "stroke-dasharray": look.dashed and "5 5",
        "color": look.text_colour,
        "font-size": look.text_size and f"{round(_MERMAID_TYPE * look.text_size)}px",
        "font-weight": look.bold and "bold",
    }
    return ",".join(f"{name}:{value}" for name, value in values.items() if value)


def mermaid_node_style(name: str, look: Appearance) -> list[str]:
    """The line that styles this node, or no line if it looks as usual."""
    return [f"  style {name} {css}"] if (css := _css(look)) else []


def mermaid_link_style(number: int, look: Appearance) -> list[str]:
    """Dashes are left out, since the link's own sign says so."""
    parts = [look.route and f"interpolate {_MERMAID_CURVES[look.route]}", _css(look._replace(dashed=False))]
    return [f"  linkStyle {number} {' '.join(filter(None, parts))}"] if any(parts) else []
