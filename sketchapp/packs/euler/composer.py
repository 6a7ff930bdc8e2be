"""Pages for training the Euler head: a universe, curves of any shape, members, and shading that follows the zones."""

import cmath
import math

import numpy as np
import shapely

from sketchapp.ink.geometry import Box, Points, as_line, as_xy, from_xy
from sketchapp.packs.euler.symbols import SET, SHADING, UNIVERSE
from sketchapp.packs.euler.zones import zones_of
from sketchapp.render.forms import RECTANGLE
from sketchapp.training.composer.hand import centred
from sketchapp.training.composer.sheet import Sheet


def _outline(sheet: Sheet, centre: complex, radius: float) -> Points:
    random, turns = sheet.random, np.linspace(0, math.tau, 60)
    wobble = random.choice((0, 0, 0, 0.06, 0.15))
    radii = 1 + sum(random.gauss(0, wobble) * np.cos(wave * turns + random.uniform(0, math.tau)) for wave in (2, 3))
    return centre + radius * radii * (np.cos(turns) * random.uniform(0.95, 1.3) + 1j * np.sin(turns))


def _shade(sheet: Sheet, ground: shapely.Geometry) -> None:
    random, box = sheet.random, Box(*ground.bounds)
    way, spacing = (
        cmath.rect(1, random.choice((-0.9, -0.9, 0.9, 0, 1.5)) + random.gauss(0, 0.2)),
        sheet.letter * random.uniform(0.25, 0.9),
    )
    ends = []
    for offset in np.arange(-box.diagonal / 2, box.diagonal / 2, spacing):
        line = as_line(
            box.centre + way * (box.diagonal * np.array([-1, 1]) + 1j * (offset + random.gauss(0, spacing / 6)))
        )
        cuts = shapely.get_parts(line.intersection(ground))
        ends += [from_xy(shapely.get_coordinates(cut))[[0, -1]] for cut in cuts if cut.length > spacing / 2]
    if len(ends) < 3:
        return
    if sheet.chance(0.35) and ground.area > 0.75 * ground.convex_hull.area:  # to and fro, without lifting the pen
        ink = [sheet.hand.stroke([pair[at % 2] for at, pair in enumerate(ends)])]
    else:
        ink = [sheet.hand.stroke(pair) for pair in ends[:60]]
    sheet.shape(ink, SHADING, SHADING)


def venn(sheet: Sheet) -> None:
    """Two or three sets that overlap."""
    random, hand, letter = sheet.random, sheet.hand, sheet.letter
    sheet.page.pack = "euler"
    count, radius = random.choice((2, 2, 3, 3)), letter * random.uniform(1.8, 5.5)
    ways = [cmath.rect(1, math.tau * at / count + (count == 3) * math.pi / 2) for at in range(count)]
    outlines = [_outline(sheet, way * radius * random.uniform(0.5, 0.7), radius) for way in ways]
    frame = Box.around(np.concatenate(outlines)).grown(letter * random.uniform(0.6, 2.5))
    if has_universe := sheet.chance(0.65):
        universe = sheet.shape(sheet.tool.polygon(frame.places(RECTANGLE)), "rectangle", UNIVERSE)
        corner = random.choice((frame.corner + letter * (0.8 + 0.9j), complex(frame.right + 0.7 * letter, frame.top)))
        sheet.write(centred(hand.spell("U"), corner), universe)
    for name, way, outline in zip("ABC", ways, outlines, strict=False):
        curve = sheet.shape(sheet.tool.loop(outline), "ellipse", SET)
        way *= cmath.rect(1, random.gauss(0, 0.4))
        edge = outline[(outline / way).real.argmax()]
        sheet.write(centred(hand.spell(name), edge + way * letter * random.choice((0.8, 0.8, -0.8))), curve)
    areas = {at: shapely.Polygon(as_xy(outline)).buffer(0) for at, outline in enumerate(outlines)}
    zones = list(zones_of(areas).values())
    zones += [shapely.box(*frame).difference(shapely.union_all(zones))] * has_universe
    for zone in zones if sheet.chance(0.5) else ():
        if (room := zone.buffer(-0.55 * letter)).area and sheet.chance(0.8):
            place = complex(*room.representative_point().coords[0])
            sheet.write(
                centred(hand.spell(random.choice((str(random.randrange(40)), random.choice("abdexyz"))), 0.8), place)
            )
    if sheet.chance(0.75):
        shaded = shapely.union_all(
            [zone.buffer(1) for zone in random.sample(zones, random.randint(1, min(3, len(zones))))]
        )
        for patch in shapely.get_parts(shaded.buffer(letter * random.uniform(-0.2, 0.05))):
            if patch.area:
                _shade(sheet, patch)


KINDS = {venn: 1}
