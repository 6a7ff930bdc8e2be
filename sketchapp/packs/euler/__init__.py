"""Euler diagrams."""

from collections import defaultdict
from itertools import combinations

from sketchapp.packs.demo_pen import DemoPen
from sketchapp.packs.doubts import Computed
from sketchapp.packs.escaping import for_markdown
from sketchapp.packs.euler.zones import EulerDiagram, Zone, zone_at, zones_of
from sketchapp.packs.pack import MATHS, Insight, Pack
from sketchapp.recognition.figures import with_general
from sketchapp.recognition.vocabulary import OTHER, Role, Symbol, Vocabulary

SYMBOLS = {
    "set": Symbol(
        Role.NODE,
        ("ellipse", "rectangle"),
        expects=r"[A-Z]|[A-Za-z]{3,}",
        movable=False,
        how="a closed curve, named at its edge",
    ),
    "member": Symbol(Role.NODE, movable=False, how="a dot or a word inside"),
    "shading": Symbol(Role.MARK, ("shading",), how="hatch a zone to say that it is empty"),
    OTHER: Symbol(Role.DRAWING),
}


def relations(diagram: EulerDiagram) -> list[str]:
    sets = diagram.labelled("set")
    titles = {item.key: diagram.name_of(item) for item in sets}
    names = {key: " ".join(diagram.rows(own)) or f"set {number}" for number, (key, own) in enumerate(titles.items(), 1)}
    areas = {item.key: diagram.drawn(item) for item in sets}
    shaded = {zone_at(areas, diagram.box(item).centre) for item in diagram.labelled("shading")} - {frozenset()}
    zones = set(zones_of(areas)) - shaded
    within = {key: {zone for zone in zones if key in zone} for key in names}

    def where(zone: Zone) -> str:
        return " and ".join(names[key] for key in sorted(zone)) + " only" if zone else "no set"

    lines = []
    for first, second in combinations(names, 2):
        a, b = within[first], within[second]
        if not a & b:
            lines.append(f"{names[first]} and {names[second]} are disjoint")
        elif a == b:
            lines.append(f"{names[first]} equals {names[second]}")
        elif a < b or b < a:
            inner, outer = (first, second) if a < b else (second, first)
            lines.append(f"{names[inner]} is a subset of {names[outer]}")
        else:
            lines.append(f"{names[first]} and {names[second]} overlap")
    members = defaultdict(list)
    for item in diagram.reading:
        unused = (
            item.of is None or (named := diagram.reading.item_of(item.of)) and item not in titles.get(named.key, [item])
        )
        if item.label == "member" or (item.text and unused):
            members[zone_at(areas, diagram.box(item).centre)].append(diagram.caption(item) or "an unnamed member")
    lines += [f"In {where(zone)}: {', '.join(found)}" for zone, found in members.items() if sets]
    return lines + [f"Nothing is in {where(zone)}" for zone in sorted(shaded, key=sorted)] or [
        f"{name} is a set" for name in names.values()
    ]


def demo(pen: DemoPen) -> None:
    pen.oval(380 + 350j, 400, 380)
    pen.write("A", 215 + 160j, 34)
    pen.oval(640 + 350j, 380, 360)
    pen.write("B", 790 + 165j, 34)
    pen.oval(305 + 380j, 150, 150)
    pen.write("C", 305 + 275j, 32)
    pen.oval(960 + 480j, 170, 170)
    pen.write("D", 1030 + 372j, 32)


PACK = Pack(
    "euler",
    4,
    "Euler diagram",
    "Overlapping and nested sets, with their relations in words.",
    Vocabulary("euler", with_general(SYMBOLS, ("ellipse", "rectangle"))),
    demo,
    explain=lambda diagram, _: Insight(relations(diagram)),
    exports={".md": Computed(lambda diagram: "".join(f"- {for_markdown(line)}\n" for line in relations(diagram)))},
    diagram=EulerDiagram,
    group=MATHS,
)
