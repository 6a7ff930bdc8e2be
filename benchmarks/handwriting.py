"""Handwriting on the dev sets: errors, what is typed, learning, and speed beside PP-OCR (the `benchmark` extra)."""

import gc
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from random import Random

import numpy as np

import sketchapp
from benchmarks.common import Corpus, Json, result_of, row, run
from sketchapp.beautify.diagram import doubtful_words
from sketchapp.document.sketch import Sketch
from sketchapp.engine.loading import LoadedPack, as_strokes
from sketchapp.formats.ink_pages import reading_record
from sketchapp.ink.stroke import Stroke
from sketchapp.learning.handwriting import guarded_fit, is_borne_out, with_changes, words_in
from sketchapp.learning.recomposing import Line
from sketchapp.recognition.handwriting.alphabet import readable_spelling
from sketchapp.recognition.handwriting.interface import Context
from sketchapp.recognition.handwriting.network import Network
from sketchapp.recognition.handwriting.reader import StrokeReader
from sketchapp.recognition.handwriting.tesseract import picture_of
from sketchapp.recognition.reading import Correction, Item, Reading
from sketchapp.training.corpus import load_set
from sketchapp.training.handwriting import calibration

_FIGURES = ("cer", "cer_caseless", "text_exact")
_FOLDS = 4
_CORRECTED = 15  # lines a writer


def _text(page: Json) -> str:
    return str(page["items"][0]["text"])


def _lines(page: Json) -> list[Json]:
    return [item for item in page["items"] if "text" in item]


def _ink(page: Json, item: Json) -> list[Stroke]:
    return as_strokes(page["strokes"][at] for at in sorted(item["strokes"]))


def errors(corpus: Corpus) -> None:
    """Each sample by itself, as `recognize --as text` reads it."""
    loaded = sketchapp.load_pack()
    row("set", "samples", *_FIGURES)
    for name in ("words", "lines", "characters", "maths"):
        truths = [page for page in corpus.truths(name) if name != "characters" or _text(page).isalnum()]
        row(name, len(truths), *map(corpus.score(truths, loaded.recognize_text).get, _FIGURES))
    truths = corpus.truths("flowchart")
    row("flowchart, whole pages", len(truths), *map(corpus.score(truths, loaded.recognize).get, _FIGURES))


def twins(corpus: Corpus) -> None:
    """Errors in single letters and digits, whatever their case, if those of one shape count as one."""
    loaded, same = sketchapp.load_pack(), str.maketrans("oliqg", "01199")
    pages = [page for page in corpus.truths("characters") if _text(page).isalnum()]
    read = ["".join(line.text or "" for line in loaded.recognize_text(page["strokes"])) for page in pages]
    pairs = zip(map(_text, pages), read, strict=True)
    wrong = [_edits(corpus, *(text.lower().translate(same) for text in pair)) for pair in pairs]
    row("with o as 0; l and i as 1; q and g as 9", 100 * float(np.mean(wrong)))


def _given_lines(loaded: LoadedPack, page: Json) -> Json:
    """The page as it is read when its grouping is right."""
    sketch = Sketch(as_strokes(page["strokes"]))
    sketch.corrections = {
        sketch.new_id(): Correction(tuple(sorted(item["strokes"])), item["kind"]) for item in page["items"]
    }
    return result_of(page, loaded.read_sketch(sketch))


