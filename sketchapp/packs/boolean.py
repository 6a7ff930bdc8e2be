"""Boolean expressions as people write them, in the signs of circuits, logic or sets."""

import re
import unicodedata
from collections.abc import Callable, Mapping

from sketchapp import notation
from sketchapp.errors import SketchError

# Operators by falling reach: each binds more tightly than those before it.
_OR, _XOR, _AND, _NOT, _PRIME, _MINUS = "+", "⊕", "·", "¬", "'", "-"
_SIGNS = {
    **dict.fromkeys(("+", "∨", "∪", "||", "|", "or"), _OR),
    **dict.fromkeys(("⊕", "^", "Δ", "△", "xor"), _XOR),
    **dict.fromkeys(("·", "•", "*", "×", ".", "∧", "∩", "&&", "&", "and"), _AND),
    **dict.fromkeys(("¬", "!", "~", "not"), _NOT),
    **dict.fromkeys(("'", "’", "′", "`", "ᶜ"), _PRIME),
    **dict.fromkeys(("-", "−", "\\", "∖"), _MINUS),
    **dict.fromkeys("([", "("),
    **dict.fromkeys(")]", ")"),
}
_LONGEST = 400  # characters
_BARRED = re.compile(f"(.){notation.BAR}((?:.{notation.SAME_BAR})*)")
_RAISED_C = re.compile(f"{notation.SUP}[cC'′]{notation.END_SUP}")

Token = str | int  # an operator, or a value


class ExpressionError(SketchError):
    """Says what is wrong with an expression, as a clause."""


def in_one_line(text: str) -> str:
    """The text with its indices on the line, and `¬(...)` for each bar."""
    spelling = _RAISED_C.sub(_PRIME, notation.spelling_of(text.replace("ᶜ", _PRIME)))
    flat = spelling.translate(dict.fromkeys(map(ord, notation.STRUCTURE))).replace("\u0304", notation.BAR)
    flat = re.sub(f"(\\w{notation.BAR})(\\d+)(?![{notation.MARKS}])", _bar_over_index, flat)
    unbarred = _BARRED.sub(lambda run: f"{_NOT}({run[1]}{run[2][::2]})", flat)
    return unicodedata.normalize("NFKC", unbarred)


def _bar_over_index(name: re.Match[str]) -> str:
    return name[1] + "".join(digit + notation.SAME_BAR for digit in name[2])


def _tokens(text: str, values: Mapping[str, int], signs: Mapping[str, str]) -> list[Token]:
    """The longest name or sign first. Case counts only where it tells two names apart."""
    exact: dict[str, Token] = {**signs, **values}
    loose = {word.casefold(): token for word, token in exact.items()}
    tokens, rest = [], text.strip()
    while rest:
        starts = (rest[:length] for length in range(min(len(rest), max(map(len, exact))), 0, -1))
        if not (word := next((start for start in starts if start in exact or start.casefold() in loose), None)):
            raise ExpressionError(f'"{rest.split()[0]}" is not understood')
        tokens.append(exact[word] if word in exact else loose[word.casefold()])
        rest = rest[len(word) :].lstrip()
    return tokens


class _Parser:
    def __init__(self, tokens: list[Token], everything: int) -> None:
        self.tokens, self.everything = tokens[::-1], everything

    def _takes(self, sign: str) -> bool:
        return bool(self.tokens and self.tokens[-1] == sign and self.tokens.pop())

    def _chain(self, operand: Callable[[], int], operators: Mapping[str, Callable[[int, int], int]]) -> int:
        value = operand()
        while sign := next(filter(self._takes, operators), None):
            value = operators[sign](value, operand())
        return value

    def sum(self) -> int:
        return self._chain(self._difference, {_OR: int.__or__, _MINUS: lambda left, right: left & ~right})

    def _difference(self) -> int:
        return self._chain(self._product, {_XOR: int.__xor__})

    def _product(self) -> int:
        value = self._factor()
        while self._takes(_AND) or (self.tokens and (isinstance(self.tokens[-1], int) or self.tokens[-1] in "(¬")):
            value &= self._factor()
        return value

    def _factor(self) -> int:
        if self._takes(_NOT):
            return self.everything ^ self._factor()
        if self._takes("("):
            value = self.sum()
            if not self._takes(")"):
                raise ExpressionError("a bracket is not closed")
        elif self.tokens and isinstance(name := self.tokens.pop(), int):
            value = name
        else:
            raise ExpressionError("a name is missing")
        while self._takes(_PRIME):
            value ^= self.everything
        return value


def evaluate(text: str, values: Mapping[str, int], everything: int, aliases: Mapping[str, str] = {}) -> int:
    """Works out many cases at once: each value has a bit for each case, and `everything` has them all set.

    `aliases` are further ways to write signs. Raises ExpressionError, which says what is wrong.
    """
    if len(text) > _LONGEST:
        raise ExpressionError("it is too long")
    signs = _SIGNS | {alias: _SIGNS[sign] for alias, sign in aliases.items()}
    parser = _Parser(_tokens(in_one_line(text), values, signs), everything)
    try:
        value = parser.sum()
    except RecursionError:
        raise ExpressionError("it has too many brackets") from None
    if parser.tokens:
        raise ExpressionError(f'"{parser.tokens[-1]}" is out of place')
    return value
