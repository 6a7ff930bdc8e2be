"""The labels that the network is trained to give: each bundled pack's symbols, and some finer ones."""

from functools import cache

from sketchapp.packs import packs_with_heads
from sketchapp.recognition.vocabulary import TEXT

VOCABULARIES = {
    name: {label: symbol.role for label, symbol in pack.vocabulary.symbols.items()}
    for name, pack in packs_with_heads().items()
}
PACKS = list(VOCABULARIES)
COLUMNS = [(pack, label) for pack in PACKS for label in (TEXT, *VOCABULARIES[pack])]
COLUMN_OF = {column: at for at, column in enumerate(COLUMNS)}
# No head gives these. The trunk learns them so that its states hold what a later pack will need.
DETAILS = (
    "doodle", "plot", "two-headed", "start", "end", "crows-foot", "lifeline", "activation", "flip-flop", "multiplexer",
    "avatar", "checkbox", "drop-down", "search", "settings", "share", "sliders", "switch",
)  # fmt: skip
# A bubble is an ellipse and a check box a rectangle, but away from their own notation they are only those.
_PLAIN_OUTLINES = ("rectangle", "ellipse")


def columns_of(pack: str) -> list[int]:
    return [at for at, column in enumerate(COLUMNS) if column[0] == pack]


@cache
def labels_for(figures: str | tuple[str, ...], pack: str) -> tuple[str, ...]:
    """What a pack may rightly call a general figure, or any of several, that has no part in its notation."""
    symbols = packs_with_heads()[pack].vocabulary.symbols
    found: list[str] = []
    for figure in (figures,) if isinstance(figures, str) else figures:
        found += [figure] * (figure in symbols)
        if figure not in symbols or figure not in _PLAIN_OUTLINES:
            found += [label for label, symbol in symbols.items() if figure in symbol.figures]
    return tuple(dict.fromkeys(found))
