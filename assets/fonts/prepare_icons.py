"""Cuts the Lucide icon font down to the icons named in Lucide.json, and any more that are given.

python assets/fonts/prepare_icons.py FONT_FOLDER [NAME ...], where the folder is `font` in the lucide-static package.
"""

import json
import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

here, source = Path(__file__).parent, Path(sys.argv[1])
known = json.loads((source / "codepoints.json").read_bytes())
names = sorted({*json.loads((here / "Lucide.json").read_bytes()), *sys.argv[2:]})
(here / "Lucide.json").write_text(json.dumps({name: known[name] for name in names}, indent=0) + "\n")
font, cutter = TTFont(source / "lucide.ttf", recalcTimestamp=False), subset.Subsetter()
del font["GSUB"]  # it spells icons by name, which the app does not use
cutter.populate(unicodes=[known[name] for name in names])
cutter.subset(font)
font.save(here / "Lucide.ttf")
