"""Rnote's notebooks: gzipped JSON, in which every line, shape, text and picture is called a stroke."""

import base64
import json
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import PIL.Image
import skia

from sketchapp.document.pages import box_of_size
from sketchapp.document.records import Note, Sheet
from sketchapp.errors import SketchError
from sketchapp.files import error_context
from sketchapp.formats.page import Page, PageBuilder
from sketchapp.ink.geometry import Box, Floats, Points, heading
from sketchapp.ink.stroke import Stroke, Style
from sketchapp.render import curves, nib, photos
from sketchapp.render.pdf_pages import MAX_PAGES

Json = dict[str, Any]
_LAYERS = {"document": -3, "image": -2, "highlighter": -1}  # under the user's own, which count from 0
_RULINGS = {"lines": "ruled", "grid": "squared", "dots": "dotted"}
_PAGED = ("fixed_size", "continuous_vertical", "endless_vertical")
_PRESSURE_POWERS = {"const": 0, "linear": 1, "sqrt": 1 / 2, "cbrt": 1 / 3, "pow2": 2, "pow3": 3}
_BARB = 10 * np.exp(1j * math.pi * 13 / 16)  # of an arrow that points right, with a thin line
_DRAWING_SCALE, _LARGEST_DRAWING = 2.0, 3000  # pixels to a unit, and to a side, at which an SVG is painted
_BARB_GROWTH = 0.18  # for each unit of the line's width
_USUAL_WEIGHT, _BOLD_WEIGHT = 400, 600
_OVERHANG = 0.01  # of a page: so little begins no new one


def _point(pair: list[float]) -> complex:
    return complex(*pair)


def _colour(rgba: Json | None) -> str | None:
    """As #rrggbbaa; None if it is clear."""
    if not rgba or not rgba["a"]:
        return None
    return "#" + bytes(round(255 * min(max(rgba[name], 0), 1)) for name in "rgba").hex()


def _placed(record: Json, points: Points) -> Points:
    """Its matrix is given column by column, with or without the row of ones."""
    matrix = record.get("transform", record)["affine"]
    across, down, shift = (complex(*column[:2]) for column in np.reshape(matrix, (3, -1)).tolist())
    return points.real * across + points.imag * down + shift


def _bezier(start: complex, record: Json, end: complex) -> Points:
    """Without its start."""
    if "cp" in record:
        control = _point(record["cp"])
        return curves.flattened(np.array([start, (start + 2 * control) / 3, (end + 2 * control) / 3, end]))[1:]
    if "cp1" in record:
        return curves.flattened(np.array([start, _point(record["cp1"]), _point(record["cp2"]), end]))[1:]
    return np.array([end])


def _brush_path(path: Json | list[Json]) -> tuple[Points, Floats]:
    """With its pressures. Before 0.6 it was a bare list of segments, each with a start of its own."""
    segments = [next(iter(each.values())) for each in (path if isinstance(path, list) else path["segments"])]
    start = segments[0].get("start") or segments[0]["element"] if isinstance(path, list) else path["start"]
    points, pressures = [_point(start["pos"])], [start["pressure"]]
    for segment in segments:
        end = segment.get("end") or segment["element"]
        place = _point(end["pos"])
        run = [place] if len(segment) == 1 else _bezier(points[-1], segment, place).tolist()
        if run != points[-1:]:
            points += run
            pressures += [end["pressure"]] * len(run)
    return np.array(points), np.array(pressures, float).clip(0, 1)


def _corners(rectangle: Json) -> Points:
    across, down = rectangle["cuboid"]["half_extents"]
    return _placed(rectangle, Box.at(0j, 2 * across, 2 * down).places([0, 1, 1 + 1j, 1j, 0]))


def _shape_paths(kind: str, shape: Json, width: float) -> list[Points]:
    if kind == "rect":
        return [_corners(shape)]
    if kind == "ellipse":
        across, down = shape["radii"]
        return [_placed(shape, curves.flattened(curves.ellipse(Box.at(0j, 2 * across, 2 * down))))]
    start = _point(shape["start"])
    if kind == "arrow":
        tip = _point(shape["tip"])
        barbs = np.array([_BARB, 0, _BARB.conjugate()]) * (1 + _BARB_GROWTH * width) * heading(tip - start)
        return [np.array([start, tip]), tip + barbs]
    if kind in ("polyline", "polygon"):
        corners = [start, *map(_point, shape["path"])]
        return [np.array([*corners, start] if kind == "polygon" else corners)]
    return [np.append(start, _bezier(start, shape, _point(shape["end"])))]


def _add_ink(page: PageBuilder, record: Json, is_highlighter: bool) -> None:
    (looks,) = record["style"].values()
    colour, width = _colour(looks.get("stroke_color")), float(looks.get("stroke_width", 2))
    dashed = looks.get("line_style", "solid") != "solid"
    if "path" in record:
        points, pressures = _brush_path(record["path"])
        power = _PRESSURE_POWERS.get(looks.get("pressure_curve", "linear"), 1)
        varying = None
        if power and not is_highlighter:
            width, varying = nib.pressures_for(width * pressures**power, width)
        if colour:
            style = Style(colour[:7], width, is_highlighter, dashed)
            page.add(Stroke.from_xy(points.real, points.imag, None, varying, style=style))
        return
    ((kind, shape),) = record["shape"].items()
    fill = _colour(looks.get("fill_color")) if kind in ("rect", "ellipse", "polygon") else None
    if shown := colour or fill:
        for points in _shape_paths(kind, shape, width):
            page.add(Stroke.from_xy(points.real, points.imag, style=Style(shown[:7], width, False, dashed, fill)))


