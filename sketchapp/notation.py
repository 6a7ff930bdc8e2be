"""Text with maths in it, in its two forms.

*Text* is what is stored, shown and exported: Unicode, with LaTeX between dollars for whatever stands above or below
the line. A written dollar is `\\$`. *Spelling* is the same thing as a flat string with one character for each thing
that the pen did, which is what the handwriting network reads: accents follow their letters, and private characters
open and close scripts, fractions and roots.
"""

import itertools
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

OVERBAR = "\u0305"  # follows each character that has a rule above it
SUB, END_SUB, SUP, END_SUP, FRACTION, OVER, END_FRACTION, ROOT, OF, END_ROOT = map(chr, range(0xE000, 0xE00A))
CLOSER_OF = {SUB: END_SUB, SUP: END_SUP, FRACTION: END_FRACTION, ROOT: END_ROOT}
DIVIDER_OF = {FRACTION: OVER, ROOT: OF}  # a root's divider follows its index, and is absent if it has none
STRUCTURE = SUB + END_SUB + SUP + END_SUP + FRACTION + OVER + END_FRACTION + ROOT + OF + END_ROOT

GRAVE, ACUTE, HAT, TILDE, BAR, DOT, DIAERESIS, CEDILLA, VECTOR = (
    "\u0300\u0301\u0302\u0303\u0305\u0307\u0308\u0327\u20d7"
)
SAME_BAR = "\u035e"  # the bar over the character before goes on over this one: "not (A and B)", not "not A and not B"
MARKS = GRAVE + ACUTE + HAT + TILDE + BAR + DOT + DIAERESIS + CEDILLA + VECTOR + SAME_BAR
ACCENTED = "àáâãäçèéêëìíîïñòóôõöùúûüÿ"  # the accented letters of the six languages
OPERATORS = frozenset("=<>≤≥≠≈≡≅~∝→←↔⇒⇐⇔↦∈∉⊂⊆⊃⊇⊢⊨+-±×÷·⊕⊗∩∪∧∨")
FUNCTIONS = ("arcsin", "arccos", "arctan", "sinh", "cosh", "tanh", "sin", "cos", "tan", "log", "lim", "ln", "exp")
_LONGEST_FUNCTION = max(map(len, FUNCTIONS))

