"""What recognition needs to know of a domain: its symbols, the part that each plays, and what its text is like."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING

from sketchapp.ink.geometry import Points

if TYPE_CHECKING:  # a grammar works on readings, which are made of these
    from sketchapp.recognition.grammar import Grammar

TEXT = "text"
SHAPE = "shape"
OTHER = "other"


class Role(Enum):
    """The part that a symbol plays in a diagram."""

    NODE = auto()  # holds text, and connectors end on it
    ARROW = auto()  # goes from one item to another
    LINE = auto()  # joins two items, in no direction
    NET = auto()  # joins any number of items
    MARK = auto()  # stands by itself
    DRAWING = auto()  # no symbol at all


CONNECTORS = (Role.ARROW, Role.LINE)


@dataclass(frozen=True)
class Symbol:
    """What a label stands for."""

    role: Role
    figures: tuple[str, ...] = ()  # the general shapes that it may be drawn as
    head: str | None = None  # a connector's end; None takes it from the ink
    dashed: bool | None = None
    expects: str | None = None  # a pattern that its text is likely to match
    points_up: bool = False  # whether its target belongs above its source
    movable: bool = True  # whether tidying may move and resize it
    template: tuple[Points, ...] = ()  # a taught symbol's clean curves, in shares of its box
    how: str = ""  # to draw it, for the help card


@dataclass(frozen=True)
class Vocabulary:
    """A pack's labels, and what helps to read them."""

    head: str  # the model that names the symbols it knows: the pack's own, or another's that it borrows
    symbols: Mapping[str, Symbol] = field(default_factory=dict)
    expects: str | None = None  # a pattern for any other text
    words: frozenset[str] = frozenset()  # that are usual in the domain but not in prose, in lower case
    overbars: bool = False  # whether a rule above a name belongs to it
    grammar: "Grammar | None" = None  # mends what the head has read

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return (TEXT, *self.symbols)

    def symbol(self, label: str | None) -> Symbol:
        return self.symbols.get(label or OTHER, self.symbols[OTHER])

    def role(self, label: str | None) -> Role:
        return self.symbol(label).role
