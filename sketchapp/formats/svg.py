"""SVG: a group for each item, real text, and paths in short relative steps."""

import base64
import cmath
import math

import numpy as np

from sketchapp.errors import SketchError
from sketchapp.formats.markup import DECLARATION, escaped, quoted, short
from sketchapp.formats.picture import Picture
from sketchapp.ink.geometry import Box, Points, as_xy, simplify
from sketchapp.ink.stroke import Stroke
from sketchapp.notation import has_maths, plain
from sketchapp.render import curves, fonts, nib
from sketchapp.render.palette import HIGHLIGHTER_OPACITY, PRINT, channels, ink_colour, visible
from sketchapp.render.scene import DASHES, SOLID, Group, Line, Mark, Photo, Text, page_box


def _steps(points: Points, pixel: float) -> str:
    places = max(1, math.ceil(1 - math.log10(pixel)))
    start, *steps = np.diff(as_xy(simplify(points, 0.08 * pixel)).round(places), axis=0, prepend=[[0, 0]]).tolist()
    text = f"M{short(start[0], places)} {short(start[1], places)}l" + " ".join(
        short(part, places) for step in steps for part in step
    )
    return text.replace(" -", "-")


def curve_data(curve: Points) -> str:
    def pair(point: complex) -> str:
        return f"{short(point.real)} {short(point.imag)}"

    moves = "".join(
        ("L" if len(segment) == 1 else "C") + " ".join(map(pair, segment)) for segment in curves.segments(curve)
    )
    return f"M{pair(curve[0])}{moves}" + "Z" * bool(len(curve) > 4 and curve[0] == curve[-1])


def _ink(stroke: Stroke) -> str:
    by_width: dict[float, list[str]] = {}
    for points, width in nib.runs_of(stroke):
        by_width.setdefault(width, []).append(_steps(points, stroke.pixel))
    looks = f' stroke="{ink_colour(stroke.style, PRINT)}"' * (
        stroke.style.colour is not None or stroke.style.highlighter
    )
    looks += f' opacity="{HIGHLIGHTER_OPACITY}"' * stroke.style.highlighter
    paths = [f' d="{"".join(runs)}" stroke-width="{short(width)}"' for width, runs in by_width.items()]
    return (
        f"<path{paths[0]}{looks}/>"
        if len(paths) == 1
        else f"<g{looks}>{''.join(f'<path{path}/>' for path in paths)}</g>"
    )


def _line(line: Line) -> str:
    colour = visible(line.colour, PRINT)
    looks = f' stroke="{colour}"' * (line.colour is not None)
    if line.fill:
        looks += (
            f' fill="{colour}"'
            if line.fill == SOLID
            else f' fill="{line.fill[:7]}" fill-opacity="{short(channels(line.fill)[3] / 255)}"'
        )
    looks += f' stroke-dasharray="{" ".join(short(length * line.width) for length in DASHES)}"' * bool(line.dashed)
    return f'<path d="{curve_data(line.curve)}" stroke-width="{short(line.width)}"{looks}/>'


def _text(text: Text) -> str:
    if has_maths(text.text):
        return f'<g role="math" aria-label={quoted(text.text)}>{"".join(map(element, text.typeset()))}</g>'
    x, y = short(text.origin.real), short(text.origin.imag)
    looks = (
        ' font-weight="600"' * text.bold
        + f' transform="rotate({short(math.degrees(cmath.phase(text.turn)))} {x} {y})"' * bool(text.turn != 1)
    )
    if fonts.is_right_to_left(text.text):
        looks += ' direction="rtl" text-anchor="end"'  # which is then its left
    # The length keeps the text within its node in a viewer that lacks the font.
    fitted = f' textLength="{short(text.length)}" lengthAdjust="spacingAndGlyphs"' * (len(text.text) > 2)
    return (
        f'<text x="{x}" y="{y}" font-size="{short(text.size)}" fill="{visible(text.colour, PRINT)}" '
        f'stroke="none"{looks}{fitted}>{escaped(plain(text.text))}</text>'
    )


def element(mark: Mark) -> str:
    if isinstance(mark, Photo):
        raise SketchError("this format is not written with pictures")
    return _ink(mark) if isinstance(mark, Stroke) else _text(mark) if isinstance(mark, Text) else _line(mark)


def _font_faces(scene: list[Group]) -> str:
    """The letters that are used travel with the picture, since other fonts may not tell I from l, or O from 0."""
    lines = (mark for group in scene for mark in group.marks if isinstance(mark, Text))
    runs = (part for line in lines for part in (line.typeset() if has_maths(line.text) else [line]))
    texts = [run for run in runs if isinstance(run, Text)]
    rules = []
    for bold in sorted({text.bold for text in texts}):
        packed = base64.b64encode(fonts.subset("".join(text.text for text in texts if text.bold == bold), bold))
        source = f"url(data:font/woff;base64,{packed.decode()})"
        rules.append(f"@font-face{{font-family:Inter;font-weight:{600 if bold else 400};src:{source}}}")
    return f"<style>{''.join(rules)}text{{font-feature-settings:'ss02','calt' 0}}</style>\n" if rules else ""


def write_scene(scene: list[Group], margin: float, scale: float = 1) -> bytes:
    return _document(scene, page_box(scene, margin), scale, PRINT.paper)


def write(picture: Picture) -> bytes:
    return _document(picture.scene, picture.box, 1, PRINT.paper)


def _document(scene: list[Group], box: Box, scale: float, paper: str | None) -> bytes:
    x, y, width, height = map(short, (box.left, box.top, box.width, box.height))
    size = f'width="{short(box.width * scale)}" height="{short(box.height * scale)}"'
    groups = "".join(f"<g class={quoted(group.name)}>{''.join(map(element, group.marks))}</g>\n" for group in scene)
    ground = f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{paper}" stroke="none"/>\n'
    return (
        f'{DECLARATION}<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="{x} {y} {width} {height}" '
        f'fill="none" stroke="{PRINT.ink}" stroke-linecap="round" stroke-linejoin="round" font-family="{fonts.FAMILY}" '
        'xml:space="preserve">\n'
        f"{_font_faces(scene)}{ground if paper else ''}{groups}</svg>\n"
    ).encode()
