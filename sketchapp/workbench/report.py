"""The report: one HTML file that needs no other."""

import base64
import io
from collections.abc import Iterable, Sequence
from dataclasses import replace
from html import escape

from matplotlib.figure import Figure

from sketchapp.document.sketch import Sketch
from sketchapp.formats import svg
from sketchapp.formats.picture import Picture
from sketchapp.workbench.results import BadPage, Json, Section

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1f2430; max-width: 1100px; margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse; margin: 1em 0; font-variant-numeric: tabular-nums }
th, td { padding: .25em .7em; border-bottom: 1px solid #dfe2e8; text-align: right }
th:first-child, td:first-child { text-align: left }
img { max-width: 100% } figure { display: inline-block; margin: .5em }
figure img { width: 330px; height: 260px; object-fit: contain }
summary { cursor: pointer; margin: .3em 0 } details { overflow-x: auto } figcaption, .note { color: #646b7a }
"""
_BLUE, _RED = "#3b5bdb", "#d62728"


def _table(head: Iterable[object], rows: Iterable[Iterable[object]]) -> str:
    def cells(tag: str, values: Iterable[object]) -> str:
        texts = (
            "–" if value is None else f"{value:.2f}" if isinstance(value, float) else str(value) for value in values
        )
        return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts) + "</tr>"

    return f"<table>{cells('th', head)}{''.join(cells('td', row) for row in rows)}</table>"


def _image(data: bytes, description: str) -> str:
    return f'<img alt="{escape(description)}" src="data:image/svg+xml;base64,{base64.b64encode(data).decode()}">'


def _plot(figure: Figure, description: str) -> str:
    figure.axes[0].spines[["top", "right"]].set_visible(False)
    figure.savefig(drawn := io.BytesIO(), format="svg", bbox_inches="tight")
    return _image(drawn.getvalue(), description)


def _intervals(ranked: list[tuple[str, Json]], half_width: float | None) -> str:
    figure = Figure((7, 0.6 + 0.3 * len(ranked)))
    axes = figure.subplots()
    axes.errorbar(
        [own["mean"] for _, own in ranked[::-1]],
        [name for name, _ in ranked[::-1]],
        xerr=half_width,
        fmt="o",
        color=_BLUE,
        capsize=3,
    )
    axes.set_xlabel("Mean accuracy, %" if half_width is None else "Mean accuracy, %, with 95% Tukey intervals")
    return _plot(figure, "Mean accuracy of each recogniser")


def _curves(curves: Json) -> str:
    figure = Figure((7, 3.6))
    axes = figure.subplots()
    for name, points in curves.items():
        axes.plot([int(share[:-1]) for share in points], list(points.values()), "o-", label=name)
    axes.set(xlabel="Share of the data trained on, %", ylabel="Accuracy, %")
    axes.legend(frameon=False)
    return "<h2>Learning curves</h2>" + _plot(figure, "Learning curves")


def _bad_page(bad: BadPage) -> str:
    marked = (
        replace(
            each,
            style=replace(each.style, colour=_RED, width=4)
            if each.id in bad.wrong
            else replace(each.style, colour="#8a90a0"),
        )
        for each in bad.page.sketch.in_order()
    )
    caption = f"{bad.page.id}: {len(bad.wrong)} strokes wrong"
    return (
        f"<figure>{_image(svg.write(Picture(Sketch(marked))), caption)}<figcaption>{escape(caption)}"
        "</figcaption></figure>"
    )


def _details(name: str, own: Json) -> str:
    classes = own["classes"]
    parts = [
        _table(
            ("Class", "Count", "Recall", "Precision"),
            ([label, each["count"], each["recall"], each["precision"]] for label, each in classes.items()),
        ),
        _table(
            ("Truth ↓ said →", *classes), ([label, *row] for label, row in zip(classes, own["confusion"], strict=True))
        ),
        *(
            _table((title, "Folds"), own[key].items())
            for title, key in (("Parameters found", "parameters"), ("Features chosen", "features"))
            if own[key]
        ),
    ]
    return f"<details><summary><b>{escape(name)}</b>: {escape(own['about'])}</summary>{''.join(parts)}</details>"


def _section(section: Section) -> str:
    figures = section.figures
    ranked = sorted(figures["recognisers"].items(), key=lambda entry: -entry[1]["mean"])
    head = ("Recogniser", *figures["sets"], "Mean", "Weighted mean", "p against best", "ms a stroke", "s to fit")
    rows = (
        [
            name,
            *own["accuracy"].values(),
            own["mean"],
            own["weighted_mean"],
            None if own["p_against_best"] is None else f"{own['p_against_best']:.3f}",
            f"{own['ms_a_stroke']:.3f}",
            own["fit_seconds"],
        ]
        for name, own in ranked
    )
    worst = f"<h3>Worst pages for {escape(figures['best'])}, with errors in red</h3>"
    worst += "".join(map(_bad_page, section.worst))
    return (
        f"<h2>{figures['task'].capitalize()} recognisers: {escape(figures['setting'])}</h2>{_table(head, rows)}"
        '<p class="note">Accuracy in per cent. p is from the corrected paired t-test. Measuring features, which '
        "includes running the network, takes "
        f"a further {figures['measuring_ms_a_stroke']:.2f} ms a stroke.</p>"
        f"{_intervals(ranked, figures['tukey_half_width'])}{''.join(_details(*entry) for entry in ranked)}"
        f"{worst if section.worst else ''}"
    )


def as_html(sections: Sequence[Section], curves: Json, published: Sequence[tuple[str, str]]) -> str:
    """The comparison as one page that needs no other file."""
    body = "".join(map(_section, sections)) + (_curves(curves) if curves else "")
    body += (
        "<h2>Published figures, on other data</h2>" + _table(("Recogniser", "Accuracy, %"), published)
        if published
        else ""
    )
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>Recogniser comparison</title><style>{_STYLE}'
        f"</style><h1>Recogniser comparison</h1>{body}</html>\n"
    )
