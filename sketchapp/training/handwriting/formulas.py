"""Maths to train on: random formulas as LaTeX, and real ones with other symbols put in their places."""

import string
from random import Random

from sketchapp.recognition.handwriting.alphabet import GREEK
from sketchapp.recognition.handwriting.zones import FLAT, HANGING_LETTERS, OPERATORS, SMALL_LETTERS, TALL_LETTERS
from sketchapp.training.distort import skew
from sketchapp.training.handwriting.glyphs import Glyphs, Ink, box_of
from sketchapp.training.handwriting.real import Written

_RELATIONS = "======<>≤≥≠≈≡→⇒⇔∈~"
_SIGNS = "++++----··×*/±⊕"
_SET_SIGNS = "∩∩∩∪∪∪-\\×⊆⊆⊂⊃⊇∈∈∉=="
_LOGIC_SIGNS = "∧∧∧∨∨∨→⇒⇔↔⊕≡⊢⊨+·"
_INDICES = "0001111222334ijkknnmtxy"
# Symbols that can stand in each other's places without moving.
_KINDS = (
    string.digits * 3 + string.ascii_uppercase + TALL_LETTERS + "tβΔΩ∂",
    SMALL_LETTERS,
    HANGING_LETTERS,
    OPERATORS + "++--==→⇒≈·*",
)


class Formulas:
    """Each method gives LaTeX with no dollars, in which signs may be Unicode."""

    def __init__(self, random: Random) -> None:
        self.random = random

    def any(self) -> str:
        makers = (self.equation, self.equation, self.equation, self.expression, self.sets, self.sets, self.logic)
        return self.random.choice((*makers, self.scripted, self.scripted, self.scripted, self.call, self.boolean))()

    def _either(self, *forms: str) -> str:
        return self.random.choice(forms)

    def _spaced(self, signs: str) -> str:
        sign = self.random.choice(signs).replace("\\", "\\backslash ")
        return f" {sign} " if self.random.random() < 0.3 else sign

    def letter(self) -> str:
        lower, upper = string.ascii_lowercase, string.ascii_uppercase
        return self.random.choice(self._either(lower, lower, "xynabkq", upper, upper, GREEK, "αβδελμπσθ"))

    def number(self) -> str:
        return str(self.random.randrange(self.random.choice((3, 10, 10, 10, 100, 1100))))

    def index(self) -> str:
        first, second = self.random.choices(_INDICES, k=2)
        return self._either(
            first, first, first, first, self.letter(), self.number(), first + second, f"{first}-1", f"{first}+1"
        )

    def scripted(self) -> str:
        marked = self._either("hat", "hat", "overline", "overline", "overline", "vec", "tilde", "dot")
        letter = self.letter() if self.random.random() < 0.87 else f"\\{marked}{{{self.letter()}}}"
        lower, upper = f"_{{{self.index()}}}", f"^{{{self._either('2', '2', '*', '-1', self.index(), self.index())}}}"
        scripts = self._either(lower, lower, lower, lower, upper, upper, lower + upper, "" if len(letter) > 1 else "'")
        return letter + scripts

    def call(self, depth: int = 1) -> str:
        name = self._either(
            self.letter(), self.letter(), self.scripted(), *"fOTP", "log", "log_{2}", "sin", "ln", "max"
        )
        return f"{name}({self._either(self.expression(depth), self.letter(), self.letter() + ',' + self.letter())})"

    def term(self, depth: int) -> str:
        pick = self.random.random() * (1 if depth < 2 else 0.72)
        if pick < 0.22:
            return self.letter()
        if pick < 0.42:
            return self.number() + self._either("", "", "", self.letter(), f"^{{{self.index()}}}")
        if pick < 0.72:
            return self.scripted()
        if pick < 0.8:
            return self.call(depth + 1)
        inner = self.expression(depth + 1)
        if pick < 0.9:
            return f"\\frac{{{inner}}}{{{self.expression(depth + 1)}}}"
        limits = f"_{{{self.random.choice('ijkn')}={self.random.choice('01')}}}^{{{self.random.choice('nnNmk∞')}}}"
        if self.random.random() < 0.08:
            sign, index = self.random.choice("ΣΣΣ∪∩"), self.letter()
            return f"{sign}_{{{index}{self._either('', '∈' + self.random.choice('AIJNSVX'))}}}{inner}"
        return self._either(
            f"({inner})", f"({inner})^{{{self.index()}}}", f"\\sqrt{{{inner}}}", f"|{inner}|", f"Σ{limits}{inner}",
            f"{self.random.choice('ΣΣΠ')}{limits}{inner}", f"⌊{inner}⌋", f"⌈{inner}⌉", f"[{inner}]", f"e^{{{inner}}}",
            f"∫_{{{self.index()}}}^{{{self.index()}}}{inner}d{self.random.choice('xty')}",
            f"lim_{{{self.random.choice('nxh')}→{self.random.choice('0∞∞a')}}}{inner}",
        )  # fmt: skip

    def expression(self, depth: int = 0) -> str:
        text = self.term(depth)
        for _ in range(self.random.choice((0, 0, 1, 1, 2) if depth == 0 else (0, 0, 0, 1))):
            text += self._spaced(_SIGNS) + self.term(depth + 1)
        return text

    def equation(self) -> str:
        return self._either(self.term(1), self.term(1), self.call(), "") + self._spaced(_RELATIONS) + self.expression()

    def _set(self) -> str:
        name, other = self.random.choices("AAABBBCCDEFLPQRSTUVXY", k=2)
        members = self._either(",", ", ").join(self._either(self.letter(), self.number()) for _ in range(3))
        return self._either(
            name, name, name, name, self.letter(), f"\\{{{self.scripted()}\\}}",
            self.random.choice("∅ℕℤℝℚℂ"), f"\\{{{members}\\}}", f"|{name}|",
            f"({name}{self._spaced('∩∪')}{other})", f"\\overline{{{name}}}", f"{name}^{{c}}", f"{name}'",
            self.scripted(),
        )  # fmt: skip

    def sets(self) -> str:
        return self._set() + "".join(self._spaced(_SET_SIGNS) + self._set() for _ in range(self.random.randint(1, 2)))

    def _claim(self) -> str:
        first, second = self.random.choices(self._either("pqr", "ABCD", "PQR", "xyz"), k=2)
        return self._either(
            first, first, f"¬{first}", f"({first}{self._spaced('∧∨→')}{second})", f"\\overline{{{first}}}{second}",
            f"\\overline{{{first}{second}}}", f"{self.random.choice('∀∃')}{self.letter()} {first}({self.letter()})",
        )  # fmt: skip

    def _product(self, names: list[str]) -> str:
        literals = (
            self._either(name, name, f"\\overline{{{name}}}", f"\\overline{{{name}}}", f"{name}'") for name in names
        )
        return self._either("", "", "", "·").join(literals)

    def boolean(self) -> str:
        names = self._either("ABCD", "ABCD", "XYZW", "abcd", "xyzw", "PQRS")
        terms = [self._product(sorted(self.random.sample(names, self.random.randint(1, 3)))) for _ in range(3)]
        whole = f"\\overline{{{self._either('+', '·', '', '⊕').join(self.random.sample(names, 2))}}}"
        terms[0] = self._either(terms[0], terms[0], whole, f"({terms[0]}+{names[0]})")
        return self._either("", "", "= ", "F = ", "Y=") + self._spaced("+++⊕").join(terms[: self.random.randint(1, 3)])

    def logic(self) -> str:
        claims = (self._spaced(_LOGIC_SIGNS) + self._claim() for _ in range(self.random.randint(0, 2)))
        return self._either("", "", "", "", "∴ ") + self._claim() + "".join(claims)


