"""Pages of things and what joins them: graphs, flowcharts, ER diagrams, trees, class diagrams and mind-maps."""

import cmath
import math

import numpy as np

from sketchapp.ink.geometry import Box
from sketchapp.training.composer.figures import draw_figure, hatching
from sketchapp.training.composer.hand import box_of, centred, shifted
from sketchapp.training.composer.notes import ruled
from sketchapp.training.composer.sheet import Sheet
from sketchapp.training.distort import jitter

FIGURES = ("rectangle", "rounded-rectangle", "ellipse", "triangle", "diamond", "parallelogram")
RARER_FIGURES = ("hexagon", "trapezium", "cylinder", "cloud", "double-ellipse", "actor", "other")
_STYLES = ("straight", "straight", "curved", "elbowed")
_FLOWCHART = {
    "rectangle": "process",
    "diamond": "decision",
    "parallelogram": "data",
    "ellipse": "terminator",
    "rounded-rectangle": "terminator",
}
_UML_ENDS = {
    "association": (None, False), "directed-association": ("open", False), "generalization": ("triangle", False),
    "realization": ("triangle", True), "aggregation": ("diamond", False), "composition": ("filled diamond", False),
    "dependency": ("open", True),
}  # fmt: skip


def graph(sheet: Sheet) -> None:
    """Any figures joined any way: state machines, ER diagrams and box-and-arrow sketches are among the draws."""
    random, hand = sheet.random, sheet.hand
    palette = random.sample(
        [*FIGURES, *RARER_FIGURES, *("ellipse", "rectangle", "rectangle") * 3], random.randint(1, 4)
    )
    captions = random.choice(("words", "words", "words", "names", "names", "outside", "none"))
    figures = random.choices(palette, k=random.randint(2, 7))
    texts = [
        sheet.block() if captions == "words" else [centred(hand.name(), 0)] if captions == "names" else []
        for _ in figures
    ]
    nodes = []
    for figure, lines, box in zip(figures, texts, sheet.grid(list(map(sheet.room_for, figures, texts))), strict=True):
        if captions == "words" and sheet.chance(0.12):
            nodes.append(sheet.write(centred(lines[0], box.centre)))
            continue
        if figure == "actor":
            tall = Box.at(box.centre, sheet.letter, sheet.letter * random.uniform(2.2, 4.5))
            nodes.append(sheet.shape(draw_figure(hand, figure, tall), figure))
            sheet.beside(nodes[-1], hand.text(1), math.pi / 2)
            continue
        nodes.append(sheet.node(figure, box, lines))
        if captions == "outside":
            sheet.beside(
                nodes[-1],
                hand.text(1) if sheet.chance(0.6) else hand.name(),
                random.choice((1, 1, -1, 0)) * math.pi / 2,
            )
        if figure in ("rectangle", "diamond") and sheet.chance(0.04):
            nodes[-1] = sheet.shape(hand.outline(figure, box.grown(sheet.letter * random.uniform(0.3, 0.5))), figure)
    heads = random.choice(
        (
            [None],
            ["open"],
            ["open"],
            ["open"],
            ["open", None],
            ["barb", "open"],
            ["filled triangle", "triangle", "open"],
            ["open", "open", "filled diamond", None],
        )
    )
    styles, captioned = random.sample(_STYLES, random.randint(1, 3)), random.choice((0, 0.3, 0.9))
    for source, target in sheet.near_pairs(nodes) + [(node, node) for node in nodes if heads[0] and sheet.chance(0.1)]:
        joined = sheet.connect(
            source,
            target,
            "curved" if source == target else random.choice(styles),
            random.choice(heads),
            dashed=sheet.chance(0.06),
        )
        if joined is not None and sheet.chance(captioned):
            sheet.caption(joined, hand.name(0.9) if sheet.chance(0.5) else hand.text(1, 0.85), random.uniform(0.3, 0.7))
    if sheet.chance(0.25):
        group = Box.union(sheet.box(node) for node in nodes[: random.randint(1, 3)]).grown(
            sheet.letter * random.uniform(0.8, 2)
        )
        figure = random.choice(FIGURES[:2])
        outline = hand.outline(figure, group)
        if sheet.chance(0.3):
            outline = [
                dash for side in hand.strokes(group.places([0, 1, 1 + 1j, 1j, 0]), 1) for dash in hand.dashes(side)
            ]
            figure = "rectangle"
        container = sheet.shape(outline, figure)
        sheet.write(
            shifted(hand.text(1), group.corner + sheet.letter * (0.5 + random.choice((-0.4j, 1.2j)))), container
        )
    if sheet.chance(0.3):
        start = sheet.box(nodes[0]).centre - sheet.box(nodes[0]).width / 2 - 4
        way = np.array([start - sheet.letter * random.uniform(1.5, 4) + jitter(random, 8), start])
        sheet.shape(sheet.shaft_and_head(way, "open"), "arrow", ends=(None, nodes[0]))


