"""Makes the bundled fonts from Inter 3.19's, in place: python assets/fonts/prepare_inter.py

Skia's text layout cannot turn a font's features on or off, so they are fixed here. Running it again changes nothing.
"""

from pathlib import Path

from fontTools.ttLib import TTFont

ALWAYS = "ss02"  # tells I, l and 1 apart, and O from 0
NEVER = "calt"  # would show "->" as an arrow and "3x4" with a times sign, which is not what was written

for path in sorted(Path(__file__).parent.glob("Inter-*.otf")):
    font = TTFont(path, recalcTimestamp=False)
    table, swaps = font["GSUB"].table, {}
    for record in table.FeatureList.FeatureRecord:
        if record.FeatureTag == ALWAYS:
            for index in record.Feature.LookupListIndex:
                for part in table.LookupList.Lookup[index].SubTable:
                    swaps |= getattr(part, "ExtSubTable", part).mapping
        elif record.FeatureTag == NEVER:
            record.Feature.LookupListIndex = []
    for characters in font["cmap"].tables:
        kept = {code: name for code, name in characters.cmap.items() if not 0xE000 <= code <= 0xF8FF}
        # Inter's private-use codes for the same glyphs go, or text copied from a PDF would come out as those.
        characters.cmap = {code: swaps.get(name, name) for code, name in kept.items()}
    font.save(path)
