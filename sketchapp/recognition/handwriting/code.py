"""A line of notes usually begins with a capital, and a line of code does not."""

import re

from sketchapp.recognition.handwriting.decoding import Choice, Stretch

_KEYWORD = re.compile(r"(for|if|while|else|elif|def|class|return|switch|case|try|int|void|print)\b", re.IGNORECASE)
_CODE_ENDING = re.compile(r"[)\]\w];$|[)\]] ?[:{]$|(==|!=|\w\[).*:$")
_FAINTEST = 0.03  # the chance of the lower-case reading, below which the ink is plainly a capital


def with_keyword(stretches: list[Stretch]) -> list[Stretch]:
    """If the line is code and opens with a keyword, the chances of all its letter cases go to the lower one."""
    first, line = stretches[0], " ".join(stretch.choices[0].spelling for stretch in stretches)
    if not (keyword := _KEYWORD.match(line)) or not _CODE_ENDING.search(line):
        return stretches
    lower = keyword.group().lower() + first.choices[0].spelling[keyword.end() :]
    if dict(first.choices).get(lower, 0) < _FAINTEST:
        return stretches
    chance = sum(choice.chance for choice in first.choices if choice.spelling.lower() == lower.lower())
    others = [choice for choice in first.choices if choice.spelling.lower() != lower.lower()]
    return [first._replace(choices=[Choice(lower, chance), *others]), *stretches[1:]]
