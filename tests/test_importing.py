"""What comes in from Rnote, Xournal++ and Office besides plain ink."""

import base64
import gzip
import io
import json

import numpy as np
import pytest
from PIL import Image

import sketchapp
from sketchapp.document.pages import Pages
from sketchapp.formats.page import stacked
from sketchapp.render.palette import PRINT, channels, visible
from tests.slides import picture, slides
from tests.test_formats import OFFICE_INK, zipped

BLUE = {"r": 0, "g": 0, "b": 1, "a": 1}
PEN = {"smooth": {"stroke_width": 4, "stroke_color": BLUE, "fill_color": BLUE | {"a": 0.5}, "pressure_curve": "linear"}}
RELATIONS = '<R><R Id="k" Target="/ink.xml"/><R Id="p" Target="/p.png"/></R>'


@pytest.fixture
def opened(tmp_path):
    def open_as(name, data):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return stacked(list(sketchapp.read_pages(tmp_path / name)))

    return open_as


def rnote(*strokes, layout="infinite"):
    """Each is given with its time and its layer."""
    config = {"layout": layout, "format": {"width": 600, "height": 800}, "background": {"pattern": "grid"}}
    store = {
        "document": {"config": config, "height": 1600},
        "stroke_components": [{"value": None}, *({"value": stroke} for stroke, _, _ in strokes)],
        "chrono_components": [{"value": None}, *({"value": {"t": t, "layer": layer}} for _, t, layer in strokes)],
    }
    return gzip.compress(json.dumps({"data": {"engine_snapshot": store}}).encode())


def brush(*segments):
    return {"brushstroke": {"path": {"start": {"pos": [0, 0], "pressure": 1}, "segments": segments}, "style": PEN}}


def at(x, y, across=(1, 0), down=(0, 1)):
    return {"transform": {"affine": [*across, 0, *down, 0, x, y, 1]}}


def test_rnote_ink_keeps_its_order_curves_and_layers(opened):
    end = {"pos": [40, 0], "pressure": 0.25}
    line, curve = brush({"lineto": {"end": end}}), brush({"quadbezto": {"cp": [20, 40], "end": end}})
    user = {"user_layer": 0}
    page = opened("a.rnote", rnote((line, 9, user), (curve, 2, user), (line, 20, "highlighter")))
    marker, bent, straight = page.sketch.in_order()
    assert marker.style.highlighter and bent.box.bottom == pytest.approx(20) and not page.sketch.pages
    assert straight.style.colour == "#0000ff" and straight.pressures[0] > straight.pressures[1]


def test_rnote_shapes_text_pictures_and_pages(opened):
    rectangle = {"cuboid": {"half_extents": [30, 10]}}
    pixels = {"data": base64.b64encode(b"\xff\0\0\xff" * 6).decode(), "pixel_width": 3, "pixel_height": 2}
    drawing = '<svg xmlns="http://www.w3.org/2000/svg" width="6" height="2"><rect width="6" height="2"/></svg>'
    things = [
        {"shapestroke": {"shape": {"rect": rectangle | at(100, 100, (0, 1), (-1, 0))}, "style": PEN}},
        {"shapestroke": {"shape": {"arrow": {"start": [0, 0], "tip": [90, 0]}}, "style": PEN}},
        {"textstroke": {"text": "agenda", "text_style": {"font_size": 10, "color": BLUE}} | at(5, 6, (2, 0), (0, 2))},
        {"bitmapimage": {"image": pixels, "rectangle": rectangle | at(200, 900)}},
        {"vectorimage": {"svg_data": drawing, "intrinsic_size": [6, 2], "rectangle": rectangle | at(200, 300)}},
    ]
    page = opened(
        "a.rnote", rnote(*((thing, t, {"user_layer": 0}) for t, thing in enumerate(things)), layout="fixed_size")
    )
    sketch, (box, shaft, head) = page.sketch, page.sketch.in_order()
    assert np.allclose(box.box, (90, 70, 110, 130)) and box.style.fill == "#0000ff80"
    assert head.points[1] == shaft.points[-1] and head.box.left < 90
    assert [(note.text, note.corner, note.size) for note in sketch.notes.values()] == [("agenda", 5 + 6j, 20)]
    assert [image.box for image in sketch.images.values()] == [(170, 890, 230, 910), (170, 290, 230, 310)]
    assert [(sheet.box.top, sheet.ruling) for sheet in Pages(sketch).sheets] == [(0, "squared"), (800, "squared")]


