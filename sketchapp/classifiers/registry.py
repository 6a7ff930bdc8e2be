"""Every recogniser by name. A plug-in adds a Recipe under the entry-point group `sketchapp.recognisers`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import entry_points
from typing import Any

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import BaggingClassifier, RandomForestClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from sketchapp.classifiers.boosting import LADTree, LogitBoost
from sketchapp.classifiers.combinations import SecondPass, Stack, Vote
from sketchapp.classifiers.estimators import BundledNetwork, Calibrated, DollarOne, LogisticModelTree, TaughtEnsemble
from sketchapp.classifiers.selection import selection_steps
from sketchapp.errors import SketchError
from sketchapp.features.context import SIMPLE_DIVIDER_FEATURES
from sketchapp.features.symbols import OWN, STANDARD

DIVIDER, SYMBOL = "divider", "symbol"
# The names of the first columns of each task's table.
COLUMNS = {DIVIDER: STANDARD, SYMBOL: (*STANDARD, *(f"joined_{name}" for name in OWN))}
_SEARCH_FOLDS = 3
_VOTERS = ("bayes", "ladtree", "mlp", "lmt")
_RUBINE = (
    "start_cosine", "start_sine", "diagonal", "diagonal_angle", "chord", "chord_cosine", "chord_sine", "length",
    "total_turn", "absolute_turn", "squared_turn", "squared_speed", "duration",
)  # fmt: skip


@dataclass(frozen=True)
class Recipe:
    """How to make a recogniser, and what it is to be fed."""

    make: Callable[[str], Any]  # from a task to an unfitted scikit-learn classifier that has predict_proba
    about: str
    tasks: tuple[str, ...] = (DIVIDER, SYMBOL)
    grid: Mapping[str, Sequence[Any]] = field(default_factory=dict)  # parameters to search
    features: tuple[str, ...] | None = None  # by default it gets the whole library, scaled
    whole_table: bool = False  # whether it takes the task's table just as it is
    scaled: bool = True  # whether its features are squashed and standardised, which thresholds have no need of
    members: tuple[str, ...] = ()  # the recognisers that it is made of, if it makes a `Combination`


_BUILT_IN = {
    "logitboost": Recipe(
        # A round fits a stump to each class, and symbols come in many classes.
        lambda task: LogitBoost(5000 if task == DIVIDER else 125),
        "LogitBoost on decision stumps",
        grid={"shrinkage": (0.03, 0.1, 0.3)},
        scaled=False,
    ),
    "ladtree": Recipe(
        lambda task: LADTree() if task == DIVIDER else LADTree(150, full_searches=0),
        "LADTree: an alternating decision tree, grown by LogitBoost",
        grid={"rounds": (50, 150, 1500)},
        scaled=False,
    ),
    "forest": Recipe(
        lambda _: RandomForestClassifier(random_state=0), "Random forest", grid={"max_features": ("sqrt", 0.3)}
    ),
    "bagging": Recipe(
        lambda _: BaggingClassifier(random_state=0), "Bagged decision trees", grid={"n_estimators": (10, 30)}
    ),
    "svm": Recipe(
        lambda _: Calibrated(SVC(C=5), cv=2, ensemble=False),
        "Support vector machine, RBF kernel",
        grid={"estimator__C": (1, 5, 30)},
    ),
    "mlp": Recipe(
        lambda _: MLPClassifier(alpha=0.01, max_iter=80, random_state=0),
        "Multilayer perceptron",
        grid={"alpha": (0.001, 0.1, 1)},
    ),
    "lmt": Recipe(
        lambda _: LogisticModelTree(),
        "Logistic model tree. Stand-in: logistic regression in a small tree's leaves",
        grid={"leaves": (2, 6, 12)},
    ),
    "bayes": Recipe(
        lambda _: GaussianNB(var_smoothing=0.01),
        "Bayesian network. Stand-in: Gaussian naive Bayes",
        grid={"var_smoothing": (0.001, 0.01, 0.1)},
    ),
    "vote": Recipe(
        lambda _: Vote(), "Mean probability of bayes, ladtree, mlp and lmt, as in Rata.SSR", members=_VOTERS
    ),
    "stack": Recipe(lambda _: Stack(), "The same four, stacked under logistic regression", members=_VOTERS),
    "entropy": Recipe(
        lambda _: DecisionTreeClassifier(max_depth=1), "One threshold on entropy", (DIVIDER,), features=("entropy",)
    ),
    "simple": Recipe(
        lambda _: DecisionTreeClassifier(max_leaf_nodes=16, random_state=0),
        "A small tree on eight cheap features",
        (DIVIDER,),
        {"max_leaf_nodes": (8, 16, 32)},
        SIMPLE_DIVIDER_FEATURES,
    ),
    "second-pass": Recipe(
        lambda _: SecondPass(), "ladtree, then the second pass for arrowheads", (DIVIDER,), members=("ladtree",)
    ),
    "network": Recipe(
        lambda _: BundledNetwork(),
        "The app's graph network, as shipped: it is not refitted",
        (DIVIDER,),
        whole_table=True,
    ),
    "rubine": Recipe(
        lambda _: LinearDiscriminantAnalysis("lsqr", 1e-4),
        "Rubine's linear classifier on 13 features",
        (SYMBOL,),
        features=tuple(f"joined_{name}" for name in _RUBINE),
    ),
    "dollar": Recipe(
        lambda _: DollarOne(),
        "$1 templates, with the best angle in closed form",
        (SYMBOL,),
        {"templates": (10, 30, 100)},
        whole_table=True,
    ),
    "ensemble": Recipe(
        lambda _: TaughtEnsemble(), "The app's recogniser of taught symbols", (SYMBOL,), whole_table=True
    ),
}


@cache
def recipes() -> dict[str, Recipe]:
    """The built-in recognisers and those of plug-ins, by name."""
    return _BUILT_IN | {point.name: point.load() for point in entry_points(group="sketchapp.recognisers")}


def names_for(task: str) -> list[str]:
    """The recognisers that can do this task."""
    return [name for name, recipe in recipes().items() if task in recipe.tasks]


def _squashed(table: np.ndarray, columns: list[int]) -> np.ndarray:
    return np.arcsinh(table[:, columns])


def _unchanged(table: np.ndarray, columns: list[int]) -> np.ndarray:
    return table[:, columns]


def build(name: str, task: str, search: bool = False, select: str | None = None, keep: int = 20) -> Pipeline:
    """An unfitted classifier of the task's table. Fitting it includes any `search` of its grid, and `select`ion."""
    if name not in names_for(task):
        raise SketchError(f"there is no {task} recogniser called {name!r}; there are {', '.join(names_for(task))}")
    recipe, steps = recipes()[name], list[tuple[str, Any]]()
    classifier = recipe.make(task)
    if recipe.members:
        classifier.set_params(members=[build(member, task, search, select, keep) for member in recipe.members])
    elif not recipe.whole_table:
        columns = [COLUMNS[task].index(feature) for feature in recipe.features or COLUMNS[task]]
        steps += [
            ("columns", FunctionTransformer(_squashed if recipe.scaled else _unchanged, kw_args={"columns": columns})),
            ("scale", StandardScaler() if recipe.scaled else "passthrough"),
        ]
        if select and not recipe.features:
            steps += selection_steps(select, keep)
    if search and recipe.grid:
        classifier = GridSearchCV(classifier, dict(recipe.grid), cv=_SEARCH_FOLDS)
    return Pipeline([*steps, ("classify", classifier)])
