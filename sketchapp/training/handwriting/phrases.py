"""Random label-like text: identifiers, conditions, multiplicities and numbers, from a grammar and a word list."""

import string
from collections.abc import Callable, Sequence
from random import Random

import wordfreq


def common_words(count: int) -> list[str]:
    return [word for word in wordfreq.top_n_list("en", count) if word.isascii() and word.isalpha()]


class Phrases:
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
        forms = (first, first.title(), first + second.title(), f"{first}_{second}", f"{first}.{second}")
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

    def noise(self) -> str:
        characters = string.ascii_letters + string.digits + string.punctuation * 2
        return "".join(self.random.choices(characters, k=self.random.randint(2, 7)))


def squashed(text: str) -> str:
    return "".join(text.lower().split())
