"""Other languages and scripts, through Tesseract on a picture of the line."""

from collections.abc import Sequence

import numpy as np
import pytesseract
from PIL import Image, ImageDraw

from sketchapp.errors import SketchError
from sketchapp.ink.geometry import Box, Points, as_xy
from sketchapp.recognition.handwriting.interface import Context, Transcription
from sketchapp.recognition.handwriting.lines import line_frame
from sketchapp.recognition.reading import Alternative, Word

_INSTALL = (
    "install Tesseract and its language data: 'apt install tesseract-ocr {}', "
    "'brew install tesseract tesseract-lang' or 'winget install UB-Mannheim.TesseractOCR'"
)
INSTALL = _INSTALL.format("tesseract-ocr-all")
_SPREAD, _MARGIN, _WIDEST = 11, 16, 8000  # pixels


def installed_languages() -> list[str]:
    """Empty if there is no Tesseract."""
    try:
        return [language for language in pytesseract.get_languages() if language != "osd"]
    except pytesseract.TesseractNotFoundError:
        return []


def picture_of(paths: Sequence[Points]) -> tuple[Image.Image, list[Points]]:
    """The line set level, black on white, and its strokes in the picture's pixels."""
    frame = line_frame(paths)
    level = [frame.level(path) for path in paths]
    box = Box.around(np.concatenate(level))
    scale = min(_SPREAD / frame.spread, _WIDEST / (box.diagonal + 1e-9))
    placed = [(path - box.corner) * scale + complex(_MARGIN, _MARGIN) for path in level]
    picture = Image.new(
        "L", (3 * round(box.width * scale + 2 * _MARGIN), 3 * round(box.height * scale + 2 * _MARGIN)), 255
    )
    pen = ImageDraw.Draw(picture)
    for path in placed:
        points = [(x, y) for x, y in as_xy(3 * path).tolist()]
        pen.line(points, fill=0, width=10, joint="curve")
        for end in (points[0], points[-1]):
            pen.circle(end, 5, fill=0)
    return picture.reduce(3), placed


class TesseractReader:
    """Reads other scripts, from a picture of the line."""

    def __init__(self, language: str) -> None:
        """`language` is Tesseract's code, such as "deu", or several joined by "+"."""
        installed = installed_languages()
        if not set(language.split("+")) <= set(installed):
            cause = f"Tesseract has only {', '.join(installed)}" if installed else "Tesseract is not installed"
            packages = " ".join(f"tesseract-ocr-{code.replace('_', '-')}" for code in language.split("+"))
            raise SketchError(f"cannot read the language '{language}': {cause}; {_INSTALL.format(packages)}")
        self.language = language

    def read(self, paths: Sequence[Points], context: Context) -> Transcription:
        """Each stroke goes to the word that it is nearest to."""
        picture, placed = picture_of(paths)
        table = pytesseract.image_to_data(picture, self.language, "--psm 7", output_type=pytesseract.Output.DICT)
        found = [at for at, text in enumerate(table["text"]) if str(text).strip()]
        if not found:
            return Transcription("", 0.0)
        lefts, widths = (np.array(table[column])[found] for column in ("left", "width"))
        middles = np.array([path.real.mean() for path in placed])
        homes = (np.abs(middles[:, None] - lefts - widths / 2) - widths / 2).argmin(axis=1)
        words = tuple(
            Word(str(table["text"][at]), tuple(np.flatnonzero(homes == place).tolist()))
            for place, at in enumerate(found)
        )
        text, confidence = " ".join(word.text for word in words), min(float(table["conf"][at]) for at in found) / 100
        return Transcription(text, confidence, (Alternative(text, round(confidence, 3)),), words)