_MARK_COMMANDS = {HAT: "hat", TILDE: "tilde", BAR: "overline", DOT: "dot", DIAERESIS: "ddot", VECTOR: "vec"}
_MARK_OF = {command: mark for mark, command in _MARK_COMMANDS.items()} | {"bar": BAR, "widehat": HAT}
_COMMANDS = {
    "α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "varepsilon", "ζ": "zeta", "η": "eta", "θ": "theta",
    "ι": "iota", "κ": "kappa", "λ": "lambda", "μ": "mu", "ν": "nu", "ξ": "xi", "π": "pi", "ρ": "rho", "σ": "sigma",
    "τ": "tau", "υ": "upsilon", "φ": "phi", "χ": "chi", "ψ": "psi", "ω": "omega", "Γ": "Gamma", "Δ": "Delta",
    "Θ": "Theta", "Λ": "Lambda", "Ξ": "Xi", "Π": "Pi", "Σ": "Sigma", "Φ": "Phi", "Ψ": "Psi", "Ω": "Omega",
    "∫": "int", "∮": "oint", "∞": "infty", "∂": "partial", "∇": "nabla", "±": "pm", "∓": "mp", "×": "times",
    "÷": "div", "·": "cdot", "∘": "circ", "•": "bullet", "⊕": "oplus", "⊗": "otimes", "⊙": "odot", "≤": "leq",
    "≥": "geq", "≠": "neq", "≈": "approx", "≡": "equiv", "~": "sim", "≃": "simeq", "≅": "cong", "∝": "propto",
    "∈": "in", "∉": "notin", "∋": "ni", "⊂": "subset", "⊆": "subseteq", "⊃": "supset", "⊇": "supseteq", "∪": "cup",
    "∩": "cap", "∅": "emptyset", "∀": "forall", "∃": "exists", "¬": "neg", "∧": "wedge", "∨": "vee", "⊤": "top",
    "⊥": "bot", "⊢": "vdash", "⊨": "models", "∴": "therefore", "∵": "because", "→": "rightarrow", "←": "leftarrow",
    "↔": "leftrightarrow", "⇒": "Rightarrow", "⇐": "Leftarrow", "⇔": "Leftrightarrow", "↦": "mapsto",
    "↑": "uparrow", "↓": "downarrow", "⟨": "langle", "⟩": "rangle", "⌊": "lfloor", "⌋": "rfloor", "⌈": "lceil",
    "⌉": "rceil", "∠": "angle", "✓": "checkmark", "\\": "backslash",
}  # fmt: skip
_SIGN_OF = {command: sign for sign, command in _COMMANDS.items()} | {
    "sum": "Σ", "prod": "Π", "epsilon": "ε", "varphi": "φ", "le": "≤", "ge": "≥", "ne": "≠", "lt": "<", "gt": ">",
    "to": "→", "ldots": "...", "cdots": "...", "dots": "...", "prime": "'", "mid": "|", "setminus": "\\", "ast": "*",
    "land": "∧", "lor": "∨", "ell": "l", "implies": "⇒", "iff": "⇔", "lbrace": "{", "rbrace": "}", "perp": "⊥",
    "bigcup": "∪", "bigcap": "∩", ",": " ", ";": " ", "quad": " ", "!": "",
}  # fmt: skip
_STYLES = {"left", "right", "limits", "displaystyle", "mathrm", "mathbf", "mathit", "mathcal", "text", "mbox"}
_OTHER_NAMES = ("max", "min", "mod", "det", "gcd", "sup", "inf", "sec", "csc", "cot", "arg", "dim", "deg")
_NUMBER_SETS = {"N": "ℕ", "Z": "ℤ", "Q": "ℚ", "R": "ℝ", "C": "ℂ"}
_LARGE = {"Σ": "sum", "Π": "prod", "∪": "bigcup", "∩": "bigcap"}  # what these are when they carry limits
_RAISED = dict(zip("0123456789+-=()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱ", strict=True))
_LOWERED = dict(zip("0123456789+-=()aeoxhklmnpstij", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₒₓₕₖₗₘₙₚₛₜᵢⱼ", strict=True))
# As in Pandoc, a formula has no space just inside its dollars and no digit just after, so prices stay prices.
_FORMULA = re.compile(r"(?<!\\)\$(?=\S)((?:\\.|[^\\$])+?)(?<=\S)\$(?!\d)")
_DEEPEST = 24  # levels of braces; anything deeper is no formula
_SHORTEST_NAME, _LONGEST_NAME = 4, 40  # letters in a row that make a word within a formula, not a product


class Part(NamedTuple):
    """A script, fraction or root. `opener` says which, and `rows` are its one or two runs of content."""

    opener: str
    rows: tuple[list["str | Part"], ...]


def spans(text: str) -> Iterator[tuple[str, bool]]:
    """Each stretch of the text, and whether it is LaTeX."""
    for at, piece in enumerate(_FORMULA.split(text)):
        if at % 2:
            yield piece, True
        elif piece:
            yield piece.replace("\\$", "$"), False


def has_maths(text: str) -> bool:
    """`$HOME/$USER` has none: a formula has a script or a command."""
    return "$" in text and any(re.search(r"[_^\\]", formula) for formula in _FORMULA.findall(text))


def spelling_of(text: str) -> str:
    """The reverse of `text_of`."""
    pieces = (_LatexReader(piece).read() if is_latex else piece for piece, is_latex in spans(text))
    return " ".join("".join(map(_decomposed, "".join(pieces))).split())


def _decomposed(character: str) -> str:
    """Only letters are taken apart: "≠" is one sign, not "=" with a mark."""
    return unicodedata.normalize("NFD", character) if character.isalpha() else character


class _LatexReader:
    def __init__(self, latex: str) -> None:
        self._words = re.findall(r"\\[a-zA-Z]+|\\.|.", latex)[::-1]
        self._depth = 0

    def read(self, until: str | None = None) -> str:
        spelt = []
        while self._words and self._words[-1] != until:
            spelt.append(self._next())
        del self._words[-1:]
        return "".join(spelt)

    def _argument(self) -> str:
        while self._words[-1:] == [" "]:
            self._words.pop()
        return self._next().strip() if self._words else ""

    def _next(self) -> str:
        word = self._words.pop()
        if self._depth > 2 * _DEEPEST:
            return word
        self._depth += 1
        spelt = self._meaning(word)
        self._depth -= 1
        return spelt

    def _meaning(self, word: str) -> str:
        if word == "{":
            return self.read("}")
        if word in ("_", "^"):
            opener, script = SUB if word == "_" else SUP, self._argument()
            return script if not script.strip("' ") else opener + script + CLOSER_OF[opener]
        if len(word) == 1:
            return word
        command = word[1:]
        if command in ("frac", "dfrac", "tfrac"):
            return FRACTION + self._argument() + OVER + self._argument() + END_FRACTION
        if command == "sqrt":
            index = ""
            if self._words[-1:] == ["["]:
                self._words.pop()
                index = self.read("]") + OF
            return ROOT + index + self._argument() + END_ROOT
        if command in _MARK_OF:
            covered = self._argument().replace(" ", "")
            first, later = _MARK_OF[command], SAME_BAR if _MARK_OF[command] == BAR else ""
            return covered[:1] + first + "".join(sign if sign in STRUCTURE else sign + later for sign in covered[1:])
        if command == "mathbb":
            return "".join(_NUMBER_SETS.get(letter, letter) for letter in self._argument())
        if command in _SIGN_OF and self._words[-1:] == [" "] and command.isalpha():
            self._words.pop()  # the space only ends the command's name
        is_name = command in (*FUNCTIONS, *_OTHER_NAMES) or not command.isalpha()
        return "" if command in _STYLES else _SIGN_OF.get(command, command if is_name else word)


def parse(spelling: str) -> list[str | Part]:
    """Characters, each with its marks, and parts. Stray closers are dropped, and open parts end with the spelling."""
    top: list[str | Part] = []
    open_parts: list[Part] = []
    row = top
    for sign in spelling:
        if sign in CLOSER_OF and len(open_parts) < _DEEPEST:
            open_parts.append(Part(sign, ([],)))
            row.append(open_parts[-1])
        elif open_parts and sign == DIVIDER_OF.get(open_parts[-1].opener) and len(open_parts[-1].rows) == 1:
            open_parts[-1] = Part(open_parts[-1].opener, (*open_parts[-1].rows, []))
            (open_parts[-2].rows[-1] if len(open_parts) > 1 else top)[-1] = open_parts[-1]
        elif open_parts and sign == CLOSER_OF[open_parts[-1].opener]:
            open_parts.pop()
        elif sign in MARKS and row and isinstance(row[-1], str):
            row[-1] += sign
        elif sign not in STRUCTURE + MARKS:
            row.append(sign)
        row = open_parts[-1].rows[-1] if open_parts else top
    return top


def spelt(row: list[str | Part]) -> str:
    """The reverse of `parse`."""
    return "".join(
        each
        if isinstance(each, str)
        else each.opener + DIVIDER_OF.get(each.opener, "").join(map(spelt, each.rows)) + CLOSER_OF[each.opener]
        for each in row
    )


def words_of(spelling: str) -> list[str]:
    """The spelling cut at its spaces, but for those in a formula, which takes in the signs and short terms round it."""
    if set(spelling).isdisjoint(STRUCTURE + MARKS):
        return spelling.split()
    chunks = _chunks(parse(spelling))
    spellings = list(map(spelt, chunks))
    words = []
    for is_term, run in itertools.groupby(
        range(len(chunks)), lambda at: _needs_latex(chunks[at]) or _is_term(spellings, at)
    ):
        members = list(run)
        own = [spellings[at] for at in members]
        words += [" ".join(own)] if is_term and any(_needs_latex(chunks[at]) for at in members) else own
    return words


def text_of(spelling: str) -> str:
    """The reverse of `spelling_of`."""
    return " ".join(map(_word_text, words_of(spelling)))


def _word_text(spelling: str) -> str:
    row = parse(spelling)
    if not any(map(_needs_latex, _chunks(row))):
        return literal(_composed(spelling))
    ending = row.pop() if row[-1] in (".", ",", ":", ";", "?") and row[-2] != "." else ""  # belongs to the sentence
    return f"${_latex(row).strip()}${ending}"


def split_words(text: str) -> list[str]:
    """The text cut at its spaces, but for those within a formula."""
    return [match.group() for match in re.finditer(rf"(?:{_FORMULA.pattern}|\S)+", text)]


def literal(text: str) -> str:
    """Text that shows just these characters, whatever dollars are among them."""
    return text.replace("$", "\\$")


def plain(text: str) -> str:
    """The text with no LaTeX, for wherever that cannot be typeset: `x₁²`, `(a+b)/2`, `√n`."""
    return _plain(parse(spelling_of(text))) if has_maths(text) else text.replace("\\$", "$")


def flattened(text: str) -> str:
    """The text as it would be typed on one line, for names and searches: `$q_{1}$` is `q1`."""
    if not has_maths(text):
        return plain(text)
    return _composed(spelling_of(text).replace(OVER, "/").translate(dict.fromkeys(map(ord, STRUCTURE))))


def command_for(sign: str) -> str | None:
    """The name of the LaTeX command that gives it, in a formula."""
    return _COMMANDS.get(sign)


def as_name(spelling: str) -> str | None:
    """A signal's or a pin's name as plain text, with its subscript on the line; None if it is no such name."""
    is_name = re.fullmatch(rf"(?:\w[{BAR}{SAME_BAR}]?)+(?:{SUB}[\w{SAME_BAR}]+{END_SUB})?'?", spelling)
    return _composed(spelling.replace(SUB, "").replace(END_SUB, "")) if is_name else None


def _composed(spelling: str) -> str:
    return unicodedata.normalize("NFC", spelling.replace(SAME_BAR, BAR))


def _chunks(row: list[str | Part]) -> list[list[str | Part]]:
    """The row cut at its spaces."""
    return [list(run) for is_space, run in itertools.groupby(row, lambda each: each == " ") if not is_space]


def _needs_latex(chunk: list[str | Part]) -> bool:
    if all(len(each) == 1 for each in chunk):
        return False
    is_word = sum(isinstance(each, str) and each[0].isalpha() for each in chunk) > 1
    return any(isinstance(each, Part) or _has_maths_mark(each, is_word) for each in chunk)


def _has_maths_mark(sign: str, in_word: bool) -> bool:
    """A hat on a lone "a" is maths, and in "château" an accent."""
    if len(sign) == 1 or sign[-1] not in (*_MARK_COMMANDS, SAME_BAR):
        return False
    return not in_word or _composed(sign).lower() not in ACCENTED


def _is_term(chunks: list[str], at: int) -> bool:
    """Whether it reads as maths beside a formula. A lone "a" or "y" may be a word, unless an operator is next to it."""
    text = re.sub("|".join(FUNCTIONS), "", chunks[at])
    if re.fullmatch(f"[a-zA-Z][{MARKS}]?[,.:]?", text):
        return "".join(chunks[at + 1 : at + 2])[:1] in OPERATORS or (at > 1 and chunks[at - 1][-1] in OPERATORS)
    is_bullet = at == 0 and re.fullmatch(r"\w[.)]|[•↳*→⇒·-]", text)
    return not is_bullet and not re.search(f'[a-zA-Z][{MARKS}]?[a-zA-Z]|["¿¡$]', text)


def _latex(row: list[str | Part]) -> str:
    pieces: list[str] = []
    at = 0
    while at < len(row):
        piece, count = _next_latex(row, at)
        ends_in_command = pieces and re.search(r"\\[a-zA-Z]+$", pieces[-1])
        pieces.append(" " + piece if ends_in_command and piece[0].isalnum() else piece)
        at += count
    return "".join(pieces)


def _next_latex(row: list[str | Part], at: int) -> tuple[str, int]:
    """The LaTeX for what stands here in the row, and how many of its entries that covers."""
    each, following = row[at], row[at + 1 : at + 2]
    if isinstance(each, Part):
        earlier = list(itertools.takewhile(_is_script, reversed(row[:at])))
        is_second = any(part.opener == each.opener for part in earlier if isinstance(part, Part))
        needs_base = _is_script(each) and (is_second or at == 0)
        return ("{}" if needs_base else "") + _part_latex(each), 1
    if each[-1] in (BAR, SAME_BAR):
        barred = [each, *itertools.takewhile(lambda sign: sign[-1] == SAME_BAR, row[at + 1 :])]
        return "\\overline{" + _latex([str(sign)[:-1] for sign in barred]) + "}", len(barred)
    ahead = "".join(itertools.takewhile(lambda sign: isinstance(sign, str), row[at : at + _LONGEST_NAME]))  # type: ignore[arg-type]
    word = match.group() if (match := re.match(f"[a-zA-Z{MARKS}]+", ahead)) else ""
    function = next((name for name in FUNCTIONS if word.startswith(name)), None)
    if function and len(word) - len(function) < 3:
        return "\\" + function, len(function)
    if len(word) >= _SHORTEST_NAME and not set(word) & set(BAR + SAME_BAR + DOT + VECTOR):
        return "\\mathrm{" + _composed(word) + "}", len(word) - sum(map(word.count, MARKS))
    if each[-1] in _MARK_COMMANDS:
        return f"\\{_MARK_COMMANDS[each[-1]]}{{{_latex([each[:-1]])}}}", 1
    if each in _LARGE and following and _is_script(following[0]):
        return "\\" + _LARGE[each], 1
    if each == " ":
        is_between_words = at > 0 and all(
            isinstance(side, str) and side.isalpha() for side in (row[at - 1], *following)
        )
        is_argument = spelt(row[max(at - _LONGEST_FUNCTION, 0) : at]).endswith(FUNCTIONS)
        return "\\ " if is_between_words and following and not is_argument else " ", 1
    return _sign_latex(each), 1


def _is_script(each: str | Part) -> bool:
    return isinstance(each, Part) and each.opener in (SUB, SUP)


def _part_latex(part: Part) -> str:
    first, *rest = (_latex(row).strip() or "{}" for row in part.rows)
    if part.opener == FRACTION:
        return f"\\frac{{{first}}}{{{rest[0] if rest else '{}'}}}"
    if part.opener == ROOT:
        return f"\\sqrt[{first}]{{{rest[0]}}}" if rest else f"\\sqrt{{{first}}}"
    return ("_" if part.opener == SUB else "^") + f"{{{first}}}"


def _sign_latex(sign: str) -> str:
    if sign in _COMMANDS:
        return "\\" + _COMMANDS[sign]
    if sign in _NUMBER_SETS.values():
        return f"\\mathbb{{{unicodedata.normalize('NFKC', sign)}}}"
    if sign == "^":
        return "\\wedge"
    return ("\\" if sign in "{}_%$#&" else "") + _composed(sign)


def _plain(row: list[str | Part]) -> str:
    pieces = []
    for at, each in enumerate(row):
        beside = [*row[max(at - 1, 0) : at], *row[at + 1 : at + 2]]
        stands_apart = all(isinstance(other, str) and (other in OPERATORS or other in " ,") for other in beside)
        piece = each if isinstance(each, str) else _plain_part(each)
        is_fraction = isinstance(each, Part) and each.opener == FRACTION
        pieces.append(f"({piece})" if is_fraction and not stands_apart else piece)
    # Combining bars cannot show where one ends and the next begins.
    return _composed(re.sub(f".{BAR}(?:.{SAME_BAR})+", lambda run: f"¬({run.group()[::2]})", "".join(pieces)))


def _plain_part(part: Part) -> str:
    rows = [_plain(row).strip() for row in part.rows]
    grouped = [row if row.isdigit() or len(row) == 1 else f"({row})" for row in rows]
    if part.opener == FRACTION:
        return "/".join(grouped)
    if part.opener == ROOT:
        return (_plain_part(Part(SUP, part.rows[:1])) if len(rows) > 1 else "") + "√" + grouped[-1]
    small, sign = (_LOWERED, "_") if part.opener == SUB else (_RAISED, "^")
    script = rows[0].replace(" ", "")
    return "".join(map(small.__getitem__, script)) if set(script) <= small.keys() else sign + grouped[0]