def web(sheet: Sheet) -> None:
    """Dots, small rings or bare words, joined by lines or arrows that may be short and crowded."""
    random, hand, letter = sheet.random, sheet.hand, sheet.letter
    kind, size = random.choice(("dot", "dot", "ring", "name", "word", "word", "word")), random.uniform(1, 2.5)
    texts = [hand.text(2) if kind == "word" else hand.name() for _ in range(random.randint(3, 7))]
    nodes = []
    for text, box in zip(texts, sheet.grid(list(map(box_of, texts))), strict=True):
        if kind in ("name", "word"):
            nodes.append(sheet.write(centred(text, box.centre)))
            continue
        ring = Box.at(box.centre, 0.4 * size * letter, 0.4 * size * letter)
        ink = hand.dot(box.centre, size) if kind == "dot" else hand.outline("ellipse", ring)
        nodes.append(sheet.shape(ink, "other" if kind == "dot" else ("ellipse", "other")))
        if sheet.chance(0.7):
            sheet.beside(nodes[-1], text, random.uniform(0, math.tau))
    heads = random.choice(
        ([None], ["open"], ["open"], ["open", "barb", None]) if kind == "word" else ([None], [None], ["open"])
    )
    for source, target in sheet.near_pairs(nodes):
        style = random.choice(_STYLES if kind == "word" else _STYLES[:3])
        joined = sheet.connect(source, target, style, random.choice(heads))
        if joined is not None and sheet.chance(0.15):
            sheet.caption(joined, hand.name(0.8), 0.5)


def flowchart(sheet: Sheet) -> None:
    """Steps and decisions joined by arrows."""
    random = sheet.random
    sheet.page.pack = "flowchart"
    figures = random.choices([*_FLOWCHART, "rectangle", "connection"], k=random.randint(3, 7))
    texts, worded = [[] if figure == "connection" else sheet.block() for figure in figures], sheet.chance(0.8)
    small = sheet.letter * random.uniform(1.2, 2.4)
    boxes = [
        sheet.room_for(figure, lines) if lines else Box.at(0, small, small * random.uniform(0.8, 1.4))
        for figure, lines in zip(figures, texts, strict=True)
    ]
    nodes = [
        sheet.node(figure if lines else "ellipse", box, lines if worded else [], _FLOWCHART.get(figure, figure))
        for figure, lines, box in zip(figures, texts, sheet.grid(boxes), strict=True)
    ]
    head = random.choice(("open", "open", "open", "triangle", "filled triangle"))
    for source, target in sheet.near_pairs(nodes):
        joined = sheet.connect(
            source, target, random.choice(("straight", "elbowed", "elbowed", *_STYLES)), head, "arrow"
        )
        if joined is not None and sheet.chance(0.8 if sheet.page.items[source]["label"] == "diamond" else 0.05):
            sheet.caption(
                joined, sheet.hand.name() if sheet.chance(0.4) else sheet.hand.text(1, 0.8), random.uniform(0.2, 0.6)
            )


