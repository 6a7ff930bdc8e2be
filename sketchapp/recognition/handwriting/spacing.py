"""Spaces beside signs. People leave them as they please, so the search ignores them and they are put back after."""

import re

from sketchapp.notation import MARKS, SUB, SUP

_BESIDE_SIGN = re.compile(rf"(?<![^\W_])(?<![{MARKS}]) | (?![^\W_])")
_NEVER = re.compile(rf" (?=[)\]}},;{MARKS}{SUB}{SUP}]|\.(?![.\w])|\(\)|_\w)|(?<=[(\[{{¿¡]) |(?<=\w_) ")


def is_wordy(character: str) -> bool:
    """Whether a space between two such characters matters."""
    return character.isalnum() or character in MARKS


def without_optional_spaces(spelling: str) -> str:
    return _BESIDE_SIGN.sub("", spelling)


def without_stray_spaces(spelling: str) -> str:
    """Nobody means a space inside a bracket, before a comma or within `name()` or `snake_case`."""
    return _NEVER.sub("", spelling)
