"""Elements keep their meaning whatever is done to them, and are stored compactly."""

import gzip
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import shapely

import sketchapp
from sketchapp.document import packing
from sketchapp.document.records import Note
from sketchapp.document.sketch import Edit, Sketch
from sketchapp.document.sketch_file import parse_sketch, record_in, record_line, whole_file
from sketchapp.editing import moving, routes, styling, themes
from sketchapp.formats.picture import Picture
from sketchapp.ink.geometry import Box, as_line, distances_to
from sketchapp.ink.index import SpatialIndex
from sketchapp.ink.stroke import Placement, Stroke, box_around
from sketchapp.packs import installed_packs
from sketchapp.packs.graph import describe_edges, edges_of
from sketchapp.recognition.reading import Change, Item
from sketchapp.recognition.vocabulary import Role
from tests.drawing import demo_ink, drawn, read, two_boxes
from tests.editing import Desk
from tests.test_saving import draw, saved, saving

FROZEN = Path(__file__).parent / "frozen"


def nested(pen):
    two_boxes(pen)
    pen.box(575 + 300j, 760, 260)
    pen.oval(560 + 620j, 150, 80)
    pen.dashes(520 + 575j, 380 + 362j)
    pen.head(378 + 358j, 520 + 575j)


def sketch_of(ink, pack, notes=()):
    sketch = Sketch((stroke.rounded() for stroke in ink), notes)
    sketch.facts["pack"] = pack
    return sketch


@pytest.mark.parametrize("pack", installed_packs())
def test_no_editing_changes_what_a_pack_s_demo_means(pack):
    assert not list(Desk(sketch_of(demo_ink(pack), pack), seed=len(pack)).changes(13))


@pytest.mark.parametrize("seed", range(8))
def test_no_editing_changes_containment_or_what_typed_text_names(seed):
    notes = [Note("idle", 535 + 605j), Note("then\nnext", 560 + 240j, 18), Note("a remark", 900 + 600j)]
    desk = Desk(sketch_of(drawn(nested), "general", notes), seed)
    assert describe_edges(desk.diagram) == ["start → finish  (then next)", "idle → start"]
    assert sum(holder is not None for holder in desk.meaning()["containment"].values()) >= 5
    assert not [*desk.changes(13), *desk.changes(6)]


def test_an_arrow_may_run_between_typed_words():
    sketch = read(drawn(lambda pen: pen.arrow(200 + 100j, 400 + 102j)))
    sketch.apply(
        Edit("Type", notes={sketch.new_id(): Note(text, at) for text, at in (("egg", 150 + 88j), ("hen", 412 + 88j))})
    )
    assert describe_edges(sketchapp.load_pack().diagram(sketch)) == ["egg → hen"]


def test_a_name_typed_in_a_diamond_is_not_taken_by_a_short_line_at_its_side():
    sketch = Sketch(drawn(lambda pen: (pen.diamond(400 + 300j, 300, 160), pen.lines(452 + 355j, 510 + 385j))))
    *outline, spur = sketch.strokes
    sketch.reading.apply(
        Change([], [Item("shape", tuple(outline), "diamond"), Item("shape", (spur,), "line", source=outline[0])])
    )
    sketch.apply(Edit("Type", notes={(key := sketch.new_id()): Note("Belongs to", 335 + 288j, 32)}))
    assert sketchapp.load_pack().diagram(sketch).reading.items[key].of == outline[0]


def test_an_arrow_that_stays_ink_keeps_its_direction_when_it_is_stored():
    desk = Desk(sketch_of(drawn(two_boxes), "flowchart"))
    (arrow,) = desk.diagram.labelled("arrow")
    backwards = replace(arrow, source=arrow.target, target=arrow.source)
    desk.sketch.reading.apply(Change([], [backwards]))
    desk.open(desk.sketch)
    before = describe_edges(desk.diagram)
    assert not desk.diagram.marks(desk.diagram.reading.items[arrow.key])
    desk.arrange()
    assert describe_edges(desk.diagram) == before == ["finish → start"]


