"""Edits a sketch at random as a user might, and says what it means, for the tests and the benchmark."""

from random import Random

from sketchapp import SketchError
from sketchapp.beautify.graph import ROW_STEP
from sketchapp.document.sketch import Sketch
from sketchapp.document.sketch_file import parse_sketch, whole_file
from sketchapp.editing import aligning, moving, ordering, styling, themes
from sketchapp.editing.arrange import LAYOUTS, arrange
from sketchapp.editing.drafts import Elements
from sketchapp.editing.editor import Editor
from sketchapp.editing.selection import extracted, paste
from sketchapp.editing.tidy import tidy
from sketchapp.engine.recognition import Recognition
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import Placement
from sketchapp.packs.graph import edges_of
from sketchapp.render.connectors import CURVED, ELBOWED, STRAIGHT

NOT_BY_POSITION = ("uml", "states", "use-case", "er")  # all that these packs say of a diagram must last too


def meaning(diagram, names=None):
    """Labels, texts, edges and containment. Items are named by `names`, which maps their first strokes."""

    def name(item):
        return item and (names[item.key] if names else item.key)

    items, reading = [item for item in diagram.reading if item.key < ROW_STEP], diagram.reading
    return {
        "labels": {name(item): (item.label, len(item.strokes)) for item in items},
        "texts": {
            name(item): (diagram.caption(item), name(reading.item_of(item.of))) for item in items if item.is_text
        },
        "edges": {name(edge.item): (name(edge.source), name(edge.target), *edge[3:]) for edge in edges_of(diagram)},
        "links": {
            name(item): sorted(name(each) for each in reading.linked(item) if each.key < ROW_STEP) for item in items
        },
        "containment": {name(item): name(diagram.container(item)) for item in items},
    }


def truth_table(diagram, pack):
    try:
        return pack.exports[".csv"](diagram) if pack.name == "logic" else None
    except SketchError:
        return "refused"


class Desk:
    """A sketch with the recogniser following it as it does in the app, but on this thread."""

    def __init__(self, sketch, seed=0):
        self.random, self.names = Random(seed), {key: key for key in sketch.all_content()}
        self.open(sketch)

    def open(self, sketch):
        self.sketch, self.recognition = sketch, Recognition(sketch, None, lambda report: None)
        self.pack = self.recognition.loaded.pack
        self.pause()

    def pause(self):
        while self.recognition.has_work_for_a_pause:
            self.recognition.use_pause()

    @property
    def diagram(self):
        return self.recognition.diagram

    def meaning(self):
        guessed = self.recognition.loaded.diagram(self.sketch, best_guess=True)
        told = self.pack.explain(guessed, {}).lines if self.pack.name in NOT_BY_POSITION else []
        return meaning(self.diagram, self.names) | {
            "truth table": truth_table(guessed, self.pack),
            "told": sorted(map(_in_any_order, told)),
        }

    def do(self, edit):
        reverse = self.sketch.apply(edit)
        self.recognition.follow(edit, reverse)
        self.pause()
        return reverse

    def editor(self):
        return Editor(Elements.of(self.diagram, self.pack.name))

    def edit(self, change):
        change(editor := self.editor())
        moving.settle(editor)
        return self.do(editor.edit("Edit"))

    def some(self, editor, most=3):
        elements = list(editor.before)
        nodes = [each for each in elements if editor.is_node(each)]
        chosen = self.random.choices(
            nodes if nodes and self.random.random() < 0.7 else elements, k=self.random.randint(1, most)
        )
        return frozenset(stroke for element in chosen for stroke in element.strokes)

    def shift(self):
        return self.random.choice([25, 120, 400]) * complex(self.random.uniform(-1, 1), self.random.uniform(-1, 1))

    # What a user does

    def move(self):
        self.edit(lambda editor: moving.move(editor, self.some(editor), Placement(1, self.shift())))

    def scale(self):
        def change(editor):
            chosen, scale = self.some(editor), self.random.uniform(0.6, 1.6)
            moving.move(editor, chosen, Placement(scale, editor.box(editor[min(chosen)]).centre * (1 - scale)))

        self.edit(change)

    def resize(self):
        def change(editor):
            if nodes := [each for each in editor.before if editor.is_node(each) and each.form]:
                old = editor.frame(node := self.random.choice(nodes))
                wider, taller = (self.random.uniform(0.7, 1.8) for _ in range(2))
                frame = Box(old.left, old.top, old.left + wider * old.width, old.top + taller * old.height)
                moving.resize(editor, node.key, Box.union(filter(None, [frame, moving.smallest_frame(editor, node)])))

        self.edit(change)

    def restyle(self):
        def change(editor):
            chosen, pick = self.some(editor, 8), self.random.choice
            styling.set_colour(editor, chosen, pick([None, "#aa3311"]))
            styling.set_width(editor, chosen, pick([1.3, 3.8]))
            styling.set_fill(editor, chosen, pick([None, "#dbe7fdff"]))
            styling.set_route(editor, chosen, pick([STRAIGHT, CURVED, ELBOWED]))
            styling.set_type(editor, styling.texts_in(editor, chosen), pick([12, 18, 30]), pick([True, False]))
            ordering.reorder(editor, chosen, pick([True, False]))

        self.edit(change)

    def theme(self):
        self.edit(
            lambda editor: themes.apply_theme(editor, editor.before, self.random.choice([*themes.THEMES.values()]))
        )

    def align(self):
        self.edit(lambda editor: aligning.align(editor, self.some(editor), self.random.choice([*aligning.SIDES])))

    def tidy(self):
        self.do(tidy(self.diagram, self.pack.name))

    def arrange(self):
        self.do(arrange(self.diagram, self.pack.name, self.random.choice([*LAYOUTS])))

    def move_and_undo(self):
        self.do(self.edit(lambda editor: moving.move(editor, self.some(editor), Placement(1, self.shift()))))

    def copy(self):
        """Everything, into a new sketch."""
        part, fresh = extracted(self.sketch, self.sketch.all_content(), self.editor().before), Sketch()
        fresh.facts["pack"], fresh.next_id = self.pack.name, self.random.randint(0, 50)
        names = [self.names[key] for key in sorted(part.all_content())]
        self.open(fresh)
        self.do(edit := paste(fresh, part, self.shift()))
        self.names = dict(zip(sorted(edit.content), names, strict=True))

    def reopen(self):
        self.open(parse_sketch(whole_file(self.sketch)).sketch)

    ACTIONS = (move, move, move, scale, resize, restyle, theme, align, tidy, arrange, move_and_undo, copy, reopen)

    def changes(self, count):
        """Does this many things, and gives each that changed the meaning, with what it changed."""
        before = self.meaning()
        for action in self.random.sample(self.ACTIONS, count):
            action(self)
            after = self.meaning()
            if changed := [part for part in before if before[part] != after[part]]:
                yield action.__name__, {part: _difference(before[part], after[part]) for part in changed}
            before = after


def _in_any_order(line):
    """A list within a line, such as an entity's attributes, is given in the order that they stand in."""
    name, _, rest = line.partition(": ")
    return name, sorted(rest.split(", "))


def _difference(before, after):
    if not isinstance(before, dict):
        return before, after
    return {key: (before.get(key), after.get(key)) for key in before | after if before.get(key) != after.get(key)}
