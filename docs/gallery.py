"""Redraws the pictures in packs.md from the demos: python -m docs.gallery"""

from pathlib import Path

from sketchapp.document.sketch import Sketch
from sketchapp.engine.exporting import CLEAN, INK, exported, read_for_export
from sketchapp.engine.loading import load_pack
from sketchapp.formats.page import Page
from sketchapp.packs import bundled_packs
from sketchapp.packs.demo_pen import DemoPen

for name, pack in bundled_packs().items():
    pack.demo(pen := DemoPen())
    loaded = load_pack(name, personal=False)
    page = read_for_export(Page(name, Sketch(pen.strokes)), loaded, ".svg", CLEAN)
    for view in (INK, CLEAN):
        picture = Path(__file__).parent / "images" / f"{name}-{view}.svg"
        picture.write_bytes(exported(page, loaded, ".svg", view, best_guess=True))
