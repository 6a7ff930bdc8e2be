"""A state machine for Mermaid, Graphviz, JFLAP and spreadsheets."""

import csv
import io
import re
from collections.abc import Iterator
from xml.etree import ElementTree

from sketchapp.ink.geometry import Box
from sketchapp.packs.doubts import Doubt, unsure_among
from sketchapp.packs.escaping import for_dot, for_mermaid, for_spreadsheet
from sketchapp.packs.states.looks import StatesDiagram
from sketchapp.packs.states.machine import EMPTY, Machine, State, whole_machine
from sketchapp.packs.states.running import Step, accepts, entered, moves, transition_table, unique_names

_JFLAP_MARGIN, _JFLAP_WIDTH = 60.0, 700.0  # pixels
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def doubts(diagram: StatesDiagram) -> list[Doubt]:
    """Of the states, the arrows that reach them, and the writing on either."""
    machine = whole_machine(diagram)
    states = diagram.reading.items_of(state.key for state in machine.states)
    parts = diagram.reading.items_of(
        item.key for state in states for item in (state, *diagram.reading.referrers(state))
    )
    labels = [text for way in machine.transitions for text in diagram.reading.texts_of(way.item)]
    found = unsure_among(diagram, diagram.reading.items_of(item.key for item in (*parts, *labels)))
    joined = {way.item.key for way in machine.transitions}
    for item in (item for item in parts if not item.is_text and item.key not in joined and not item.pinned):
        source, target = diagram.ends(item)
        if item.label == "transition" and not target:
            found.append(Doubt(item, diagram.box(item), "a transition leads nowhere"))
        elif item.label == "line" and source in states and target in states:
            found.append(Doubt(item, diagram.box(item), "a line between two states has no head"))
    return found


def as_mermaid(diagram: StatesDiagram) -> str:
    """Mermaid has no double ring, so an accepting state has an arrow to the end."""
    machine = whole_machine(diagram)

    def way(source: str, target: str, text: str) -> str:
        return f"{source} --> {target}" + (f" : {for_mermaid(text)}" if text else "")

    def block(parent: State | None, indent: str) -> Iterator[str]:
        """`[*]` means the start or the end of the block that it is in."""
        for state in (state for state in machine.states if state.parent is parent):
            name = f"s{state.key}"
            if state.is_end:
                ways = (each for each in machine.transitions if each.target is state)
                yield from (indent + way(f"s{each.source.key}", "[*]", each.text) for each in ways)
                continue
            if state.is_choice:
                yield f"{indent}state {name} <<choice>>"
            elif state.children:
                yield f'{indent}state "{for_mermaid(" ".join([state.name, *state.actions]))}" as {name} {{'
                yield from (*block(state, indent + "  "), indent + "}")
            else:
                yield f'{indent}state "{for_mermaid(state.name)}" as {name}'
                yield from (f"{indent}{name} : {for_mermaid(action)}" for action in state.actions)
            if state.initial:
                yield f"{indent}[*] --> {name}"
            if state.accepting:
                yield f"{indent}{name} --> [*]"

    ways = (each for each in machine.transitions if not each.target.is_end)
    lines = [
        *block(None, "  "),
        *("  " + way(f"s{each.source.key}", f"s{each.target.key}", each.text) for each in ways),
    ]
    return "\n".join(["stateDiagram-v2", "  direction LR", *lines, ""])


def as_dot(diagram: StatesDiagram) -> str:
    """A state that holds others is a cluster."""
    machine = whole_machine(diagram)

    def edge(source: State | None, target: State, text: str = "") -> str:
        """Graphviz ends an edge on a cluster by aiming it at a node inside."""
        looks = [f"label={for_dot(text)}"] if text else []
        for end, other, side in ((source, target, "ltail"), (target, source, "lhead")):
            if end and end.children and not (other and end in other.lineage()):
                looks.append(f"{side}=cluster_{end.key}")
        tail = f"s{entered(source)[0].key}" if source else f"start{target.key}"
        return f"{tail} -> s{entered(target)[0].key}" + (f" [{', '.join(looks)}];" if looks else ";")

    def block(parent: State | None, indent: str) -> Iterator[str]:
        for state in (state for state in machine.states if state.parent is parent):
            label = for_dot("\n".join([state.name, *state.actions]))
            if state.children:
                yield f"{indent}subgraph cluster_{state.key} {{"
                yield from (f"{indent}  label={label}; style=rounded;", *block(state, indent + "  "), indent + "}")
            elif state.is_end:
                yield f"{indent}s{state.key} [shape=point, width=0.15, peripheries=2];"
            else:
                shape = "doublecircle" if state.accepting else "diamond" if state.is_choice else "ellipse"
                yield f"{indent}s{state.key} [label={label}, shape={shape}];"
            if state.initial:
                yield f"{indent}start{state.key} [shape=point];"

    edges = [edge(None, state) for state in machine.states if state.initial]
    edges += [edge(way.source, way.target, way.text) for way in machine.transitions]
    head = ["digraph machine {", "  rankdir=LR; compound=true;"]
    return "\n".join([*head, *block(None, "  "), *(f"  {line}" for line in edges), "}", ""])


def as_csv(diagram: StatesDiagram) -> str:
    """The transition table."""
    rows = transition_table(whole_machine(diagram))
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(map(for_spreadsheet, row) for row in rows)
    return text.getvalue()


def as_jflap(diagram: StatesDiagram) -> str:
    """JFLAP has no nesting, so that is flattened; and one start, so several are reached from a new one."""
    machine = whole_machine(diagram)
    ElementTree.SubElement(root := ElementTree.Element("structure"), "type").text = "fa"
    automaton = ElementTree.SubElement(root, "automaton")
    numbers, names = {state: at for at, state in enumerate(machine.leaves)}, unique_names(machine)
    starts = [leaf for start in machine.starts for leaf in entered(start)]

    def add(tag: str, parts: dict[str, object], **attributes: str) -> None:
        element = ElementTree.SubElement(
            automaton, tag, {key: _NOT_XML.sub("", value) for key, value in attributes.items()}
        )
        for name, value in parts.items():
            ElementTree.SubElement(element, name).text = _NOT_XML.sub("", str(value))

    for state, place in _places(machine):
        flags = (["initial"] if starts == [state] else []) + (["final"] if accepts(Step([state], [])) else [])
        parts: dict[str, object] = {"x": round(place.real, 1), "y": round(place.imag, 1), **dict.fromkeys(flags, "")}
        add("state", parts, id=str(numbers[state]), name=names[state])
    ways = [
        (numbers[state], numbers[leaf], symbol)
        for state in machine.leaves
        for symbol in machine.alphabet
        for way in moves(machine, state, symbol)
        for leaf in entered(way.target)
    ]
    if len(starts) > 1:
        add(
            "state", {"x": _JFLAP_MARGIN / 2, "y": _JFLAP_MARGIN / 2, "initial": ""}, id=str(len(numbers)), name="start"
        )
        ways += [(len(numbers), numbers[start], EMPTY) for start in starts]
    for source, target, symbol in dict.fromkeys(ways):
        add("transition", {"from": source, "to": target, "read": "" if symbol == EMPTY else symbol})
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"


def _places(machine: Machine) -> Iterator[tuple[State, complex]]:
    if machine.leaves:
        whole = Box.union(state.box for state in machine.leaves)
        scale = min(1, _JFLAP_WIDTH / (max(whole.width, whole.height) or 1))
        for state in machine.leaves:
            yield state, (state.box.centre - whole.corner) * scale + _JFLAP_MARGIN * (1 + 1j)
