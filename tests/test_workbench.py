import csv
import json
import lzma
import re
import socket
import subprocess
import sys
import time
import warnings
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier

import sketchapp
from sketchapp.classifiers import registry
from sketchapp.classifiers.boosting import BoostedTree, LADTree
from sketchapp.classifiers.selection import relieff
from sketchapp.ink.geometry import Box
from sketchapp.ui.collecting import CollectingApp
from sketchapp.ui.labelling import LabellingApp
from sketchapp.workbench import running
from sketchapp.workbench.datasets import Split
from sketchapp.workbench.project import Project
from sketchapp.workbench.statistics import corrected_t_test, tukey_half_width, weighted_mean
from tests.conftest import missing
from tests.drawing import as_page, demo_ink, drawn, glyph, read, run, summary, two_boxes, write_pages
from tests.driver import Driver
from tests.test_learning import GLYPHS

PROJECT = """
[[template]]
name = "storm"
prompt = "Draw two linked boxes, and lightning under them."
labels = ["text", "shape/node/rectangle", "shape/arrow", "shape/weather/bolt"]
"""


@pytest.fixture
def symbols(tmp_path):
    return write_pages(
        tmp_path / "marks.jsonl",
        [as_page(glyph(name, seed), name, f"w{seed % 3}") for name in GLYPHS for seed in range(12)],
    )


@pytest.fixture
def diagrams(tmp_path):
    pages = []
    for seed, pack in enumerate(("general", "uml", "flowchart")):
        sketch = read(demo_ink(pack, seed), pack)
        pages.append(as_page(sketch.in_order(), writer=pack, name=f"<{pack}>"))
        pages[-1].labels = sketch.reading
    return write_pages(tmp_path / "diagrams.jsonl", pages)


def evaluate(capsys, tmp_path, *options):
    status, _, err = run(capsys, "evaluate", *options, "--out", tmp_path / "report.html", "--jobs", 1)
    assert status == 0, err
    return json.loads((tmp_path / "report.json").read_text())


def test_from_collecting_through_labelling_and_export_to_a_working_pack(tmp_path, capsys):
    assert "project.toml" in run(capsys, "collect", folder := tmp_path / "study")[1] and Project(folder).templates
    (folder / "project.toml").write_text(PROJECT)
    for participant in (1, 2, 3):
        with Driver(CollectingApp(Project(folder), participant)) as driver:
            driver.draw([*drawn(two_boxes, participant), *glyph("bolt", participant, 570 + 560j)])
            driver.settle()
            assert not any(map(driver.stage.is_clean, driver.sketch.strokes))
            driver.tap("Finish", "Close")
    drawings = Project(folder).finished()
    assert [drawing.path.stat().st_mode & 0o222 for drawing in drawings] == [0] * 3

    with Driver(LabellingApp(drawings)) as driver:
        for turn in range(3):
            driver.settle()
            assert [group.label for group in driver.app.groups][:5] == ["shape/node/rectangle", "text"] * 2 + [
                "shape/arrow"
            ]
            driver.drag(
                driver.sketch.in_order()[-1].points[:1]
                if turn
                else Box.at(570 + 560j, 150, 170).places([0, 1, 1 + 1j, 1j])
            )
            driver.tap("shape/weather/bolt", "Accept and go on")

    (folder / "project.toml").write_text(
        PROJECT.replace("shape/weather/bolt", "shape/sky/bolt").replace('"shape/arrow", ', "")
    )
    run(capsys, "features", folder, tmp_path / "table.csv", "--features", "size", "chord", "--participants", "2")
    rows = list(csv.DictReader((tmp_path / "table.csv").open()))
    assert len(rows[0]) == 3 + 21 + 3 and {row["participant"] for row in rows} == {"2"}
    assert [(row["path"], row["kind"]) for row in rows[-2:]] == [("shape/arrow", "shape"), ("shape/sky/bolt", "shape")]

    assert run(capsys, "train", "storm", folder)[0] == 0
    reading = sketchapp.load_pack("storm").recognize([*drawn(two_boxes, 9), *glyph("bolt", 9, 570 + 560j)])
    assert summary(reading) == ["rectangle", "start", "rectangle", "finish", "arrow", "bolt"]


def test_every_symbol_recogniser_learns_three_plain_symbols(symbols, tmp_path, capsys):
    (section,) = evaluate(capsys, tmp_path, symbols, "--task", "symbol", "--recognisers", "all")["sections"]
    assert list(section["recognisers"]) == registry.names_for("symbol")
    assert [name for name, own in section["recognisers"].items() if own["mean"] < 75] == []


def test_every_divider_beats_guessing(diagrams, tmp_path, capsys):
    (section,) = evaluate(capsys, tmp_path, diagrams, "--recognisers", "all", "--split", "random", "--folds", 2)[
        "sections"
    ]
    assert [name for name, own in section["recognisers"].items() if own["mean"] < 70] == []
    assert section["recognisers"]["network"]["mean"] == 100 and section["tukey_half_width"] > 0


