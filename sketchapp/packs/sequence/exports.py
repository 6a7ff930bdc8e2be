"""A sequence diagram in PlantUML and Mermaid."""

from collections.abc import Iterator

from sketchapp.beautify.diagram import Diagram
from sketchapp.packs.escaping import for_mermaid, for_plantuml
from sketchapp.packs.sequence.story import Activation, Event, Frame, Message, Note, Participant, story_of

_SIGNS = "(),"  # that both programs take for text
_MERMAID_DIVIDERS = {"alt": "else", "par": "and", "critical": "option"}


def _kind(participant: Participant) -> str:
    return "actor" if participant.is_actor else "participant"


def _activation(event: Activation) -> str:
    return f"{'activate' if event.begins else 'deactivate'} p{event.participant.key}"


def _plantuml(events: list[Event]) -> Iterator[str]:
    for event in events:
        if isinstance(event, Message):
            source, target = (
                (f"p{event.source.key} " if event.source else "["),
                (f" p{event.target.key}" if event.target else "]"),
            )
            text = f" : {for_plantuml(event.text, _SIGNS)}" if event.text else ""
            yield f"{source}{'-->' if event.is_reply else '->'}{target}{text}"
        elif isinstance(event, Activation):
            yield _activation(event)
        elif isinstance(event, Note):
            yield f"note over p{event.over.key} : {for_plantuml(event.text, _SIGNS)}"
        else:
            for at, section in enumerate(event.sections):
                yield f"{'else' if at else event.operator or 'group'} {for_plantuml(section.guard, _SIGNS)}".rstrip()
                yield from (f"  {line}" for line in _plantuml(section.events))
            yield "end"


def as_plantuml(diagram: Diagram) -> str:
    story = story_of(diagram)
    heads = [f'{_kind(each)} "{for_plantuml(each.name)}" as p{each.key}' for each in story.participants]
    return "\n".join(["@startuml", *heads, *_plantuml(story.events), "@enduml", ""])


def _text(text: str) -> str:
    """Mermaid wants something after a colon."""
    return for_mermaid(text, _SIGNS) if text.strip() else "#32;"


def _mermaid(events: list[Event], first: Participant) -> Iterator[str]:
    for event in events:
        if isinstance(event, Message) and event.source and event.target:
            yield f"p{event.source.key} {'-->>' if event.is_reply else '->>'} p{event.target.key}: {_text(event.text)}"
        elif isinstance(event, Message):  # Mermaid has no message from or to outside
            end, way = (event.source, "to outside") if event.source else (event.target or first, "from outside")
            yield f"Note over p{end.key}: {_text(f'{event.text} ({way})')}"
        elif isinstance(event, Activation):
            yield _activation(event)
        elif isinstance(event, Note):
            yield f"Note over p{event.over.key}: {_text(event.text)}"
        else:
            yield from _mermaid_frame(event, first)


def _mermaid_frame(frame: Frame, first: Participant) -> Iterator[str]:
    """What Mermaid has no word for is said in a note."""
    for at, section in enumerate(frame.sections):
        if word := _MERMAID_DIVIDERS.get(frame.operator) if at else frame.operator:
            yield f"{word} {for_mermaid(section.guard, _SIGNS)}".rstrip()
        else:
            if not at:
                yield "rect rgba(128, 128, 128, 0.1)"
            if section.guard:
                yield f"  Note over p{first.key}: {_text(section.guard)}"
        yield from (f"  {line}" for line in _mermaid(section.events, first))
    yield "end"


def as_mermaid(diagram: Diagram) -> str:
    story = story_of(diagram)
    heads = [f"{_kind(each)} p{each.key} as {_text(each.name)}" for each in story.participants]
    events = _mermaid(story.events, story.participants[0]) if story.participants else ()
    return "sequenceDiagram\n" + "".join(f"  {line}\n" for line in (*heads, *events))
