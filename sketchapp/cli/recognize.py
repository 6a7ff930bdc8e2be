"""The recognize command."""

import argparse
import sys
from collections import Counter

from sketchapp.cli.progress import progress, remark_left_out
from sketchapp.engine.converting import pack_chooser
from sketchapp.files import error_context
from sketchapp.formats.importing import read_pages
from sketchapp.formats.ink_pages import as_line, reading_record
from sketchapp.recognition.reading import Reading


def run_recognize(options: argparse.Namespace) -> None:
    """Prints each page's reading as a line of JSON."""
    choose = pack_chooser(options.pack, options.language)
    pages = list(read_pages(options.source))  # all of it first, so that a bad page leaves no half-written output
    with error_context(options.source):
        packs = list(map(choose, pages))
    remark_left_out(options.source, sum((page.left_out for page in pages), Counter()))
    for page, loaded in progress(zip(pages, packs, strict=True), "pages", len(pages)):
        strokes, live = page.sketch.in_order(), {}
        if options.live:
            reading, pen_up, milliseconds = loaded.recognize_live(strokes)
            live = {"pen_up": pen_up, "ms": milliseconds}
        elif options.taken_as:
            reading = (loaded.recognize_text if options.taken_as == "text" else loaded.recognize_symbol)(strokes)
        else:
            page.sketch.reading = Reading()
            reading = loaded.read_sketch(page.sketch)
        page.sketch.reading = reading
        canvas = loaded.diagram(page.sketch)
        clean = {item.key for item in reading if canvas.is_clean(item)}
        record = reading_record(reading, page.sketch.strokes, clean)
        sys.stdout.write(as_line({"id": page.id, "pack": loaded.pack.name, **record, **live}))
