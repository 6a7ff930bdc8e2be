"""Pictures from other programs: checking them, and decoding them."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from sketchapp.errors import SketchError
from sketchapp.ink.geometry import Box, Points

MAX_PIXELS, MAX_SIDE, MAX_BYTES = 50_000_000, 30_000, 64 * 2**20
SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp")
_KINDS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF")
_JPEG_QUALITY = 92
_TOO_LARGE = (
    f"the picture is too large: the limits are {MAX_PIXELS // 10**6} million pixels, "
    f"{MAX_SIDE:,} on a side and {MAX_BYTES >> 20} MB"
)
_HARMLESS = ("jfif", "dpi", "gamma", "srgb", "progress", "icc_profile", "transparency", "interlace", "chromaticity")
_LEVEL_DEGREES = 0.1  # a picture that is turned by less is left as it is


class PictureFile(NamedTuple):
    """A picture that is fit to keep in a sketch, and its size in pixels."""

    data: bytes  # a PNG or a JPEG
    size: complex


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    """Its size is checked before any of it is decoded."""
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(data), formats=_KINDS)
        if len(data) > MAX_BYTES or image.width * image.height > MAX_PIXELS or max(image.size) > MAX_SIDE:
            raise SketchError(_TOO_LARGE)
        yield image
    except Image.DecompressionBombError:
        raise SketchError(_TOO_LARGE) from None
    except Image.UnidentifiedImageError:
        raise SketchError("it is not a picture of a kind that sketchapp reads") from None
    except (OSError, SyntaxError, ValueError, EOFError):
        raise SketchError("the picture is damaged") from None


def _in_colour(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # sixteen bits of grey, which converting would clip
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return image.convert("RGBA" if image.has_transparency_data else "RGB")


def encoded(image: Image.Image, as_jpeg: bool = False) -> PictureFile:
    """As a PNG or a JPEG with no metadata."""
    bare = _in_colour(image)
    bare.info = {}
    bare.save(file := io.BytesIO(), "JPEG" if as_jpeg else "PNG", quality=_JPEG_QUALITY, compress_level=3)
    return PictureFile(file.getvalue(), complex(*image.size))


def checked(data: bytes) -> PictureFile:
    """As it is to be kept: upright, and without a camera's notes of where and when, which exports would pass on."""
    with _opened(data) as image:
        image.load()
        is_bare = all(str(name).startswith(_HARMLESS) for name in image.info)
        if image.format in ("PNG", "JPEG") and image.mode in ("RGB", "RGBA", "L", "P") and is_bare:
            return PictureFile(data, complex(*image.size))
        return encoded(ImageOps.exif_transpose(image), as_jpeg=image.format in ("JPEG", "MPO"))


def is_jpeg(data: bytes) -> bool:
    return data.startswith(b"\xff\xd8")


def as_png(data: bytes) -> bytes:
    with _opened(data) as image:
        return data if image.format == "PNG" else encoded(image).data


def is_usable(data: bytes | None) -> bool:
    """Whether a blob is there and within the limits. A sketch that someone else made may hold anything."""
    try:
        with _opened(data or b"") as image:
            return image.format in ("PNG", "JPEG")
    except SketchError:
        return False


def pixels_of(data: bytes, longest: int) -> NDArray[np.uint8]:
    """Rows of RGBA, with no side longer than this. Other threads run meanwhile."""
    with _opened(data) as image:
        image.draft(None, (longest, longest))
        small = _in_colour(image)
        small.thumbnail((longest, longest))
        return np.asarray(small.convert("RGBA"))


def placed(data: bytes, corners: Points, crop: Box | None = None) -> bytes:
    """The checked file of a picture that another program shows cropped to these shares, and then turned."""
    file = checked(data)
    with _opened(file.data) as image:
        is_cropped = crop is not None and crop != (0, 0, 1, 1)
        low, high = Box(0, 0, *image.size).places([crop.corner, complex(crop.right, crop.bottom)]) if crop else (0j, 0j)
        part = image.crop((low.real, low.imag, high.real, high.imag)) if is_cropped else image
        shown = _fitted_to(part, corners)
        return file.data if shown is image else encoded(shown, is_jpeg(data) and shown.mode == "RGB").data


def _fitted_to(image: Image.Image, corners: Points) -> Image.Image:
    """The picture as it looks with its corners, clockwise from its top left, at these places. It fills their box."""
    across, down = corners[1] - corners[0], corners[3] - corners[0]
    if not across or not down:
        return image
    if (down / across).imag < 0:
        image, across = ImageOps.mirror(image), -across
    if abs(angle := np.degrees(np.angle(across))) < _LEVEL_DEGREES:
        return image
    height = min(max(round(image.width * abs(down / across)), 1), MAX_PIXELS // image.width)
    return image.convert("RGBA").resize((image.width, height)).rotate(-angle, Image.Resampling.BICUBIC, expand=True)
