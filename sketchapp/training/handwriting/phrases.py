"""Random label-like text: identifiers, conditions, multiplicities and numbers, from a grammar and a word list."""

import re
import string
from collections.abc import Callable, Sequence
from random import Random

import wordfreq

from sketchapp.notation import ACCENTED
from sketchapp.recognition.handwriting.alphabet import GREEK, SIGNS

_OPENINGS = [
    "- ",
    "- ",
    "-",
    "• ",
    "• ",
    "· ",
    "* ",
    "→ ",
    "⇒ ",
    "↳ ",
    "{0}. ",
    "{0}) ",
    "{1}) ",
    "+ ",
    "// ",
    "# ",
    "¿",
    "¡",
]
_IN_PROSE = [
    "{},", "{},", "({})", "{}:", "{} {}", "{0} {2}", "l'{}", "d'{}", '"{}"', "{} →", "{} =",
    "{} &", "{} /", "{}'s", "{} ✓",
]  # fmt: skip
_WORD = re.compile(f"[a-z{ACCENTED}ßœ]+")


def common_words(count: int, language: str = "en") -> list[str]:
    """From common to rare."""
    words = [word for word in wordfreq.top_n_list(language, count) if _WORD.fullmatch(word)]
    return [word for word in words if word.isascii()] if language == "en" else words


class Phrases:
    """Makes up the short texts that diagrams and notes have."""

    def __init__(self, random: Random, words: Sequence[str], banned: frozenset[str] = frozenset()) -> None:
        """`words` go from common to rare. Nothing whose `squashed` form is in `banned` is produced."""
        self.random, self.words, self.banned = random, words, banned

    def label(self) -> str:
        makers: list[Callable[[], str]] = [
            self.assignment, self.assignment, self.condition, self.condition, self.call, self.member,
            self.multiplicity, self.number, self.identifier, self.prose, self.prose, self.prose,
            self.word_and_names, self.noise,
        ]  # fmt: skip
        while squashed(text := self.random.choice(makers)()) in self.banned:
            pass
        return text

    def word(self) -> str:
        return self.words[int(len(self.words) * self.random.random() ** 3)]

    def cased_word(self) -> str:
        return self.random.choice((str.lower, str.lower, str.lower, str.title, str.title, str.upper))(self.word())

    def number(self) -> str:
        digits = str(self.random.randrange(10 ** self.random.choice((1, 1, 2, 2, 3, 4))))
        form = self.random.choice(["{}"] * 6 + ["{}.{}", "-{}", "{}%", "${}", "{}/{}", "{}:{}", "#{}", "{},{}"])
        return form.format(digits, self.random.randrange(100))

    def variable(self) -> str:
        letter = self.random.choice(string.ascii_letters + string.ascii_lowercase + "ijknxy")
        return letter + (self.random.choice(string.digits) if self.random.random() < 0.12 else "")

    def identifier(self) -> str:
        first, second = self.word(), self.word()
        forms = [first, first.title(), first + second.title(), f"{first}_{second}", f"{first}.{second}"]
        forms += (first.title() + second.title(), first[:3] + second.title() + self.word().title(), first[:4].upper())
        forms.append(first[0] + self.random.choice((second.title(), second[:3].upper())))
        return self.random.choice(forms)

    def term(self) -> str:
        pick = self.random.random()
        if pick < 0.5:
            return self.variable()
        if pick < 0.75:
            return str(self.random.choice((0, 1, 2, self.random.randrange(10), self.random.randrange(200))))
        if pick < 0.85:
            return self.word()[:5]
        return self.random.choice(("{}[{}]", "{}({})", "({1})")).format(self.variable(), self.expression())

    def operator(self, choices: str) -> str:
        sign = self.random.choice(choices.split())
        return f" {sign} " if self.random.random() < 0.15 else sign

    def expression(self) -> str:
        text = self.term()
        while self.random.random() < 0.38 and len(text) < 10:
            text += self.operator("+ + + - - * * / ^ % & |") + self.term()
        return text

    def assignment(self) -> str:
        return self.term() + self.operator("= = = = = := += <- ->") + self.expression()

    def condition(self) -> str:
        return self.expression() + self.operator("< > < > <= >= == != =") + self.term() + self.random.choice(("", "?"))

    def call(self) -> str:
        arguments = ",".join(self.variable() for _ in range(self.random.choice((0, 0, 1, 2))))
        return f"{self.identifier()}({arguments}){self.random.choice(('', '', '', ';'))}"

    def member(self) -> str:
        kind = self.random.choice(("int", "str", "bool", "float", self.word().title()))
        return f"{self.random.choice(('', '', '+', '-', '#', '~'))}{self.identifier()}: {kind}"

    def multiplicity(self) -> str:
        return f"{self.random.choice('00112')}..{self.random.choice('***1n23459')}"

    def word_and_names(self) -> str:
        return self.cased_word() + " " + ",".join(self.variable() for _ in range(self.random.randint(1, 3)))

    def prose(self) -> str:
        text = " ".join(self.cased_word() for _ in range(self.random.choice((1, 1, 2, 2, 3))))
        forms = ["{}"] * 12 + ["{}.", "{},", "{}?", "{}!", "{}:", '"{}"', "({})", "<<{}>>", "{{{}}}", "{}'s", "@{}"]
        return self.random.choice(forms).format(text)

    def sentence(self) -> str:
        """A line of notes: a few words, perhaps after a bullet, with the odd sign or number among them."""
        random = self.random
        words = [self.words[int(len(self.words) ** random.random() ** 0.8) - 1] for _ in range(random.randint(1, 4))]
        words = [random.choice(["{}"] * 30 + _IN_PROSE).format(word, self.number(), self.variable()) for word in words]
        case = random.choice((str.lower, str.lower, str.lower, str.capitalize, str.capitalize, str.title, str.upper))
        opening = random.choice([""] * 24 + _OPENINGS).format(random.randint(1, 9), random.choice("abcdi"))
        return opening + case(" ".join(words)) + random.choice([""] * 14 + list("..::?!;"))

    def short(self) -> str:
        """What names a node, a pin or a cell."""
        random = self.random
        form = random.choice((
            "D", "D", "D", "DD", "DD", "DDD", "U", "U", "U", "l", "l", "UD", "UD", "lD", "UU", "UUU", "ll", "Ul", "Ull",
            "U'", "D.D", "-D", "D)", "D.", "l)", "l,l", "D,D", "D/D", "UUD", "BB", "BBB", "BBBB",
            "B B", "D D D", "DDl", "D:DD", "S", "S", "S",
        ))  # fmt: skip
        kinds = {"D": string.digits, "U": string.ascii_uppercase, "l": string.ascii_lowercase, "B": "01"}
        kinds["S"] = string.punctuation + GREEK + SIGNS.replace("↳", "")
        return "".join(random.choice(kinds.get(slot, slot)) for slot in form)

    def noise(self) -> str:
        characters = string.ascii_letters + string.digits + string.punctuation * 2
        return "".join(self.random.choices(characters, k=self.random.randint(2, 7)))


def squashed(text: str) -> str:
    return "".join(text.lower().split())