def notebooks(corpus: Corpus) -> None:
    """What is typed for each writer is decided by a calibration that was fitted to the other writers."""
    loaded, truths = sketchapp.load_pack(), corpus.truths("notes")
    pages = load_set(corpus.folder / "ink", "notes", "dev")
    cases, writers = list(calibration.cases_in(pages)), sorted({page.writer for page in pages})
    results, words = [], Counter()
    for left_out in (writers[fold::_FOLDS] for fold in range(_FOLDS)):
        fit = calibration.fitted([case for case in cases if case.writer not in left_out])
        for truth, page in zip(truths, pages, strict=True):
            if page.writer in left_out:
                with calibration.in_use(fit):
                    sketch = Sketch(as_strokes(truth["strokes"]))
                    sketch.reading = loaded.read_sketch(sketch)
                canvas = loaded.diagram(sketch)
                clean = {item.key for item in sketch.reading if canvas.is_clean(item)}
                results.append({"id": truth["id"], **reading_record(sketch.reading, sketch.strokes, clean)})
                for line in (item for item in sketch.reading if item.is_text):
                    for at, is_right in enumerate(calibration.right_words(page, line)):
                        words[bool(canvas.marks(line)) and at not in doubtful_words(line), is_right] += 1
    figures = ("cer_plain", "cer_maths", "typed", "typed_cer")
    row("pieces", "count", *figures)
    given = [_given_lines(loaded, page) for page in truths]
    for title, subset, read in [
        ("all", truths, results),
        ("in English", [page for page in truths if page["language"] == "en"], results),
        ("in other languages", [page for page in truths if page["language"] != "en"], results),
        ("all, given the true lines", truths, given),
    ]:
        row(title, len(subset), *map(corpus.scorer.score(subset, read).get, figures))
    typed = words[True, True] + words[True, False]
    row("words typed, counting partly typed lines; right", 100 * typed / words.total(), 100 * words[True, True] / typed)


def _edits(corpus: Corpus, truth: str, read: str) -> int:
    scorer = corpus.scorer
    return int(scorer.edits(*(scorer.caseless(scorer.tokens(text)) for text in (truth, read))))


def _wrong(corpus: Corpus, loaded: LoadedPack, pages: list[Json]) -> np.ndarray:
    """The wrong characters in each line, whatever their case."""
    wrong = []
    for page in pages:
        read = {min(item["strokes"]): item.get("text", "") for item in _given_lines(loaded, page)["items"]}
        wrong += [_edits(corpus, line["text"], read[min(line["strokes"])]) for line in _lines(page)]
    return np.array(wrong)


def _wrong_alone(corpus: Corpus, loaded: LoadedPack, lines: list[tuple[Json, Json]]) -> np.ndarray:
    """The same, with each line read by itself."""
    read = (loaded.knowledge.reader.read(_as_line(page, line, "").paths, Context()).text for page, line in lines)
    return np.array([_edits(corpus, line["text"], text) for (_, line), text in zip(lines, read, strict=True)])


def writers(corpus: Corpus) -> None:
    """Errors on a writer's other lines, before and after they correct some. Each had 30 lines or more.

    The corrected lines are drawn from those that were misread, and if there are too few, from the rest. The others are
    read on their pages, which teach the reader too, and each by itself.
    """
    loaded, by_writer, totals = sketchapp.load_pack(), defaultdict(list), np.zeros(4, int)
    for page in corpus.truths("notes"):
        by_writer[page["writer"]].append(page)
    row("writer", "on their pages: before", "after", "by themselves: before", "after", "seconds to fit")
    for writer, pages in by_writer.items():
        lines = [(page, line) for page in pages for line in _lines(page)]
        if len(lines) >= 2 * _CORRECTED:
            before = _wrong(corpus, loaded, pages)
            wordy = [at for at, (_, line) in enumerate(lines) if len(line["text"]) > 3]
            chosen = sorted(Random(0).sample(wordy, len(wordy)), key=(before == 0).__getitem__)[:_CORRECTED]
            started = time.process_time()
            taught = replace(loaded, knowledge=replace(loaded.knowledge, reader=_taught(lines[at] for at in chosen)))
            seconds = time.process_time() - started
            alone = [_wrong_alone(corpus, each, lines) for each in (loaded, taught)]
            wrong = [int(np.delete(counts, chosen).sum()) for counts in (before, _wrong(corpus, taught, pages), *alone)]
            totals += wrong
            row(writer, *wrong, seconds)
    row("all", *totals)
    row("per cent fewer: on their pages, by themselves", *(100 * (1 - totals[1::2] / totals[::2])).tolist())


