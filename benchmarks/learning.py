"""What corrections and taught symbols achieve, on dev writers."""

import itertools
from collections import defaultdict
from dataclasses import replace
from random import Random

import numpy as np
from sklearn.linear_model import LogisticRegression

import sketchapp
from benchmarks.common import Corpus, fresh_homes, row, run, timed
from sketchapp.classifiers.arrays import squared_distances
from sketchapp.classifiers.ensemble import ensemble_chances, fit_ensemble
from sketchapp.document.sketch import Sketch
from sketchapp.engine.loading import as_strokes
from sketchapp.formats.page import Page
from sketchapp.ink.stroke import Stroke, box_around
from sketchapp.learning.examples import save_example
from sketchapp.learning.pack_file import PackFile
from sketchapp.learning.personal import stroke_cases
from sketchapp.learning.residual import Cases, amended, fit_residual, guard_set
from sketchapp.learning.teaching import fit_pack, from_model, measured, samples_in
from sketchapp.recognition.reading import Item, Reading
from sketchapp.recognition.recogniser import Knowledge, Recogniser

_DRAWS = 4


def _by_writer(corpus: Corpus, name: str) -> dict[str | None, list[Page]]:
    pages = defaultdict(list)
    for page in sketchapp.read_pages(corpus.path(name)):
        pages[page.writer].append(page)
    return pages


def _errors(pages: list[Page]) -> dict[int, tuple[int, int]]:
    """Wrong and all stroke labels on each page, with whatever has been learnt."""
    knowledge, counts = sketchapp.load_pack("logic").knowledge, {}
    for page in pages:
        (recogniser := Recogniser(knowledge)).update(page.sketch.in_order())
        recogniser.finish_mending()
        found = {stroke: item.label for item in recogniser.reading for stroke in item.strokes}
        wrong = [
            found[stroke] != item.label for item in page.labels if item.label != "other" for stroke in item.strokes
        ]
        counts[id(page)] = sum(wrong), len(wrong)
    return counts


def corrections(corpus: Corpus) -> None:
    """Each writer's pages are drawn at random, four times over, and the counts are pooled."""
    row(
        "set",
        "pages learnt",
        "errors on the writer's other pages, before",
        "after",
        "other writers' loss, points",
        "learnt pages right",
    )
    for name in ("coursework", "circuits"):
        homes, writers = fresh_homes(), _by_writer(corpus, name)
        everyone = [page for own in writers.values() for page in own]
        next(homes)
        before = _errors(everyone)
        for count in (1, 3, 5):
            totals = np.zeros((3, 3))
            for writer, draw in (
                (writer, draw) for writer, own in writers.items() if len(own) > count for draw in range(_DRAWS)
            ):
                next(homes)
                learnt = Random(draw).sample(writers[writer], count)
                for page in learnt:
                    save_example("logic", page)
                after = _errors(everyone)
                for page in everyone:
                    totals[2 if any(page is each for each in learnt) else int(page.writer != writer)] += (
                        before[id(page)][0],
                        *after[id(page)],
                    )
            row(
                name,
                count,
                int(totals[0, 0]),
                int(totals[0, 1]),
                100 * (totals[1, 1] - totals[1, 0]) / totals[1, 2],
                100 - 100 * totals[2, 1] / totals[2, 2],
            )


def methods(corpus: Corpus) -> None:
    """Other ways to use three corrected pages, on single strokes before grouping: errors on the writer's, and on
    others'.
    """
    knowledge = sketchapp.load_pack("logic", personal=False).knowledge
    guard = guard_set(knowledge.vocabulary, len(knowledge.vocabulary.labels))

    def nearest(known: Cases, cases: Cases) -> np.ndarray:
        distances = squared_distances(cases.vectors, known.vectors)
        return np.where(
            distances.min(axis=1) < 0.25, known.truths[distances.argmin(axis=1)], cases.scores.argmax(axis=1)
        )

    def refitted(known: Cases, cases: Cases) -> np.ndarray:
        both, weights = Cases.joined(known, guard), [3] * len(known.truths) + [1] * len(guard.truths)
        return (
            LogisticRegression(C=3, max_iter=300)
            .fit(np.hstack([both.vectors, both.scores.clip(-9) / 9]), both.truths, weights)
            .predict(np.hstack([cases.vectors, cases.scores.clip(-9) / 9]))
        )

    ways = {
        "no learning": lambda known, cases: cases.scores.argmax(axis=1),
        "kernel amendment": lambda known, cases: amended(
            fit_residual(known, guard, {}, np.zeros(0, int)), cases.vectors, cases.scores
        ).argmax(axis=1),
        "nearest example": nearest,
        "refitted head": refitted,
    }
    for name in ("coursework", "circuits"):
        writers = {
            writer: [stroke_cases(page, knowledge)[0] for page in own]
            for writer, own in _by_writer(corpus, name).items()
        }
        totals = {way: np.zeros(2, int) for way in ways}
        for writer, draw in (
            (writer, draw) for writer, own in writers.items() if len(own) > 3 for draw in range(_DRAWS)
        ):
            own = Random(draw).sample(writers[writer], len(writers[writer]))
            rest, others = (
                Cases.joined(*own[3:]),
                Cases.joined(*(cases for other in writers.keys() - {writer} for cases in writers[other])),
            )
            for way, predict in ways.items():
                wrong = predict(Cases.joined(*own[:3]), both := Cases.joined(rest, others)) != both.truths
                totals[way] += wrong[: len(rest.truths)].sum(), wrong[len(rest.truths) :].sum()
        for way, counts in totals.items():
            row(name, way, *counts.tolist())