def test_typed_names_count_in_a_circuit():
    sketch, pack = read(demo_ink("logic"), "logic"), sketchapp.load_pack("logic")
    table, names = pack.pack.exports[".csv"](pack.diagram(sketch)), [item for item in sketch.reading if item.is_text]
    boxes = [pack.diagram(sketch).box(name) for name in names]
    notes = {sketch.new_id(): Note(name.text, box.corner, box.height) for name, box in zip(names, boxes, strict=True)}
    sketch.apply(Edit("Type", dict.fromkeys(stroke for name in names for stroke in name.strokes), notes))
    sketch.reading = pack.read_sketch(sketch)
    assert pack.pack.exports[".csv"](pack.diagram(sketch)) == table


def test_an_element_is_read_by_its_figure_in_another_pack_and_comes_back_the_same():
    desk = Desk(sketch_of(drawn(two_boxes), "general"))
    desk.theme()
    before = desk.meaning()
    back = desk.do(Edit("Pack", facts={"pack": "flowchart"}))
    assert [item.label for item in desk.diagram.reading if item.label] == ["process", "process", "arrow"]
    desk.do(back)
    assert desk.meaning() == before


@pytest.mark.parametrize("seed", range(20))
def test_ink_is_packed_exactly_if_it_has_few_decimals_and_otherwise_to_half_a_step(seed):
    random = np.random.default_rng(seed)
    wandering = np.cumsum(random.normal(0, 10.0 ** random.integers(-2, 5), random.integers(1, 60))) + 1e6 * (seed % 2)
    exact, rounded = packing.unpack(packing.pack([wandering.round(seed % 5), wandering], [20, 20]), [20, 20])
    assert exact.tolist() == wandering.round(seed % 5).tolist() and np.abs(rounded - wandering).max() <= 0.02501
    assert packing.unpack(packing.pack([rounded], [20]), [20])[0].tolist() == rounded.tolist()


def test_a_sketch_is_smaller_than_the_notebook_that_it_came_from(tmp_path):
    """The notebook is written as Xournal++ writes it: eight significant figures, gzipped."""
    ink = [stroke for seed in range(3) for stroke in demo_ink("general", seed)]
    paths = (" ".join(f"{x:.8g}" for x in stroke.points.view(float)) for stroke in ink)
    strokes = "".join(f'<stroke tool="pen" color="#000000ff" width="1.41">{path}</stroke>' for path in paths)
    page = f'<xournal><page width="1200" height="800"><layer>{strokes}</layer></page></xournal>'
    (tmp_path / "a.xopp").write_bytes(gzip.compress(page.encode()))
    sketchapp.convert(tmp_path / "a.xopp", tmp_path / "a.sketch")
    assert (tmp_path / "a.sketch").stat().st_size < (tmp_path / "a.xopp").stat().st_size


def test_tables_and_fields_that_this_version_does_not_know_are_kept(tmp_path):
    later = {"sounds": {"7": {"blob": "abc", "at": [1, 2]}}, "blobs": {"abc": "AAEC"}}
    note = {"notes": {"3": {"text": "hello", "corner": [0, 0], "size": 20, "slant": 0.2}}}
    (path := tmp_path / "a.sketch").write_bytes(whole_file(Sketch()) + record_line(later) + record_line(note))
    history, autosave = saving(path)
    draw(history)
    history.do(Edit("Type", notes={3: Note("hello again", 5j)}))
    autosave.close()
    records = json.dumps([record_in(line) for line in path.read_bytes().splitlines()[1:]])
    assert all(part in records for part in ('"sounds": {"7": {"blob": "abc", "at": [1, 2]}}', '"slant": 0.2', "AAEC"))
    assert saved(path).notes[3].text == "hello again"