def test_rnote_files_that_people_saved(shared):
    counts = [
        len(next(sketchapp.read_pages(path)).sketch.strokes) for path in (shared / "formats-rnote").glob("*.rnote")
    ]
    assert sorted(counts) == [279, 356, 813, 1337]


def xopp(*pages):
    return "<xournal>" + "".join(f'<page width="720" height="405">{page}</page>' for page in pages) + "</xournal>"


def test_xournal_backgrounds_are_found_beside_a_notebook_that_has_moved(opened, tmp_path):
    (tmp_path / "talk.pdf").write_bytes(slides(3))
    (tmp_path / "a.xopp.bg_1.png").write_bytes(picture())
    notebook = xopp(
        r'<background type="pdf" domain="absolute" filename="C:\old\talk.pdf" pageno="3ll"/>',
        '<background type="solid" style="graph"/>',
        '<background type="pdf" pageno="1"/>',
        '<background type="pixmap" domain="attach" filename="bg_1.png"/>',
        '<background type="pixmap" domain="clone" filename="3"/>',
    )
    page = opened("a.xopp", notebook)
    sheets = Pages(page.sketch).sheets
    assert [page.sketch.blobs.get(sheet.blob, b"")[1:4] for sheet in sheets] == [b"PDF", b"", b"PDF", b"PNG", b"PNG"]
    assert (sheets[0].number, sheets[1].ruling, sheets[2].number, page.left_out) == (2, "squared", 0, {})


def test_xournal_images_fills_dashes_and_links_come_in_and_go_out(opened, tmp_path):
    layer = (
        f'<layer><image left="0" top="0" right="60" bottom="30">{base64.b64encode(picture()).decode()}</image>'
        '<stroke color="#0000ffff" width="1" fill="128" style="dot">90 0 150 0 150 60</stroke>'
        '<link x="0" y="90" size="12" url="there">further reading</link></layer>'
    )
    first = opened("a.xopp", xopp(layer))
    sketchapp.convert(tmp_path / "a.xopp", tmp_path / "b.xopp")
    for page in (first, opened("c.xopp", (tmp_path / "b.xopp").read_bytes())):
        ((stroke,), (image,), (note,)) = page.sketch.in_order(), page.sketch.images.values(), page.sketch.notes.values()
        assert (stroke.style.fill, stroke.style.dashed, image.box) == ("#0000ff80", True, (0, 0, 80, 40))
        assert note.text == "further reading" and not page.left_out


def test_white_out_still_covers_a_picture(opened, tmp_path):
    image = f'<image left="0" top="0" right="60" bottom="30">{base64.b64encode(picture()).decode()}</image>'
    opened("a.xopp", xopp(f'<layer>{image}<stroke tool="eraser" width="12">12 15 48 15</stroke></layer>'))
    sketchapp.convert(tmp_path / "a.xopp", tmp_path / "a.png")
    column = np.array(Image.open(tmp_path / "a.png").convert("L"))[:, 128] > 200
    assert np.count_nonzero(np.diff(column)) == 4  # paper, picture, white-out, picture, paper


@pytest.mark.parametrize("colour", ["#ffff00", "#00ff00", "#00ffff", "#ffe16b", "#ffffff"])
def test_ink_from_a_black_page_can_be_read_on_white(colour):
    luminance = (np.array(channels(visible(colour, PRINT))[:3]) / 255) ** 2.2 @ [0.2126, 0.7152, 0.0722]
    assert 1.05 / (luminance + 0.05) > 3