def tree(sheet: Sheet) -> None:
    """Org charts and trees, with slanting lines or a bus, and names inside, under or instead of the nodes."""
    random, hand = sheet.random, sheet.hand
    figures = random.sample(
        ["rectangle", "rectangle", "ellipse", "ellipse", "rounded-rectangle", "triangle"], random.randint(1, 2)
    )
    naming = random.choice(("inside", "inside", "letter", "under", "bare", "none"))
    head, bus = random.choice((None, None, "open")), sheet.chance(0.4)
    pitch = (
        complex(
            random.uniform(5.5, 9) if naming in ("inside", "bare", "under") else random.uniform(2.6, 5),
            random.uniform(4, 7),
        )
        * sheet.letter
    )
    size = sheet.letter * random.uniform(1.2, 2.6)

    def place(centre: complex) -> int:
        figure = random.choice(figures)
        if naming == "bare":
            return sheet.write(centred(hand.text(1), centre))
        lines = (
            [centred(hand.text(1, 0.85) if naming == "inside" else hand.name(), 0)]
            if naming in ("inside", "letter")
            else []
        )
        room = sheet.room_for(figure, lines) if lines else Box.at(0, size, size)
        node = sheet.node(figure, Box.at(centre, room.width, room.height), lines)
        if not lines and sheet.chance(0.15):
            box = sheet.box(node)
            filled = sheet.chance(0.5)
            sheet.shape(
                hatching(hand, box) if filled else [hand.stroke(box.grown(4).places([1, 1j]))],
                "shading" if filled else ("line", "strike"),
            )
        if naming == "under":
            sheet.beside(node, hand.text(1, 0.8), math.pi / 2)
        return node

    parents = [place(0j)]
    for level in range(1, random.randint(2, 4)):
        parent = random.choice(parents)
        above, count = sheet.box(parent), random.randint(2, 4)
        offsets = [(at - (count - 1) / 2) * pitch.real + jitter(random, sheet.letter / 3) for at in range(count)]
        parents = [place(above.centre.real + offset + 1j * level * pitch.imag) for offset in offsets]
        if bus:
            tops = [sheet.box(child).places([0.5])[0] - 3j for child in parents]
            y = (above.bottom + tops[0].imag) / 2
            sheet.shape(
                [hand.stroke([above.places([0.5 + 1j])[0], complex(above.centre.real, y)])],
                "line",
                ends=(parent, None),
            )
            sheet.shape([hand.stroke([complex(tops[0].real, y), complex(tops[-1].real, y)])], "line", loose=True)
            for child, top in zip(parents, tops, strict=True):
                ink = sheet.shaft_and_head(np.array([complex(top.real, y), top]), head)
                sheet.shape(ink, "arrow" if head else "line", ends=(None, child), loose=not head)
        else:
            for child in parents:
                sheet.connect(parent, child, "straight", head)
        if sheet.chance(0.3):
            sheet.connect(parents[0], parents[1], "straight", None, dashed=sheet.chance(0.3))


def uml(sheet: Sheet) -> None:
    """Classes and notes, with every kind of relation and its multiplicities."""
    random, hand, letter = sheet.random, sheet.hand, sheet.letter
    sheet.page.pack = "uml"
    pitch, margin = letter * random.uniform(1.35, 2.1), letter * random.uniform(0.2, 0.9)
    plans = []
    for _ in range(random.randint(2, 4)):
        title = [hand.spell(f"<<{hand.bank.phrases.word()[:6]}>>", 0.7)] * sheet.chance(0.12) + [hand.text(1)]
        parts = [title] + [
            [hand.text(random.choice((1, 1, 2)), 0.9) for _ in range(random.choice((0, 1, 1, 1, 2, 3, 4, 7)))]
            for _ in range(random.choice((0, 1, 2, 2)))
        ]
        plans.append(parts)
    sizes = [
        Box.at(
            0,
            max(box_of(line).width for part in parts for line in part) + 2 * margin + random.uniform(0, 3) * letter,
            sum(max(len(part), 0.6) * pitch + margin / 2 for part in parts),
        )
        for parts in plans
    ]
    nodes = [
        _uml_class(sheet, parts, box, pitch, margin)
        for parts, box in zip(plans, sheet.grid([box.grown(letter) for box in sizes]), strict=True)
    ]
    for source, target in sheet.near_pairs(nodes) + [(node, node) for node in nodes if sheet.chance(0.1)]:
        role = random.choice(list(_UML_ENDS)[: 2 if source == target else 7])
        head, dashed = _UML_ENDS[role]
        if any(sheet.page.items[end]["role"] == "note" for end in (source, target)):
            role, head, dashed = "association", None, True
        joined = sheet.connect(
            source,
            target,
            "elbowed" if source == target else random.choice(("straight", "straight", *_STYLES)),
            head,
            role,
            dashed,
        )
        if joined is not None and not dashed and head != "triangle":
            for share in (random.uniform(0.08, 0.2), random.uniform(0.8, 0.92)):
                if sheet.chance(0.5):
                    sheet.caption(
                        joined,
                        hand.spell(
                            random.choice(
                                ("1", "1", "*", "n", str(random.randrange(10)), hand.bank.phrases.multiplicity())
                            ),
                            0.8,
                        ),
                        share,
                    )
            if sheet.chance(0.2):
                sheet.caption(joined, hand.text(1, 0.8), 0.5)


