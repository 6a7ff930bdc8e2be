"""The feature table as CSV or ARFF."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from sketchapp.errors import SketchError
from sketchapp.features import FEATURES, stroke_table
from sketchapp.formats.page import Page
from sketchapp.packs.escaping import for_spreadsheet

Row = tuple[list[str], list[str], list[str]]  # what it is, its numbers, and its labels
_NAMING, _LABELS = ("participant", "drawing", "stroke"), ("path", "label", "kind")


def chosen_features(wanted: Sequence[str] | None) -> list[str]:
    """The features with these names or in these categories; with none given, all."""
    if unknown := set(wanted or ()) - FEATURES.keys() - {feature.category for feature in FEATURES.values()}:
        raise SketchError(
            f"there is no feature or category called {', '.join(sorted(unknown))}; docs/features.md lists them"
        )
    return [name for name, feature in FEATURES.items() if not wanted or name in wanted or feature.category in wanted]


def rows_of(pages: Iterable[Page], names: Sequence[str]) -> Iterator[Row]:
    """For each stroke: what names it, its features, and its labels."""
    for page in pages:
        strokes = page.sketch.in_order()
        for place, (stroke, values) in enumerate(zip(strokes, stroke_table(strokes, names).tolist(), strict=True)):
            item, labels = page.labels.item_of(stroke.id), ["", "", ""]
            if item:
                labels = [
                    page.label_paths.get(item.key, "/".join(filter(None, (item.kind, item.label)))),
                    item.label or item.kind,
                    item.kind,
                ]
            yield [page.writer or "", str(page.id), str(place)], [f"{value:.7g}" for value in values], labels


def as_csv(rows: Iterable[Row], names: Sequence[str]) -> str:
    """Users' names and labels stay text in a spreadsheet."""
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow([*_NAMING, *names, *_LABELS])
    writer.writerows(
        [*map(for_spreadsheet, naming), *values, *map(for_spreadsheet, labels)] for naming, values, labels in rows
    )
    return table.getvalue()


def _quoted(text: str) -> str:
    return "'" + text.translate({ord("\\"): "\\\\", ord("'"): "\\'", 10: "\\n", 13: "\\r"}) + "'" if text else "?"


def as_arff(rows: Iterable[Row], names: Sequence[str]) -> str:
    """The kind comes last, where Weka looks for the class."""
    table = [
        [_quoted(naming[0]), _quoted(naming[1]), naming[2], *values, *map(_quoted, labels)]
        for naming, values, labels in rows
    ]
    lines = ["@relation strokes"]
    for at, name in enumerate((*_NAMING, *names, *_LABELS)):
        nominal = name in (*_NAMING[:2], *_LABELS)
        values = sorted({row[at] for row in table} - {"?"}) if nominal else []
        lines.append(f"@attribute {name} " + ("{" + ",".join(values or ["unknown"]) + "}" if nominal else "numeric"))
    return "\n".join([*lines, "@data", *map(",".join, table), ""])


WRITERS = {".csv": as_csv, ".arff": as_arff}
