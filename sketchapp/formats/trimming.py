"""A sketch holds the whole of each PDF. One that is given away must not hold the pages that were left out of it."""

from dataclasses import replace

from sketchapp.document.sketch import Sketch, blob_name
from sketchapp.render import pdf_pages
from sketchapp.render.pdf_pages import PdfPage


def without_unused_pages(sketch: Sketch) -> Sketch:
    """A copy whose PDFs have only the pages that it shows."""
    trimmed = sketch.copy()
    for name, data in sketch.blobs.items():
        users = {key: sheet for key, sheet in sketch.pages.items() if sheet.blob == name}
        numbers = sorted({sheet.number for sheet in users.values()})
        if users and pdf_pages.is_pdf(data) and len(numbers) < len(pdf_pages.page_sizes(data)):
            part = pdf_pages.gathered([PdfPage(data, number) for number in numbers])
            trimmed.blobs[new_name := blob_name(part)] = part
            for key, sheet in users.items():
                trimmed.pages[key] = replace(sheet, blob=new_name, number=numbers.index(sheet.number))
    return trimmed