def test_version_1_keeps_its_tidy_look_and_is_saved_as_version_2_once_it_is_edited(tmp_path):
    (path := tmp_path / "a.sketch").write_bytes(
        old := (FROZEN / "version-1" / "sketches" / "sample.sketch").read_bytes()
    )
    tweaks = [tweak for line in old.splitlines()[1:] for tweak in record_in(line).get("tweaks", {}).values()]
    history, autosave = saving(path)
    autosave.close()
    assert path.read_bytes() == old
    history, autosave = saving(path)
    draw(history)
    autosave.close()
    assert path.read_bytes().startswith(b'{"format": "sketchapp sketch", "version": 2}')
    for sketch in (parse_sketch(old).sketch, saved(path)):
        diagram = sketchapp.load_pack(sketch.pack).diagram(sketch)
        assert sketch.first_version == 1 and describe_edges(diagram) == ["begin → finish"]
        assert len(framed := [tweak for tweak in tweaks if "corners" in tweak]) == 2
        for tweak in framed:
            item = sketch.reading.items[tweak["strokes"][0]]
            corners = diagram.box(item).places([complex(*corner) for corner in tweak["corners"]])
            assert np.allclose(diagram.layout(item).form.box, Box.around(corners), atol=0.5)


@pytest.mark.parametrize("seed", range(4))
def test_the_index_finds_the_same_while_a_large_change_is_being_worked_in(seed):
    random, index, boxes = np.random.default_rng(seed), SpatialIndex(), {}

    def somewhere():
        return Box.at(complex(*random.uniform(0, 1000, 2)), *random.uniform(0, 200, 2))

    for count in (900, *random.integers(1, 150, 30)):
        new = {int(key): somewhere() for key in random.integers(0, 1000, count)}
        gone = random.integers(0, 1000, count // 4).tolist()
        index.update(new, gone)
        boxes = {key: box for key, box in boxes.items() if key not in gone} | new
        region = somewhere()
        assert sorted(index.meeting(region)) == sorted(key for key, box in boxes.items() if box.meets(region))
    assert index.bounds() == Box.union(boxes.values())


@pytest.mark.parametrize("seed", range(3))
def test_a_connector_that_ends_on_another_stays_on_it(seed):
    desk = Desk(sketch_of(demo_ink("sequence"), "sequence"), seed)

    def gaps():
        diagram = desk.diagram
        for item in diagram.with_role(Role.ARROW):
            for end, tip in zip(diagram.ends(item), diagram.traced(item).shaft[[0, -1]], strict=True):
                if end and diagram.symbol(end).role is Role.LINE:
                    yield distances_to(diagram.traced(end).shaft, np.array([tip]))[0]

    assert len(before := list(gaps())) > 3
    for action in (desk.resize, desk.move, desk.resize, desk.move):
        action()
    assert max(gaps()) < max(before) + 10


def test_the_second_version_of_the_format_still_opens():
    """This file is frozen: a failure here is fixed in the code, never by making it again."""
    sketch = saved(FROZEN / "version-2" / "sketches" / "sample.sketch")
    diagram = sketchapp.load_pack(sketch.pack).diagram(sketch)
    assert describe_edges(diagram) == ["start → finish", "idle → start"] and sketch.first_version == 2
    start = next(item for item in diagram.reading if item.label and diagram.caption(item) == "start")
    assert diagram.marks(start)[0].fill == "#dbe7fdff" and diagram.container(start)
    assert Note("wrapped typed text é", 800 + 600j, 18, "#aa0000", True, 90.0, "centre") in sketch.notes.values()
    (image,), (page,), marker = sketch.images.values(), sketch.pages.values(), sketch.in_order()[-1]
    assert sketch.blobs[image.blob].startswith(b"\x89PNG") and page.ruling == "ruled" and sketch.options
    assert sketch.groups and sketch.depths and any(stroke.bent is not None for stroke in sketch.in_order())
    assert (marker.points.tolist(), marker.times.tolist(), marker.pressures.tolist()) == (
        [100 + 760j, 300 + 762j],
        [0, 40.5],
        [0.2, 0.7],
    )


def test_a_pasted_container_stays_behind_what_it_holds():
    desk = Desk(sketch_of(drawn(nested), "general"))
    desk.edit(lambda editor: themes.apply_theme(editor, editor.before, themes.THEMES["Blue"]))

    def order():
        return [group.name for group in Picture(desk.sketch, desk.diagram).scene], [
            round(group.marks[0].box.width) for group in Picture(desk.sketch, desk.diagram).scene
        ]

    before = order()
    desk.copy()
    assert order() == before and before[1][0] > 700


@pytest.mark.parametrize("pack", ["flowchart", "states"])
def test_a_restyled_connector_keeps_its_heads_and_dashes_in_another_pack(pack):
    desk = Desk(sketch_of(drawn(two_boxes), "general"))
    everything = frozenset(desk.sketch.strokes)
    desk.edit(
        lambda editor: (styling.set_dashed(editor, everything, True), styling.set_head(editor, everything, 0, "open"))
    )
    desk.do(Edit("Pack", facts={"pack": pack}))
    for _ in range(2):
        (edge,) = edges_of(desk.diagram)
        assert edge.both_ways and desk.diagram.marks(edge.item)[0].dashed
        desk.move()


def test_a_level_connector_stays_level_when_its_node_grows():
    desk = Desk(sketch_of(drawn(two_boxes), "general"))
    desk.edit(lambda editor: moving.resize(editor, 0, editor.frame(editor[0]).grown(20)))
    (edge,) = edges_of(desk.diagram)
    assert np.ptp(desk.diagram.connector(edge.item).course.points.imag) < 1e-6


def test_a_stray_dot_is_no_label():
    sketch = read(drawn(two_boxes))
    (arrow,) = (item for item in sketch.reading if item.label == "arrow")
    sketch.apply(Edit("Draw", {900: Stroke.from_xy([570], [290], id=900)}))
    sketch.reading.apply(Change([], [Item("text", (900,), text=".", of=arrow.key)]))
    assert describe_edges(sketchapp.load_pack().diagram(sketch)) == ["start → finish"]


def test_moving_a_gate_leaves_alone_the_wires_that_it_is_not_on_and_keeps_its_own_on_it():
    desk = Desk(sketch_of(demo_ink("logic"), "logic"))
    editor = desk.editor()
    gate = next(each for each in editor.before if editor.is_node(each) and each.form)
    nets = [each for each in editor.before if editor.is_join(each)]
    own = [net for net in nets if gate.key in (each.key for each in routes.met_by(editor, net))]

    def gaps():
        body = shapely.box(*desk.diagram.box(gate.item))
        return [min(as_line(desk.sketch.strokes[key].points).distance(body) for key in net.strokes) for net in own]

    before, ink = gaps(), dict(desk.sketch.strokes)
    desk.edit(lambda editor: moving.move(editor, gate.strokes, Placement(1, 30 - 110j)))
    assert len(own) > 1 and np.allclose(gaps(), before, atol=3)
    assert all(desk.sketch.strokes[key] is ink[key] for net in nets if net not in own for key in net.strokes)


def test_a_ring_goes_with_the_line_that_it_is_on():
    sketch = read(drawn(lambda pen: pen.write("paint the door red", 400 + 300j)))
    (line,) = sketch.reading
    word = box_around(sketch.strokes[key] for key in line.words[2].strokes)
    ring = drawn(lambda pen: pen.oval(word.centre, word.width + 16, word.height + 20))[0]
    desk = Desk(sketch_of([*sketch.in_order(), replace(ring, id=900)], "general"))
    assert 900 in moving.with_followers(desk.editor(), line.strokes)


def test_a_label_in_the_middle_of_a_connector_stays_in_the_middle():
    def draw(pen):
        two_boxes(pen)
        pen.write("yes", 560 + 275j, 22)

    desk = Desk(sketch_of(drawn(draw), "general"))
    desk.edit(lambda editor: moving.move(editor, editor[0].strokes, Placement(1, -300 + 900j)))
    (edge,) = edges_of(desk.diagram)
    shaft, (label,) = desk.diagram.traced(edge.item).shaft, desk.diagram.reading.texts_of(edge.item)
    assert 0.38 < np.abs(shaft - desk.diagram.box(label).centre).argmin() / len(shaft) < 0.55
