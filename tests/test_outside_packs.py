"""Packs that other packages add by entry point, sound and broken."""

import sys

import pytest

import sketchapp
from sketchapp import packs
from sketchapp.engine.loading import best_pack
from sketchapp.errors import SketchError
from tests.drawing import as_page, demo_ink, drawn, run, two_boxes, write_pages

MODULE = """
from dataclasses import replace
from sketchapp.packs import bundled_packs
from sketchapp.packs.pack import Button, Buttons, Choice, Field, Insight
from sketchapp.recognition.vocabulary import Vocabulary

general = bundled_packs()["general"]

def explain(diagram, inputs):
    count = int(inputs.get("count", 0))
    buttons = Buttons((Button("More", {"count": str(count + 1)}), Button("Again", {"count": None})))
    controls = [buttons, Choice("unit", "Unit", ("cm", "in"), inputs.get("unit", "cm")), Field("who", "Owner")]
    part = Insight([f"{count} {inputs.get('unit')} {inputs.get('who')}"], title="Totals")
    return Insight(controls=controls, pictures=[diagram.ink(next(iter(diagram.reading)))], parts=[part])

PAIRS = replace(general, name="pairs", title="Pairs", explain=explain,
                fit=lambda diagram: 0.99 * (len(diagram.labelled("rectangle", "diamond", "ellipse")) == 2))
FAULTY = replace(general, name="faulty", title="Faulty", fit=lambda diagram: 1 / 0, demo=lambda pen: 1 / 0,
                 exports={".csv": lambda diagram: 1 / 0})
HEADLESS = replace(general, name="headless", vocabulary=Vocabulary("headless", general.vocabulary.symbols))
"""
ENTRIES = """[sketchapp.packs]
pairs = trial_packs:PAIRS
faulty = trial_packs:FAULTY
headless = trial_packs:HEADLESS
misnamed = trial_packs:PAIRS
logic = trial_packs:PAIRS
no-pack = trial_packs:explain
absent = no_such_module:PACK
"""


@pytest.fixture
def installed(tmp_path, monkeypatch):
    (info := tmp_path / "site" / "trial_packs-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: trial-packs\nVersion: 1\n")
    (info / "entry_points.txt").write_text(ENTRIES)
    (info.parent / "trial_packs.py").write_text(MODULE)
    monkeypatch.syspath_prepend(info.parent)
    packs._outside.cache_clear()
    yield
    packs._outside.cache_clear()
    sys.modules.pop("trial_packs", None)


def test_each_broken_pack_is_named_with_its_cause_and_spoils_no_other(installed, capsys):
    assert packs.broken_packs().keys() == {"misnamed", "logic", "no-pack", "absent"}
    assert packs.installed_packs()["logic"] is packs.bundled_packs()["logic"]
    with pytest.raises(SketchError, match="'absent' of the package trial-packs cannot be used.*no_such_module"):
        sketchapp.load_pack("absent")
    status, out, _ = run(capsys, "packs")
    assert status == 0 and "another pack has its name" in out and "pairs " in out


def test_a_packs_own_fit_is_heard_among_broken_ones(installed):
    assert best_pack(drawn(two_boxes)) == "pairs"
    assert best_pack(demo_ink("logic")) == "logic"


def test_a_failing_export_names_the_pack_and_writes_nothing(installed, tmp_path, capsys):
    source = write_pages(tmp_path / "in.jsonl", [as_page(drawn(two_boxes))])
    status, _, err = run(capsys, "convert", source, tmp_path / "out.csv", "--pack", "faulty")
    assert status and "the installed pack 'faulty' failed to write .csv: ZeroDivisionError" in err
    assert not (tmp_path / "out.csv").exists()


def test_packs_are_listed_by_group(installed):
    groups = list(dict.fromkeys(pack.group for pack in packs.installed_packs().values()))
    assert groups[0] == "Everyday" and groups[-2:] == ["Maths and circuits", "Added"]


def test_the_panels_controls_reach_the_pack(installed, driver):
    driver.draw(drawn(two_boxes))
    driver.tap("Packs", "Faulty")
    driver.settle()
    driver.tap("Pairs", "Close", "What it means")

    def after(*names):
        for name in names:
            driver.settle()
            driver.tap(name)
        driver.settle()
        return driver.app.meaning.insight.parts[0].lines

    assert after("More", "More", "in") == ["2 in None"]
    driver.tap("Owner")
    driver.type("Ada")
    driver.key("return")
    assert after("Again") == ["0 in Ada"]