def _add_text(page: PageBuilder, record: Json) -> None:
    looks = record["text_style"]
    corner, below = _placed(record, np.array([0j, 1j])).tolist()
    scale, colour, width = abs(below - corner), _colour(looks.get("color")), looks.get("max_width")
    if (text := str(record["text"]).rstrip()) and colour:
        bold = looks.get("font_weight", _USUAL_WEIGHT) >= _BOLD_WEIGHT
        page.add(Note(text, corner, looks["font_size"] * scale, colour[:7], bold, width * scale if width else None))


def _bitmap(image: Json) -> PIL.Image.Image:
    size = int(image["pixel_width"]), int(image["pixel_height"])
    order = "BGRa" if str(image.get("memory_format")).startswith("B") else "RGBa"
    return PIL.Image.frombytes("RGBA", size, base64.b64decode(image["data"]), "raw", order)


def _drawing(svg: str, size: complex, box: Box) -> PIL.Image.Image | None:
    """Rnote keeps the pages of a PDF as SVG. None if nothing of it can be painted."""
    document = skia.SVGDOM.MakeFromStream(skia.MemoryStream(svg.encode(), True))
    longest = max(box.width, box.height, 1)
    width, height = (
        max(round(side * min(_DRAWING_SCALE, _LARGEST_DRAWING / longest)), 1) for side in (box.width, box.height)
    )
    if not document or not (size.real > 0 and size.imag > 0):
        return None
    surface = skia.Surface(width, height)
    surface.getCanvas().scale(width / size.real, height / size.imag)
    document.setContainerSize(skia.Size(size.real, size.imag))
    document.render(surface.getCanvas())
    pixels = surface.makeImageSnapshot().toarray(colorType=skia.kRGBA_8888_ColorType)
    return PIL.Image.fromarray(pixels) if pixels[..., 3].any() else None


def _add_picture(page: PageBuilder, record: Json) -> None:
    corners = _corners(record["rectangle"])
    if "image" in record:
        image: PIL.Image.Image | None = _bitmap(record["image"])
    else:
        level = Box(0, 0, abs(corners[1] - corners[0]), abs(corners[3] - corners[0]))
        image = _drawing(str(record["svg_data"]), _point(record["intrinsic_size"]), level)
    if image:
        page.add_placed_picture(photos.encoded(image).data, corners)
    else:
        page.left_out["image"] += 1


def _sheets(document: Json) -> list[Sheet]:
    """An endless document has none."""
    config = document.get("config", document)
    if config.get("layout") not in _PAGED:
        return []
    size = complex(config["format"]["width"], config["format"]["height"])
    ruling = _RULINGS.get(config.get("background", {}).get("pattern"), "plain")
    count = max(math.ceil(document["height"] / size.imag - _OVERHANG), 1)
    if count > MAX_PAGES:
        return []
    return [Sheet(box_of_size(size, 1j * size.imag * number), ruling) for number in range(count)]


def _depth(chrono: Json | None) -> tuple[int, int]:
    layer = (chrono or {}).get("layer", {})
    return _LAYERS.get(layer, 0) if isinstance(layer, str) else layer.get("user_layer", 0), (chrono or {}).get("t", 0)


def parse(text: str) -> Iterator[Page]:
    """One page, which has the notebook's sheets if its layout has any."""
    data = json.loads(text)["data"]
    if not (store := data.get("engine_snapshot") or data.get("store_snapshot")):
        raise SketchError("it is from a version of Rnote before 0.5; save it again in a later one")
    slots = zip(store["stroke_components"], store["chrono_components"], strict=False)
    strokes = sorted(
        ((_depth(chrono["value"]), slot["value"]) for slot, chrono in slots if slot["value"]), key=lambda each: each[0]
    )
    page = PageBuilder()
    for count, ((layer, _), stroke) in enumerate(strokes, 1):
        with error_context(f"stroke {count}"):
            ((kind, record),) = stroke.items()
            if kind in ("brushstroke", "shapestroke"):
                _add_ink(page, record, layer == _LAYERS["highlighter"])
            elif kind == "textstroke":
                _add_text(page, record)
            elif kind in ("bitmapimage", "vectorimage"):
                _add_picture(page, record)
            else:
                page.left_out["unknown thing"] += 1
    document = store.get("document") or data["document"]
    sheets = _sheets(document)
    if document.get("config", document).get("layout") != _PAGED[0]:  # it always keeps a blank page ahead
        bottom = max((content.box.bottom for content in page.contents), default=1)
        sheets = [sheet for sheet in sheets if sheet.box.top < bottom]
    yield page.page("notebook", sheets)
