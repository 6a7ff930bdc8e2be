import io

import numpy as np
import pytest
from scipy.special import expit

from benchmarks import dividers
from sketchapp.classifiers import boosting
from sketchapp.classifiers.alternating_tree import Branch, as_arrays, tree_chances
from sketchapp.classifiers.boosting import LADTree, LogitBoost
from sketchapp.classifiers.cuts import NO_CUT, SortedRows
from sketchapp.workbench.tables import as_arff
from tests.conftest import missing

MODELS = pytest.mark.parametrize("make", [LogitBoost, LADTree])


def noisy(classes, count=400, seed=0):
    """Rows whose class depends on products of features, and on luck."""
    random = np.random.default_rng(seed)
    table = random.normal(size=(count, 5)).round(3)
    scores = table[:, :classes] + table[:, 1 : classes + 1] * table[:, :1] + random.normal(0, 0.5, (count, classes))
    return table, scores.argmax(axis=1)


def squared_error(responses, weights):
    means = np.average(responses, axis=1, weights=weights, keepdims=True)
    return (weights * (responses - means) ** 2).sum()


@pytest.mark.parametrize("seed", range(8))
def test_the_best_cut_is_the_one_that_trying_them_all_finds(seed, monkeypatch):
    monkeypatch.setattr("sketchapp.classifiers.cuts._BLOCK", 60)
    random = np.random.default_rng(seed)
    columns, rows = random.integers(0, 9, (5, 40)).astype(float), random.permutation(40)[:25]
    responses, weights = random.normal(size=(1 + seed % 3, 40)), random.random((1 + seed % 3, 40))

    def gain(feature, threshold):
        above = columns[feature, rows] > threshold
        whole, *sides = (squared_error(responses[:, own], weights[:, own]) for own in (rows, rows[above], rows[~above]))
        return whole - sum(sides)

    most = max(gain(feature, value) for feature in range(5) for value in np.unique(columns[feature, rows])[:-1])
    cut = SortedRows(columns, rows).best_cut(responses, weights)
    assert cut.gain == pytest.approx(most) == gain(cut.feature, cut.threshold)


def test_rows_that_are_all_alike_have_no_cut():
    assert SortedRows(np.ones((2, 3)), np.arange(3)).best_cut(np.array([[1.0, 2, 3]]), np.ones((1, 3))) == NO_CUT


def test_a_tree_adds_up_every_node_that_a_row_reaches():
    scores = [np.array([[0, lower], [0, upper]]) for lower, upper in ((-1, 1), (0.5, 2), (0.25, -4))]
    tree = as_arrays([Branch(0, 0, 5, scores[0]), Branch(2, 1, 5, scores[1]), Branch(0, 1, 7, scores[2])], 2)
    chances = tree_chances(tree, np.tile([[5, 6], [6, 6], [6, 8]], (100, 1)))
    assert chances[:, 1] == pytest.approx(np.tile(expit([-1 + 0.25, 1 + 2 + 0.25, 1 + 2 - 4]), 100))


def test_one_round_by_hand():
    # Every chance starts at 1/2, so the responses are 2 and -2. Half of each is added to a class's score.
    table, truths, probes = np.array([[0.0], [1], [3], [4]]), np.array([0, 0, 1, 1]), np.array([[1.9], [2.1]])
    assert LADTree(1).fit(table, truths).predict_proba(probes)[:, 1] == pytest.approx(expit([-2, 2]))
    assert LogitBoost(1, 0.1).fit(table, truths).predict_proba(probes)[:, 1] == pytest.approx(expit([-0.2, 0.2]))


@pytest.mark.parametrize("full_searches", [0, 50])
def test_ladtree_learns_features_that_matter_only_together_and_stumps_cannot(full_searches):
    table = np.random.default_rng(0).random((600, 3))
    truths = (table[:, 0] > 0.4) ^ (table[:, 2] > 0.6)
    assert LADTree(60, full_searches).fit(table[:400], truths[:400]).score(table[400:], truths[400:]) > 0.95
    assert LogitBoost(60).fit(table[:400], truths[:400]).score(table[400:], truths[400:]) < 0.7


def test_ladtree_is_the_same_with_no_room_to_keep_its_sorting(monkeypatch):
    table, truths = noisy(3)
    roomy = LADTree(15).fit(table, truths).predict_proba(table)
    monkeypatch.setattr(boosting, "_KEPT_VALUES", 0)
    assert (LADTree(15).fit(table, truths).predict_proba(table) == roomy).all()


@MODELS
def test_a_fitted_model_is_plain_arrays(make):
    table, truths = noisy(4)
    model = make(20).fit(table, truths)
    np.savez(stored := io.BytesIO(), allow_pickle=False, **model.tree_)
    stored.seek(0)
    assert (tree_chances(np.load(stored), table) == model.predict_proba(table)).all()


@MODELS
@pytest.mark.filterwarnings("error")
def test_awkward_tables(make):
    truths = np.array(["a", "b", "b", "b"])
    assert make(50).fit(np.ones((4, 2)), truths).predict_proba(np.ones((1, 2)))[0] == pytest.approx([0.25, 0.75], 0.05)
    for precision in (np.float32, np.float64):
        low = np.nextafter(precision(1), precision(2))
        neighbours = np.array([[low], *[[np.nextafter(low, precision(2))]] * 3])
        assert make(1000).fit(neighbours, truths).predict(neighbours).tolist() == truths.tolist()
    with pytest.raises(ValueError, match="missing or infinite"):
        make().fit(np.array([[0], [1], [np.nan], [2]]), truths)


@pytest.mark.parametrize(("model", "classes"), [(LogitBoost(60, 0.5), 2), (LogitBoost(30), 4), (LADTree(20), 4)])
def test_weka_gives_the_same_probabilities(program, model, classes):
    if not dividers.WEKA.exists():
        missing("Weka")
    program("javac")
    table, truths = noisy(classes)
    rows = [
        (["writer", "page", "0"], list(map(str, values)), ["", str(truth), ""])
        for values, truth in zip(table, truths, strict=True)
    ]
    folds = np.arange(len(table)) % 2
    theirs = dividers.by_weka(model, as_arff(rows, list("abcde")), "label", folds).chances
    differences = np.abs(dividers.by_us(model, table, truths, folds).chances - theirs).max(axis=1)
    # Two tests can part the training rows alike, and then rounding chooses. A few other rows fall between them.
    assert np.mean(differences < 1e-6) > 0.97