@pytest.mark.parametrize("method", ["relieff", "merged", "wrapper"])
def test_search_and_selection_happen_inside_each_fold(diagrams, tmp_path, capsys, method):
    (section,) = evaluate(
        capsys, tmp_path, diagrams, "--recognisers", "bayes", "--search", "--select", method, "--keep", 2
    )["sections"]
    own = section["recognisers"]["bayes"]
    assert (sum(own["features"].values()), sum(own["parameters"].values())) == (6, 3)


def test_the_report_stands_alone_in_a_browser(browser, diagrams, tmp_path, capsys):
    figures = evaluate(
        capsys, tmp_path, diagrams, "--recognisers", "entropy", "bayes", "--curve", "--split", "folds", "--folds", 3
    )
    assert list(figures["curves"]["bayes"]) == ["10%", "30%", "50%", "70%", "90%"]
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert not re.search(r'(src|href)="(?!data:)', html)
    probe = "<script>onload = () => document.title = [...document.images].map(image => image.naturalWidth > 0)</script>"
    (page := tmp_path / "probed.html").write_text(html + probe, encoding="utf-8")
    shown = subprocess.run(
        [*browser, f"--user-data-dir={tmp_path}/profile", "--dump-dom", page.as_uri()],
        capture_output=True,
        text=True,
        timeout=120,
    ).stdout
    assert re.search("<title>true(,true){2,}</title>", shown) and "&gt;: " in shown


def test_an_interrupted_run_resumes(symbols, tmp_path, capsys, monkeypatch):
    done, run_job = [], running.run_job

    def counted(*job):
        done.append(job[0])
        if len(done) == 3:
            raise KeyboardInterrupt
        return run_job(*job)

    monkeypatch.setattr(running, "run_job", counted)
    options = (symbols, "--task", "symbol", "--recognisers", "rubine", "dollar")
    assert run(capsys, "evaluate", *options, "--out", tmp_path / "report.html", "--jobs", 1)[0] == 130
    evaluate(capsys, tmp_path, *options)
    assert done == [0, 1, 2, 2, 3, 4, 5]


def test_combinations_borrow_their_members_and_say_what_they_would_alone(tmp_path, monkeypatch):
    random = np.random.default_rng(0)
    table = random.normal(size=(160, len(registry.COLUMNS["divider"]) + 1))
    truths = (table[:, 0] + random.normal(size=len(table)) > 0).astype(int)
    split = Split("noise", "halves", np.arange(80), np.arange(80, 160))
    names = ["ladtree", "vote", "stack", "second-pass"]
    sizes = []

    def fit_briefly(tree, table, truths):
        sizes.append(len(table))
        BoostedTree._fit(tree.set_params(rounds=5), table, truths)

    monkeypatch.setattr(LADTree, "_fit", fit_briefly)
    data = SimpleNamespace(task="divider", table=table, truths=truths)
    outcomes = running.run_jobs(data, [running.Job(name, split, {}) for name in names], tmp_path, 1, None, int)
    assert sizes == [80, 40, 40]  # once for all four, and the stack's two inner folds
    for name, outcome in zip(names, outcomes, strict=True):
        with warnings.catch_warnings(action="ignore"):
            alone = registry.build(name, "divider").fit(table[split.train], truths[split.train])
        assert outcome["said"] == alone.predict(table[split.test]).tolist()
        assert outcome["fit_seconds"] >= outcomes[0]["fit_seconds"]


def test_an_svm_learns_a_class_that_has_one_example():
    truths = np.array([0] * 6 + [1] * 6 + [2])
    table = truths[:, None] + np.random.default_rng(0).normal(0, 0.1, (len(truths), len(registry.COLUMNS["symbol"])))
    assert registry.build("svm", "symbol").fit(table, truths).predict_proba(table).shape == (len(truths), 3)


