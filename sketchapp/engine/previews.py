"""What an export will look like."""

import re
from typing import NamedTuple

import skia

from sketchapp.document.sketch import Sketch
from sketchapp.engine.exporting import CLEAN, PAGED, PICTURES, RECORDS, exported, left_out_of
from sketchapp.engine.loading import LoadedPack
from sketchapp.formats.attachments import Attachments
from sketchapp.formats.page import Page, describe_left_out
from sketchapp.formats.paging import Leaf, leaves_of
from sketchapp.formats.painted import image_of_leaf
from sketchapp.formats.picture import Output, Picture
from sketchapp.render.scene import page_box

_SIDE = 900  # pixels
_LINES = 60


class Preview(NamedTuple):
    """A picture or the first lines of an export. With neither, the remark says why."""

    image: skia.Image | None = None
    lines: tuple[str, ...] = ()
    page_count: int = 1
    remark: str = ""


def preview(page: Page, loaded: LoadedPack, suffix: str, view: str, output: Output, number: int) -> Preview:
    """Of the page with this number, if the format has pages. It raises whatever exporting would."""
    if suffix not in PICTURES and suffix not in RECORDS:
        text = exported(page, loaded, suffix, view, False, attachments=(attachments := Attachments())).decode()
        shown = re.sub(rf"{re.escape(attachments.folder)}/\S+\.\w+", "…", text)
        remark = "Its pictures go in a folder beside it" if attachments.files else ""
        return Preview(lines=tuple(shown.expandtabs(4).splitlines()[:_LINES]), remark=remark)
    is_clean = view == CLEAN and suffix in PICTURES
    picture = Picture(page.sketch, loaded.diagram(page.sketch) if is_clean else None, output)
    if suffix in (".png", ".svg"):
        picture.check_fits_one_page()
    is_paged = suffix in PAGED or (suffix == ".sketch" and page.sketch.pages)
    leaves = leaves_of(picture) if is_paged else [Leaf(picture.box, picture.scene)]
    leaf, left_out = leaves[min(number, len(leaves) - 1)], left_out_of(page.sketch, suffix)
    if left_out:
        picture, leaf = Picture(Sketch()), Leaf(page_box(leaf.scene), leaf.scene)
        picture.sketch.blobs = {} if left_out["image"] else page.sketch.blobs
    image = image_of_leaf(picture, leaf, min(_SIDE / max(leaf.box.width, leaf.box.height), 2))
    return Preview(image, (), len(leaves), f"Left out: {describe_left_out(left_out)}" if left_out else "")
