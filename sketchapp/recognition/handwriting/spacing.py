"""Spaces beside signs. People leave them as they please, so the search ignores them and they are put back after."""

import re

from sketchapp.notation import MARKS, SUB, SUP

_BESIDE_SIGN = re.compile(rf"(?<![^\W_])(?<![{MARKS}]) | (?![^\W_])")
_NEVER = re.compile(rf" (?=[)\]}},;{MARKS}{SUB}{SUP}]|\.(?![.\w])|\(\)|_ ?\w)|(?<=[(\[{{¿¡]) |(?<=\w_) |(?<=\w _) ")
_IN_OPERATOR = re.compile(r"[!<>=:+] =|& &|(?<= )\| \|(?= )|- >|/ /|\. \.")
# People leave a little room before a capital. Prose has no run of capitalised words that ends in a bracket.
_CAPITALISED = "(?: ?[A-Z][a-z]+)"
_IN_METHOD = re.compile(
    rf"(?:(?:(?<=^[+#~-])|(?<=^[+#~-] )|(?<=\w\.))[a-z]+{_CAPITALISED}+"  # after a member's visibility or its object
    rf"|(?:\b(?:get|set|is|has){_CAPITALISED}+|^[a-z]+{_CAPITALISED}{{2,}})(?=\(\)))(?=\()"
)


def is_wordy(character: str) -> bool:
    """Whether a space between two such characters matters."""
    return character.isalnum() or character in MARKS


def without_optional_spaces(spelling: str) -> str:
    return _BESIDE_SIGN.sub("", spelling)


def without_stray_spaces(spelling: str) -> str:
    """Nobody means a space inside a bracket, before a comma, or within `<=`, `snake_case` or `getFirstPoint()`."""
    joined = _IN_OPERATOR.sub(_closed_up, _NEVER.sub("", spelling))
    return _IN_METHOD.sub(_closed_up, joined)


def _closed_up(found: re.Match[str]) -> str:
    return found.group().replace(" ", "")