def with_other_symbols(formula: Written, glyphs: Glyphs, random: Random) -> Written:
    """A real layout that says something else, so that the corpus's few formulas are not learnt by heart."""
    in_names = {letter for text, _ in formula.glyphs if len(text) > 1 for letter in text}
    swaps = {
        text: random.choice(kind)
        for text in sorted({text for text, _ in formula.glyphs if len(text) == 1} - in_names)
        for kind in _KINDS
        if text in kind and random.random() < 0.4
    }
    inks: list[Ink] = [[path] for path in formula.paths]
    for text, strokes in formula.glyphs:
        if text in swaps:
            new = _in_place_of(glyphs.pick(swaps[text], formula.writer), [formula.paths[at] for at in strokes], text)
            for at in strokes:
                inks[at] = new if at == min(strokes) else []
    return Written([path for ink in inks for path in ink], formula.text.translate(str.maketrans(swaps)), formula.writer)


def _in_place_of(new: Ink, old: Ink, old_text: str) -> Ink:
    box, own = box_of(old), box_of(new)
    if old_text in FLAT or old_text in _KINDS[-1]:
        scale = max(box.width, box.height) / max(own.width, own.height, 0.6)
    else:
        scale = box.height / (own.height + 1e-6)
    squeeze = min(max(max(1.2 * box.width, 0.6 * box.height) / (own.width * scale + 1e-6), 0.6), 1)
    return [path + box.centre for path in skew([(path - own.centre) * scale for path in new], squeeze)]