def test_a_dask_cluster_finishes_though_a_worker_is_killed(symbols, tmp_path):
    try:
        import distributed
    except ImportError:
        missing("Dask")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address, dask = f"tcp://127.0.0.1:{port}", [sys.executable, "-m", "dask"]
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    commands = [
        [*dask, "scheduler", *local, "--port", str(port)],
        *[[*dask, "worker", address, *local, "--no-nanny", "--nthreads", "1"]] * 2,
    ]
    processes = [subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) for command in commands]
    try:
        with distributed.Client(address, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        options = [
            "--task",
            "symbol",
            "--recognisers",
            "forest",
            "ensemble",
            "--split",
            "random",
            "--folds",
            "20",
            "--cluster",
            address,
        ]
        processes.append(
            study := subprocess.Popen([sys.executable, "-m", "sketchapp", "evaluate", symbols, *options], cwd=tmp_path)
        )
        while not list(tmp_path.glob("report.folds/*.json")):
            assert study.poll() is None
            time.sleep(0.02)
        processes[1].kill()
        assert study.wait(180) == 0
    finally:
        for process in processes:
            process.kill()
            process.wait()
    (section,) = json.loads((tmp_path / "report.json").read_text())["sections"]
    assert [len(own["folds"]) for own in section["recognisers"].values()] == [20, 20]


def test_a_plug_in_adds_a_recogniser(symbols, tmp_path, capsys, monkeypatch):
    point = SimpleNamespace(
        name="guess", load=lambda: registry.Recipe(lambda task: DummyClassifier(), "Always the same")
    )
    monkeypatch.setattr(registry, "entry_points", lambda group: [point])
    monkeypatch.setattr(registry, "recipes", plugged := registry.recipes.__wrapped__)
    monkeypatch.setattr("sketchapp.workbench.results.recipes", plugged)
    monkeypatch.setattr(running, "recipes", plugged)
    (section,) = evaluate(capsys, tmp_path, symbols, "--task", "symbol", "--recognisers", "guess")["sections"]
    assert section["recognisers"]["guess"]["mean"] == pytest.approx(100 / 3)


def test_a_workbench_recogniser_can_become_a_pack_s(symbols, diagrams, capsys):
    assert (
        run(capsys, "train", "marks", symbols, "--recogniser", "dollar")[0]
        == run(capsys, "train", "mine", diagrams, "--divider", "forest")[0]
        == 0
    )
    assert summary(sketchapp.load_pack("marks").recognize(glyph("ground", 40))) == ["ground"]
    mine = sketchapp.load_pack("mine")
    assert type(mine.knowledge.adapter).__name__ == "Divider"
    assert [item.text for item in mine.recognize(drawn(two_boxes)) if item.is_text] == ["start", "finish"]


@pytest.mark.parametrize("name", ["logitboost", "ladtree"])
def test_a_boosted_pack_opens_without_fitting_and_from_examples_alone(
    symbols, diagrams, home, capsys, monkeypatch, name
):
    def check():
        assert summary(sketchapp.load_pack("marks").recognize(glyph("ground", 40))) == ["ground"]
        reading = sketchapp.load_pack("mine").recognize(drawn(two_boxes))
        assert [item.text for item in reading if item.is_text] == ["start", "finish"]

    assert run(capsys, "train", "marks", symbols, "--recogniser", name)[0] == 0
    assert run(capsys, "train", "mine", diagrams, "--divider", name)[0] == 0
    with monkeypatch.context() as patch:
        patch.delattr(BoostedTree, "_fit")
        check()
    for path in (home / "cache").glob("pack-*.npz"):  # as earlier versions left them
        with np.load(path) as stored:
            examples = {key: values for key, values in stored.items() if "tree." not in key}
        np.savez(path, **examples)
    check()


def test_the_study_tests_each_set_with_its_own_model_and_a_general_one(diagrams, tmp_path, capsys):
    (corpus := tmp_path / "corpus").mkdir()
    sets = ["flowchart", "circuits", "coursework", "statics", "notes"]
    for name in sets:
        for part in ("train", "dev"):
            (corpus / f"{name}.{part}.jsonl.xz").write_bytes(lzma.compress(diagrams.read_bytes()))
    own, general = evaluate(capsys, tmp_path, corpus, "--study", "--recognisers", "entropy", "network")["sections"]
    assert (own["setting"], own["sets"], list(own["recognisers"])) == ("own-domain", sets, ["entropy", "network"])
    assert (general["setting"], general["sets"], list(general["recognisers"])) == ("general", sets, ["entropy"])
    refused = run(capsys, "evaluate", corpus, "--study", "--recognisers", "oak", "--out", tmp_path / "other.html")
    assert refused[0] and "no recogniser called oak" in refused[2]


def test_statistics_against_worked_values():
    # Differences 1, 2, 3: t = 2 / sqrt(1/3 + 1/2), and with two degrees of freedom p = 1 - t / sqrt(2 + t²).
    assert corrected_t_test(np.array([1, 2, 3]), np.zeros(3), 0.5) == pytest.approx(1 - (4.8 / 6.8) ** 0.5)
    # The residual mean square is 1/2, and the studentised range for 2 means and 2 degrees of freedom is 6.085.
    assert tukey_half_width(np.array([[1.0, 2, 3], [0, 0, 0]])) == pytest.approx(6.085 * (0.5 / 3) ** 0.5 / 2, rel=1e-3)
    assert weighted_mean(np.array([5e5, 9e5]), np.array([1e6, 1e6])) == pytest.approx(
        (0.5 / 0.25 + 0.9 / 0.09) / (1 / 0.25 + 1 / 0.09), rel=1e-5
    )


def test_relieff_finds_features_that_matter_only_together():
    table = np.random.default_rng(0).random((400, 5))
    assert set(np.argsort(relieff(table, (table[:, 1] > 0.5) ^ (table[:, 3] > 0.5)))[-2:]) == {1, 3}