def _uml_class(sheet: Sheet, parts: list[list[list[np.ndarray]]], box: Box, pitch: float, margin: float) -> int:
    hand, box = sheet.hand, box.grown(-sheet.letter)
    if len(parts) == 1 and sheet.chance(0.3):
        fold = min(sheet.letter * 0.8, box.height / 2)
        top, side = complex(box.right - fold, box.top), complex(box.right, box.top + fold)
        ink = hand.polygon(np.array([box.corner, top, side, *box.places([1 + 1j, 1j])])) + hand.strokes(
            [top, top + 1j * fold, side]
        )
        node = sheet.shape(ink, "other", "note")
    else:
        depths = np.cumsum([max(len(part), 0.6) * pitch + margin / 2 for part in parts[:-1]]) / box.height
        if len(depths) and sheet.chance(0.15):  # an empty compartment, as a double rule
            depths = np.insert(depths, 1, depths[0] + sheet.letter * sheet.random.uniform(0.2, 0.6) / box.height)
        ink = ruled(sheet, box, [], list(depths)) if len(depths) else sheet.tool.outline("rectangle", box)
        node = sheet.shape(ink, "table" if len(depths) else "rectangle", "class")
    y, middle = box.top, sheet.chance(0.5)
    for count, part in enumerate(parts):
        for row, line in enumerate(part):
            x = box.centre.real if middle or not count else box.left + margin + box_of(line).width / 2
            sheet.write(centred(line, complex(x, y + margin / 4 + (row + 0.5) * pitch)), node)
        y += max(len(part), 0.6) * pitch + margin / 2
    return node


def mindmap(sheet: Sheet) -> None:
    """A central topic with branches to others, ringed or bare."""
    random, hand = sheet.random, sheet.hand
    sheet.page.pack = "mindmap"
    ring, style = (
        random.choice(("ellipse", "ellipse", "ellipse", "rounded-rectangle", "rectangle", "cloud")),
        random.choice(_STYLES[1:3]),
    )
    ringed, head, reach = (
        random.choice((0, 0.4, 0.5, 1)),
        "open" if sheet.chance(0.15) else None,
        sheet.letter * random.uniform(5, 10),
    )
    taken: list[Box] = []

    def topic(centre: complex, ring_chance: float) -> int | None:
        lines = sheet.block()
        room = sheet.room_for(ring, lines)
        box = Box.at(centre, room.width, room.height)
        if any(box.meets(other) for other in taken):
            return None
        taken.append(box)
        return (
            sheet.node(ring, box, lines, "topic")
            if sheet.chance(ring_chance)
            else sheet.write(shifted(lines[0], centre))
        )

    def grow(parent: int, angles: list[float], depth: int) -> None:
        for angle in angles:
            step = cmath.rect(reach * random.uniform(0.8, 1.3), angle)
            child = topic(sheet.box(parent).centre + step + 0.5 * step.real, ringed)
            if child is not None:
                sheet.connect(parent, child, style, head, "branch")
                if depth < 2 and sheet.chance(0.4 / (depth + 1)):
                    grow(child, [angle + random.uniform(-0.9, 0.9) for _ in range(random.randint(1, 3))], depth + 1)

    root, count = topic(0j, 0.9), random.randint(3, 7)
    assert root is not None
    grow(root, [math.tau * (at + random.uniform(0, 0.5)) / count for at in range(count)], 0)
    if sheet.chance(0.2):
        sheet.doodle(complex(taken[-1].right + 2 * hand.letter, taken[-1].top), sheet.letter * random.uniform(1.5, 3))
