"""Made-up PDFs and pictures, and ways to look at them."""

import io
import subprocess

import numpy as np
import skia
from PIL import Image

from sketchapp.render import painter
from sketchapp.render.scene import Text

BAND = (40, 90, 200)  # the colour at the head of each slide


def slides(count, size=(720, 405)):
    stream = skia.DynamicMemoryWStream()
    document = skia.PDF.MakeDocument(stream)
    for number in range(1, count + 1):
        canvas = document.beginPage(*size)
        canvas.drawRect(skia.Rect(0, 0, size[0], 60), painter.fill("#" + bytes(BAND).hex()))
        painter.paint_text(canvas, Text(f"Slide {number} of the talk", 30 + 42j, 28), "#ffffff")
        painter.paint_text(canvas, Text(f"topic{number}x comes next", 50 + 110j, 20), "#222222")
        document.endPage()
    document.close()
    return bytes(stream.detachAsData())


def plain_pdf(page="", trailer=""):
    """One page of 300 by 200 points, with a black square at the origin and another past (250, 150)."""
    drawing = "0 0 30 30 re f 260 160 30 30 re f"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Count 1/Kids[3 0 R]>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]{page}/Contents 4 0 R/Resources<<>>>>",
        f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream",
    ]
    body = "".join(f"{at} 0 obj\n{each}\nendobj\n" for at, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF\n".encode()


LOCKED = plain_pdf(trailer=f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>")


def picture(colour=(0, 160, 0), size=(80, 40), kind="PNG", **options):
    Image.new("RGB", size, colour).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def page_pixels(program, path, number=1):
    """As Poppler shows it, at 96 dpi."""
    command = [program("pdftoppm"), "-r", "96", "-cropbox", "-f", str(number), "-l", str(number), "-png", path]
    return np.array(Image.open(io.BytesIO(subprocess.check_output(command))).convert("RGB")).astype(int)


def page_texts(program, path):
    return subprocess.check_output([program("pdftotext"), path, "-"], text=True).split("\f")[:-1]


def has_colour(pixels, colour):
    return (np.abs(pixels - colour).max(axis=-1) < 30).any()
