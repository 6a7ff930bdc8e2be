"""Handwriting errors on the dev sets, and errors and speed beside other engines (the `benchmark` extra)."""

import time

import numpy as np

import sketchapp
from benchmarks.common import Corpus, Json, result_of, row, run
from sketchapp.beautify.diagram import is_sure
from sketchapp.engine.loading import as_strokes
from sketchapp.recognition.handwriting.tesseract import picture_of
from sketchapp.recognition.reading import Item, Reading

_FIGURES = ("cer", "cer_caseless", "text_exact")


def _text(page: Json) -> str:
    return str(page["items"][0]["text"])


def errors(corpus: Corpus) -> None:
    loaded = sketchapp.load_pack()
    trained_on = {_text(page).lower() for name in ("words", "lines") for page in corpus.truths(name, "train")}
    row("set", "samples", *_FIGURES)
    for name in ("words", "lines", "characters"):
        truths = [page for page in corpus.truths(name) if name != "characters" or _text(page).isalnum()]
        readings = [loaded.recognize_text(page["strokes"]) for page in truths]
        results = list(map(result_of, truths, readings))
        subsets = {name: truths} | (
            {}
            if name == "characters"
            else {f"{name}, text not in train": [page for page in truths if _text(page).lower() not in trained_on]}
        )
        subsets[f"{name}, sure enough to be typed"] = [
            page for page, reading in zip(truths, readings, strict=True) if all(map(is_sure, reading))
        ]
        for title, subset in subsets.items():
            row(title, len(subset), *map(corpus.scorer.score(subset, results).get, _FIGURES))
    row(
        "flowchart, whole pages",
        len(truths := corpus.truths("flowchart")),
        *map(corpus.score(truths, loaded.recognize).get, _FIGURES),
    )


def peers(corpus: Corpus) -> None:
    """Every 30th dev word, on one core. Drawing the picture is not counted against PP-OCR."""
    from rapidocr import RapidOCR

    ocr = RapidOCR(params={"EngineConfig.onnxruntime.intra_op_num_threads": 1, "Global.log_level": "error"})
    truths = corpus.truths("words")[::30]
    words = [as_strokes(page["strokes"]) for page in truths]
    pictures = {id(word): np.array(picture_of([stroke.points for stroke in word])[0].convert("RGB")) for word in words}

    def pp_ocr(word: list[sketchapp.Stroke]) -> Reading:
        texts = ocr(pictures[id(word)], use_det=False, use_cls=False).txts
        return Reading([Item("text", tuple(range(len(word))), text="".join(texts or ()))])

    engines = {
        "sketchapp": sketchapp.load_pack().recognize_text,
        "PP-OCR": pp_ocr,
        "Tesseract": sketchapp.load_pack(language="eng").recognize_text,
    }
    row("engine", "cer", "ms a word")
    for name, read in engines.items():
        read(words[0])
        started = time.perf_counter()
        readings = list(map(read, words))
        elapsed = time.perf_counter() - started
        row(
            name,
            corpus.scorer.score(truths, list(map(result_of, truths, readings)))["cer"],
            1000 * elapsed / len(words),
        )


if __name__ == "__main__":
    run(__doc__, errors, peers)
