"""What a sequence diagram tells: who takes part, from the left, and what happens, from the top."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sketchapp.beautify.diagram import Diagram
from sketchapp.ink.geometry import Box
from sketchapp.packs.doubts import unmarked
from sketchapp.packs.pack import Problem
from sketchapp.recognition.reading import Item

OPERATORS = ("alt", "opt", "loop", "par", "break", "critical")
_LEVEL = 12.0  # pixels: a bar that starts or stops so near a message does so after it
_DIVIDER = 0.6  # of its frame's width, at the least


class Participant(NamedTuple):
    """`key` is its first lifeline's."""

    key: int
    name: str
    is_actor: bool
    box: Box  # of its lifeline


class Message(NamedTuple):
    """One of its two ends may be missing."""

    source: Participant | None  # None if it comes from outside
    target: Participant | None
    text: str
    is_reply: bool


class Activation(NamedTuple):
    """The top or the foot of a bar."""

    participant: Participant
    begins: bool


class Note(NamedTuple):
    """It goes over the lifeline that it was drawn nearest."""

    over: Participant
    text: str


class Section(NamedTuple):
    """A part of a frame, between dividers."""

    guard: str
    events: list["Event"]


class Frame(NamedTuple):
    """It holds the events that lie between its top and its foot."""

    operator: str  # one of OPERATORS, or nothing
    sections: list[Section]


Event = Message | Activation | Note | Frame
Timed = tuple[float, Event]


class Story(NamedTuple):
    """Participants from the left, and events from the top."""

    participants: list[Participant]
    events: list[Event]
    problems: list[Problem]


def _participants(diagram: Diagram) -> dict[int, Participant]:
    """By the keys of lifelines and of what they hang from. A name drawn again further down is the same one."""
    found: dict[int, Participant] = {}
    for line in sorted(diagram.labelled("lifeline"), key=lambda line: diagram.box(line).top):
        head, box = next(filter(None, diagram.ends(line)), None), diagram.box(line)
        own = Participant(line.key, diagram.caption(head or line), bool(head and head.label == "actor"), box)
        above = (
            other for other in found.values() if own.name and other.name == own.name and other.box.bottom < box.top
        )
        found[line.key] = next(above, own)
        found |= {head.key: found[line.key]} if head else {}
    return found


def _nearest(participants: list[Participant], box: Box) -> Participant:
    return min(participants, key=lambda each: abs((each.box.centre - box.centre).real))


def story_of(diagram: Diagram) -> Story:
    """A page with no lifeline tells nothing."""
    by_key = _participants(diagram)
    if not (participants := sorted(set(by_key.values()), key=lambda each: each.box.centre.real)):
        return Story([], [], [])
    timed, problems = list[Timed](), list[Problem]()
    for bar in diagram.labelled("activation"):
        box, lag = diagram.box(bar), _LEVEL * diagram.pixel(bar)
        lines = (by_key.get(line.key) for line in diagram.reading.linked(bar))
        by_key[bar.key] = owner = next(lines, None) or _nearest(participants, box)
        timed += [(box.top + lag, Activation(owner, True)), (box.bottom + lag, Activation(owner, False))]
    called: set[tuple[Participant | None, Participant | None]] = set()
    for item in sorted(diagram.labelled("message", "reply"), key=lambda item: _sent_at(diagram, item)):
        source, target = (by_key.get(end.key) if end else None for end in diagram.ends(item))
        message = Message(source, target, diagram.caption(item), item.label == "reply")
        if not source or not target:
            problems.append(Problem(f"{message.text or 'A message'} has a loose end", diagram.box(item)))
        elif message.is_reply and (target, source) not in called:
            problems.append(Problem(f"{message.text or 'A reply'} answers no call", diagram.box(item)))
        called.add((source, target))
        if source or target:
            timed.append((_sent_at(diagram, item), message))
    for note in diagram.labelled("note"):
        timed.append(
            (diagram.box(note).centre.imag, Note(_nearest(participants, diagram.box(note)), diagram.caption(note)))
        )
    for frame in sorted(diagram.labelled("frame"), key=lambda frame: diagram.box(frame).height):
        timed = _framed(diagram, frame, timed)
    problems += [Problem("A lifeline has no name", each.box) for each in participants if not each.name]
    return Story(participants, _in_order(timed), problems)


def _sent_at(diagram: Diagram, message: Item) -> float:
    return float(diagram.traced(message).shaft[0].imag)


def _in_order(timed: list[Timed]) -> list[Event]:
    return [event for _, event in sorted(timed, key=lambda pair: pair[0])]


def _framed(diagram: Diagram, frame: Item, timed: list[Timed]) -> list[Timed]:
    """The events, with those that the frame spans gathered into it."""
    box = diagram.box(frame)
    dividers = [
        line
        for line in diagram.labelled("line")
        if diagram.box(line).width > _DIVIDER * box.width and diagram.container(line) in (frame, None)
        if box.holds(diagram.box(line).centre)
    ]
    levels = [box.top, *sorted(diagram.box(line).centre.imag for line in dividers), box.bottom]
    texts = [text for owner in (frame, *dividers) for text in diagram.reading.texts_of(owner)]
    sections = []
    for top, bottom in zip(levels, levels[1:], strict=False):
        guard = " ".join(diagram.rows(text for text in texts if top <= diagram.box(text).centre.imag < bottom))
        sections.append(Section(guard, _in_order([pair for pair in timed if top <= pair[0] < bottom])))
    word, _, rest = re.sub(r"^(\w+)\[", r"\1 [", sections[0].guard).partition(" ")
    operator = word.lower() if word.lower() in OPERATORS else ""
    sections[0] = sections[0]._replace(guard=rest if operator else sections[0].guard)
    sections = [section._replace(guard=_unbracketed(section.guard)) for section in sections]
    return [pair for pair in timed if not box.top <= pair[0] < box.bottom] + [(box.top, Frame(operator, sections))]


def _unbracketed(guard: str) -> str:
    """Programs that draw frames put the brackets back."""
    bare = unmarked(guard).strip()
    return re.sub(r"[\[\]]", "", guard).strip() if bare.startswith("[") and bare.count("[") == 1 else guard.strip()


def told(events: list[Event], indent: str = "") -> Iterator[str]:
    """In words, a line each."""
    for event in events:
        if isinstance(event, Message):
            source, target = (end.name or "(unnamed)" if end else "outside" for end in (event.source, event.target))
            yield f"{indent}{source} → {target}: {event.text}".rstrip(": ") + (" (reply)" if event.is_reply else "")
        elif isinstance(event, Frame):
            for at, section in enumerate(event.sections):
                yield f"{indent}{'else' if at else event.operator} {section.guard}".rstrip()
                yield from told(section.events, indent + "    ")