def teaching(corpus: Corpus) -> None:
    """Stroke labels on dev writers. The ten examples a class are drawn at random from train, five times."""
    row("set", "all of train", "ten a class", "seconds to train on ten a class")
    for name in ("unistrokes", "multistrokes", "gates"):
        pages, dev = (list(sketchapp.read_pages(corpus.path(name, part))) for part in ("train", "dev"))
        train, test = ([sample for sample in samples_in(part) if sample.label != "wire"] for part in (pages, dev))
        labels, truths = np.unique([sample.label for sample in train], return_inverse=True)
        table, tested, figures = measured(train), measured(test), []
        for draw in range(6):
            order = np.random.default_rng(draw).permutation(len(train))
            rows = np.concatenate(
                [order[truths[order] == truth][: 10 if draw else None] for truth in range(len(labels))]
            )
            said = labels[ensemble_chances(fit_ensemble(table[rows], truths[rows]), tested).argmax(axis=1)]
            figures.append(
                100
                * float(
                    np.average(
                        said == [sample.label for sample in test], weights=[len(sample.strokes) for sample in test]
                    )
                )
            )
        few = [
            replace(
                pages[0],
                sketch=Sketch(train[at].strokes),
                labels=Reading([Item("shape", tuple(each.id for each in train[at].strokes), train[at].label)]),
            )
            for at in rows
        ]
        row(name, figures[0], float(np.mean(figures[1:])), timed(lambda: fit_pack(PackFile("timed", "general", few))))  # noqa: B023


def _spotted(knowledge: Knowledge, ink: list[Stroke], count: int, label: str) -> str:
    """What became of a symbol that is the first `count` strokes of this ink."""
    (recogniser := Recogniser(knowledge)).update(ink)
    item = recogniser.reading.item_of(ink[0].id)
    is_taught = item and knowledge.vocabulary.symbol(item.label).template
    if is_taught and item.strokes[-1] >= count:
        return "swallowed"
    return "right" if is_taught and (item.label, len(item.strokes)) == (label, count) else "other"


def _with_label(ink: list[Stroke], word: list[Stroke], random: Random) -> list[Stroke]:
    """A real word, at the symbol's right or under it, less than its own height away."""
    box, own = box_around(ink), box_around(word)
    scale = min(max(0.3 * box.height, 18), 40) / max(own.height, 1)
    own = own.moved(0, scale)
    gap = random.uniform(0.3, 0.9) * own.height
    beside = complex(box.right + gap, box.centre.imag - own.height / 2)
    corner = beside if random.random() < 0.6 else complex(box.centre.real - own.width / 2, box.bottom + gap)
    return [*ink, *(Stroke(len(ink) + at, each.points * scale - own.corner + corner) for at, each in enumerate(word))]


def spotting(corpus: Corpus) -> None:
    """On the canvas, from ten examples each of up to 16 symbols: found with exactly their strokes and label."""
    random, general = Random(1), sketchapp.load_pack().knowledge
    words = [page.sketch.in_order() for page in itertools.islice(sketchapp.read_pages(corpus.path("words")), 400)]
    row("set", "symbols", "alone", "with a label", "swallowing some of it")
    for name in ("controls", "signs", "multistrokes", "gates"):
        train, dev = defaultdict(list), defaultdict(list)
        for part, by_label in (("train", train), ("dev", dev)):
            for page in corpus.truths(name, part):
                for item in (item for item in page["items"] if item.get("label") != "wire"):
                    label = item.get("label") or item["text"]
                    by_label[f"my {label}"].append([page["strokes"][at] for at in item["strokes"]])
        labels = [label for label in sorted(train) if len(train[label]) >= 10 and len(dev[label]) >= 6]
        labels = random.sample(labels, min(len(labels), 16))
        pages = [
            Page(label, Sketch(as_strokes(ink)), Reading([Item("shape", tuple(range(len(ink))), label)]))
            for label in labels
            for ink in random.sample(train[label], 10)
        ]
        learnt = from_model(source := PackFile("trial", "general", pages), fit_pack(source))
        knowledge = replace(general, vocabulary=learnt.pack.vocabulary, spotter=learnt.spotter)
        tests = [
            (as_strokes(ink), label) for label in labels for ink in random.sample(dev[label], min(len(dev[label]), 10))
        ]
        alone = [_spotted(knowledge, ink, len(ink), label) for ink, label in tests]
        named = [
            _spotted(knowledge, _with_label(ink, random.choice(words), random), len(ink), label) for ink, label in tests
        ]
        shares = (alone.count("right"), named.count("right"), named.count("swallowed"))
        row(name, len(tests), *(100 * count / len(tests) for count in shares))


if __name__ == "__main__":
    run(__doc__, corrections, methods, teaching, spotting)
