"""The worked example of a pack in a package of its own, found by the entry point that its pyproject.toml gives."""

import sys
import tomllib
from pathlib import Path

import pytest

from sketchapp import packs
from sketchapp.engine.loading import best_pack
from tests.drawing import as_page, demo_ink, diagram_of, drawn, read, run, write_pages

EXAMPLE = Path(__file__).parents[1] / "examples" / "military"


@pytest.fixture
def military(tmp_path, monkeypatch):
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    ((group, entries),) = project["entry-points"].items()
    (info := tmp_path / "site" / "sketchapp_military-1.0.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text(f"Name: {project['name']}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[{group}]\n" + "".join(f"{name} = {to}\n" for name, to in entries.items()))
    for folder in (info.parent, EXAMPLE):
        monkeypatch.syspath_prepend(folder)
    packs._outside.cache_clear()
    yield packs.installed_packs()["military"]
    packs._outside.cache_clear()
    for name in [name for name in sys.modules if name.startswith("sketchapp_military")]:
        del sys.modules[name]


@pytest.mark.parametrize("seed", range(1, 4))
def test_units_are_exported_as_a_table(military, tmp_path, capsys, seed):
    source = write_pages(tmp_path / "map.jsonl", [as_page(drawn(military.demo, seed))])
    assert run(capsys, "convert", source, tmp_path / "units.csv", "--pack", "auto", "--guess")[0] == 0
    assert (tmp_path / "units.csv").read_text().splitlines() == [
        "unit,side,arms,echelon",
        "north,friendly,infantry,battalion",
        "hill,friendly,artillery,company",
        "river,hostile,armour,brigade",
    ]


def test_units_are_shown_clean_and_checked(military):
    def draw(pen):
        military.demo(pen)
        for corners in ((160 + 520j, 340 + 520j), (340 + 520j, 340 + 640j), (160 + 520j, 160 + 640j, 340 + 640j)):
            pen.lines(*corners)
        for x in (228, 250, 272):
            pen.scribble(x + 503j, 7, 7)

    diagram = diagram_of(read(drawn(draw), "military"))
    insight = military.explain(diagram, {})
    assert insight.table[-1] == ["", "friendly", "", "platoon"]
    assert [problem.message for problem in insight.problems] == ["This unit has no arms"]
    assert all(diagram.is_clean(item) for item in diagram.reading)


def test_the_other_packs_are_chosen_as_before(military):
    assert [best_pack(demo_ink(name)) for name in ("logic", "flowchart", "euler")] == ["logic", "flowchart", "euler"]