def _as_line(page: Json, item: Json, text: str) -> Line:
    return Line([stroke.points for stroke in _ink(page, item)], readable_spelling(text))


def _taught(chosen: Iterable[tuple[Json, Json]]) -> StrokeReader:
    lines = list(filter(is_borne_out, (_as_line(page, item, item["text"]) for page, item in chosen)))
    network = Network(with_changes(guarded_fit(lines, [], {})))
    return StrokeReader(words_in(lines), network, tuple(line.spelling for line in lines))


def edits(corpus: Corpus) -> None:
    """How often a text is taken as a lesson: the true text of a line, and that text after an edit."""
    random, taken = Random(0), defaultdict(list)
    lines = [(page, line) for page in corpus.truths("notes") for line in _lines(page) if "$" not in line["text"]]
    words = [word for _, line in lines for word in line["text"].split() if word.isalpha() and len(word) > 3]
    for page, line in lines[::2]:
        own, other = line["text"].split(), random.choice(words)
        longest = max(own, key=len)
        texts = {"true": line["text"], "a word added": f"{line['text']} {other}"}
        if longest != other:
            texts["a word replaced"] = line["text"].replace(longest, other, 1)
        if len(own) > 1 and len(longest) > 3:
            texts["a word removed"] = line["text"].replace(longest, "", 1)
        for kind, text in texts.items():
            taken[kind].append(is_borne_out(_as_line(page, line, text)))
    for kind, answers in taken.items():
        row(kind, len(answers), 100 * float(np.mean(answers)))


def peers(corpus: Corpus) -> None:
    """Every third plain notebook line by itself, on one core. Drawing its picture is not counted against PP-OCR."""
    from rapidocr import RapidOCR

    ocr = RapidOCR(params={"EngineConfig.onnxruntime.intra_op_num_threads": 1, "Global.log_level": "error"})
    found = [(page, line) for page in corpus.truths("notes") for line in _lines(page) if "$" not in line["text"]][::3]
    lines = [_ink(page, line) for page, line in found]
    truths = [
        {"id": at, "strokes": [page["strokes"][stroke] for stroke in sorted(line["strokes"])]}
        | {"items": [{"kind": "text", "text": line["text"], "strokes": list(range(len(line["strokes"])))}]}
        for at, (page, line) in enumerate(found)
    ]
    pictures = {id(ink): np.array(picture_of([stroke.points for stroke in ink])[0].convert("RGB")) for ink in lines}

    def pp_ocr(ink: list[Stroke]) -> Reading:
        texts = ocr(pictures[id(ink)], use_det=False, use_cls=False).txts
        return Reading([Item("text", tuple(range(len(ink))), text="".join(texts or ()))])

    ours = sketchapp.load_pack().recognize_text
    formulas = [as_strokes(page["strokes"]) for page in corpus.truths("maths")[::3]]
    gc.freeze()  # or the collector's passes over the corpus would be timed too
    row("engine", "cer_caseless", "ms a line")
    for name, read in {"sketchapp": ours, "PP-OCR": pp_ocr}.items():
        read(lines[0])
        started = time.process_time()
        readings = list(map(read, lines))
        elapsed = time.process_time() - started
        figures = corpus.scorer.score(truths, list(map(result_of, truths, readings)))
        row(name, figures["cer_caseless"], 1000 * elapsed / len(lines))
    times = []
    for ink in formulas:
        started = time.process_time()
        ours(ink)
        times.append(1000 * (time.process_time() - started))
    row("ms a formula: median, 99th percentile, worst", *np.percentile(times, [50, 99, 100]).tolist())


if __name__ == "__main__":
    run(__doc__, errors, twins, notebooks, writers, edits, peers)