def xfrm(looks="", x=0, y=0, width=200, height=100, more=""):
    frame = f'<off x="{x * 9525}" y="{y * 9525}"/><ext cx="{width * 9525}" cy="{height * 9525}"/>'
    return f"<xfrm {looks}>{frame}{more}</xfrm>"


def slide(shapes):
    return zipped(
        {
            "ppt/presentation.xml": '<p><sldIdLst><sldId id="s"/></sldIdLst><sldSz cx="9144000" cy="6858000"/></p>',
            "ppt/_rels/presentation.xml.rels": '<R><R Id="s" Target="slide.xml"/></R>',
            "ppt/slide.xml": f"<sld>{shapes}</sld>",
            "ppt/_rels/slide.xml.rels": RELATIONS,
            "ink.xml": OFFICE_INK,
            "p.png": picture(),
        }
    )


@pytest.mark.parametrize(
    ("looks", "end"), [("", 0), ('flipH="1"', 200), ('flipV="1"', 100j), ('rot="5400000"', 150 - 50j)]
)
def test_ink_on_a_slide_is_turned_and_flipped_alone_or_in_a_group(opened, looks, end):
    inside = '<chOff x="0" y="0"/><chExt cx="1905000" cy="952500"/>'
    alone = f'<contentPart id="k">{xfrm(looks)}</contentPart>'
    grouped = f'<grpSp><grpSpPr>{xfrm(looks, more=inside)}</grpSpPr><contentPart id="k">{xfrm()}</contentPart></grpSp>'
    for shapes in (alone, grouped):
        assert opened("a.pptx", slide(shapes)).sketch.in_order()[0].points[-1] == pytest.approx(end)


def test_a_slide_s_text_wraps_and_its_pictures_are_cropped(opened):
    text = f"<sp>{xfrm()}<p><t>{'several words ' * 6}</t></p></sp>"
    sketch = opened("a.pptx", slide(f'{text}<pic><blip embed="p"/><srcRect l="50000"/>{xfrm()}</pic>')).sketch
    (note,), (image,) = sketch.notes.values(), sketch.images.values()
    assert len(note.marks) > 3 and note.box.right <= 200 and len(sketch.pages) == 1
    assert Image.open(io.BytesIO(sketch.blobs[image.blob])).size == (40, 40)


def test_word_s_paragraphs_wrap_and_its_ink_is_placed_on_the_page(opened):
    ink = (
        '<drawing><anchor><positionH relativeFrom="margin"><align>right</align></positionH>'
        '<positionV relativeFrom="page"><posOffset>190500</posOffset></positionV>'
        '<extent cx="1905000" cy="952500"/><contentPart id="k"/></anchor></drawing>'
    )
    document = (
        f"<document><p><r><t>{'several words ' * 40}</t></r></p><p><r><t>after</t></r></p><p><r><AlternateContent>"
        f"<Choice>{ink}</Choice><Fallback><drawing><pic/></drawing><ink/></Fallback></AlternateContent></r></p>"
        '<p><r><pict><shape><ink/></shape></pict><br type="page"/></r></p><p><r><t>overleaf</t></r></p>'
        '<sectPr><pgSz w="12000" h="15000"/><pgMar left="1500" right="1500" top="1500" bottom="1500"/>'
        "</sectPr></document>"
    )
    parts = {"word/document.xml": document, "word/_rels/document.xml.rels": RELATIONS, "ink.xml": OFFICE_INK}
    page = opened("a.docx", zipped(parts))
    long, after, overleaf = page.sketch.notes.values()
    assert long.box.right <= 700 and long.box.bottom < after.box.top and overleaf.corner.imag > 1000
    assert np.allclose(page.sketch.in_order()[0].box, (500, 20, 700, 120))
    assert page.left_out == {"Office 2007 ink drawing": 1}
