"""Set forms that a whole line may have, which the prior cannot see from a few characters back."""

import re
from functools import partial

from sketchapp import notation
from sketchapp.recognition.handwriting.decoding import Stretch
from sketchapp.recognition.handwriting.spacing import without_optional_spaces, without_stray_spaces

_EXPECTED = 2.5  # nats in favour of text that matches what its place expects
_MOST_STRETCHES = 8  # a longer line is prose
# Each pattern, for a line with no spaces beside its signs, and the nats in its favour.
_IDIOMS = [
    (re.compile(pattern), favour)
    for pattern, favour in (
        (r"\d+\.\.(\d+|[*nN])", 3.0),  # a range
        (rf"q{notation.SUB}?\d{notation.END_SUB}?", 2.0),  # a state's usual name
        (r"<<[A-Za-z ]+>>", 3.0),
        (r"[+#~-]\w+\(.*\)(:.+)?", 2.0),  # a method's name is one word,
        (r"[+#~-][a-z]\w*(\(.*\)(:.+)?|:\S+)", 1.0),  # and a member's usually begins small
        (r".*[a-z]{3}Id\b.*", 2.0),  # the lexicon would rather have "userid"
        (r"[^|#=]*(?<!\w\()\b[A-Z][∩∪\\][^|=]+[=≠]∅", 4.0),  # sets make the empty set, not a slashed zero
    )
]


def with_idioms(stretches: list[Stretch], expects: str | None) -> list[Stretch]:
    """Each stretch's choices, weighed by the line that they make with the best of the others.

    `expects` is a pattern that the line is likely to match where it stands.
    """
    if len(stretches) > _MOST_STRETCHES:
        return stretches
    weighed = list(stretches)
    for at, stretch in enumerate(stretches):
        if len(stretch.choices) > 1:
            best = [each.choices[0].spelling for each in weighed]
            weighed[at] = stretch.reweighed(partial(_favour, best[:at], best[at + 1 :], expects))
    return weighed


def _favour(before: list[str], after: list[str], expects: str | None, spelling: str) -> float:
    line = " ".join([*before, spelling, *after])
    if not line.isalnum():
        line = without_optional_spaces(without_stray_spaces(line))
    favour = sum(favour for idiom, favour in _IDIOMS if idiom.fullmatch(line))
    return favour + _EXPECTED * bool(expects and re.fullmatch(expects, _bare_name(line)))


def _bare_name(spelling: str) -> str:
    return (notation.as_name(spelling) or spelling).replace(notation.BAR, "").rstrip("'")
