"""SVG: a group for each item, real text, and paths in short relative steps."""

import base64
import cmath
import math
from collections.abc import Mapping

import numpy as np

from sketchapp.formats.markup import DECLARATION, escaped, quoted, short
from sketchapp.formats.paging import Leaf
from sketchapp.formats.painted import image_of_leaf
from sketchapp.formats.picture import Picture
from sketchapp.ink.geometry import Box, Points, as_xy, simplify
from sketchapp.ink.stroke import Stroke
from sketchapp.notation import has_maths, plain
from sketchapp.render import curves, fonts, nib, photos
from sketchapp.render.palette import HIGHLIGHTER_OPACITY, PRINT, Palette, channels, ink_colour, visible
from sketchapp.render.scene import DASHES, SOLID, Group, Line, Mark, Photo, Text, page_box

_INK_TOLERANCE = 0.08  # pixels


def _steps(points: Points, pixel: float) -> str:
    places = max(1, math.ceil(1 - math.log10(pixel)))
    start, *steps = np.diff(
        as_xy(simplify(points, _INK_TOLERANCE * pixel)).round(places), axis=0, prepend=[[0, 0]]
    ).tolist()
    text = f"M{short(start[0], places)} {short(start[1], places)}l" + " ".join(
        short(part, places) for step in steps for part in step
    )
    return text.replace(" -", "-")


def curve_data(curve: Points) -> str:
    """The `d` of a path along these Béziers."""

    def pair(point: complex) -> str:
        return f"{short(point.real)} {short(point.imag)}"

    moves = "".join(
        ("L" if len(segment) == 1 else "C") + " ".join(map(pair, segment)) for segment in curves.segments(curve)
    )
    is_closed = len(curve) > 4 and curve[0] == curve[-1]
    return f"M{pair(curve[0])}{moves}{'Z' if is_closed else ''}"


def _ink(stroke: Stroke, palette: Palette) -> str:
    by_width: dict[float, list[str]] = {}
    for points, width in nib.runs_of(stroke):
        by_width.setdefault(width, []).append(_steps(points, stroke.pixel))
    looks = f' stroke="{ink_colour(stroke.style, palette)}"' * (
        stroke.style.colour is not None or stroke.style.highlighter
    )
    looks += f' opacity="{HIGHLIGHTER_OPACITY}"' * stroke.style.highlighter
    if stroke.style.dashed or stroke.style.fill:
        style, curve = stroke.style, curves.polyline(np.repeat(stroke.points, 2 if len(stroke.points) < 2 else 1))
        line = _line(Line(curve, stroke.width, None, style.dashed, style.fill), palette)
        return f"<g{looks}>{line}</g>"
    paths = [f' d="{"".join(runs)}" stroke-width="{short(width)}"' for width, runs in by_width.items()]
    return (
        f"<path{paths[0]}{looks}/>"
        if len(paths) == 1
        else f"<g{looks}>{''.join(f'<path{path}/>' for path in paths)}</g>"
    )


def _line(line: Line, palette: Palette) -> str:
    colour = visible(line.colour, palette)
    looks = f' stroke="{colour}"' * (line.colour is not None)
    if line.fill:
        looks += (
            f' fill="{colour}"'
            if line.fill == SOLID
            else f' fill="{line.fill[:7]}" fill-opacity="{short(channels(line.fill)[3] / 255)}"'
        )
    looks += f' stroke-dasharray="{" ".join(short(length * line.width) for length in DASHES)}"' * bool(line.dashed)
    return f'<path d="{curve_data(line.curve)}" stroke-width="{short(line.width)}"{looks}/>'


def _text(text: Text, palette: Palette) -> str:
    if has_maths(text.text):
        parts = "".join(element(part, palette) for part in text.typeset())
        return f'<g role="math" aria-label={quoted(text.text)}>{parts}</g>'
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
        f'<text x="{x}" y="{y}" font-size="{short(text.size)}" fill="{visible(text.colour, palette)}" '
        f'stroke="none"{looks}{fitted}>{escaped(plain(text.text))}</text>'
    )


def _image(data: bytes, box: Box) -> str:
    source = f"data:image/{'jpeg' if photos.is_jpeg(data) else 'png'};base64,{base64.b64encode(data).decode()}"
    place = f'x="{short(box.left)}" y="{short(box.top)}" width="{short(box.width)}" height="{short(box.height)}"'
    return f'<image {place} preserveAspectRatio="none" href="{source}"/>'


def element(mark: Mark, palette: Palette = PRINT, blobs: Mapping[str, bytes] = {}) -> str:
    """One mark as SVG. A picture whose file is not among `blobs` gives nothing."""
    if isinstance(mark, Photo):
        return _image(blobs[mark.blob], mark.box) if photos.is_usable(blobs.get(mark.blob)) else ""
    if isinstance(mark, Stroke):
        return _ink(mark, palette)
    return _text(mark, palette) if isinstance(mark, Text) else _line(mark, palette)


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


def write_scene(scene: list[Group], margin: float, scale: float = 1, blobs: Mapping[str, bytes] = {}) -> bytes:
    """Marks that belong to no sketch as a whole SVG file, cropped to them and a margin."""
    return _document(scene, page_box(scene, margin), scale, blobs)


def write(picture: Picture) -> bytes:
    """A page of a PDF goes as a picture of itself."""
    picture.check_fits_one_page()
    blobs, pages = dict(picture.sketch.blobs), []
    for at, sheet in enumerate(picture.backgrounds):
        name = sheet.blob or ""
        if picture.original(sheet):
            blobs[name := f"page {at}"] = bytes(image_of_leaf(picture, Leaf(sheet.box, [], sheet), 2).encodeToData())
        pages.append(Group("page", (Photo(name, sheet.box),)))
    return _document(
        [*pages, *picture.scene], picture.box, 1, blobs, picture.palette(PRINT), picture.output.transparent
    )


def _document(
    scene: list[Group],
    box: Box,
    scale: float,
    blobs: Mapping[str, bytes],
    palette: Palette = PRINT,
    transparent: bool = False,
) -> bytes:
    x, y, width, height = map(short, (box.left, box.top, box.width, box.height))
    size = f'width="{short(box.width * scale)}" height="{short(box.height * scale)}"'
    groups = "".join(
        f"<g class={quoted(group.name)}>{''.join(element(mark, palette, blobs) for mark in group.marks)}</g>\n"
        for group in scene
    )
    ground = f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{palette.paper}" stroke="none"/>\n'
    return (
        f'{DECLARATION}<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="{x} {y} {width} {height}" '
        f'fill="none" stroke="{PRINT.ink}" stroke-linecap="round" stroke-linejoin="round" font-family="{fonts.FAMILY}" '
        'xml:space="preserve">\n'
        f"{_font_faces(scene)}{'' if transparent else ground}{groups}</svg>\n"
    ).encode()
