"""A state machine as a LaTeX document, in TikZ's automata library, laid out as it was drawn."""

import cmath
import math
import re
import unicodedata

import numpy as np

from sketchapp.ink.geometry import Box, heading, points_at
from sketchapp.packs.states.looks import StatesDiagram
from sketchapp.packs.states.machine import State, Transition, whole_machine

_PAGE = 15.0, 20.0  # centimetres
_PIXEL = 0.02  # centimetres, unless the page is too small for that
_MOST_BEND = 80  # degrees
_SIDES = ("right", "below", "left", "above")  # clockwise, with y down
_GREEK = """alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi - pi rho varsigma sigma tau
    upsilon varphi chi psi omega""".split()  # noqa: SIM905
_MATHS = {chr(ord("α") + at): name for at, name in enumerate(_GREEK) if name != "-"} | {
    "ϵ": "epsilon", "Σ": "Sigma", "Λ": "Lambda", "Δ": "Delta", "Γ": "Gamma", "∅": "emptyset", "∈": "in", "≤": "le",
    "≥": "ge", "≠": "ne", "→": "to", "¬": "neg", "∧": "wedge", "∨": "vee", "·": "cdot", "×": "times", "∪": "cup",
    "∩": "cap", "\\": "backslash", "|": "vert", "~": "sim", "{": "{", "}": "}",
}  # fmt: skip
_SPELT = {"<": "$<$", ">": "$>$", "^": r"\^{}", '"': "''", "ß": r"\ss{}", "-": "-{}", "`": "`{}"}
_WIDE = 1.5  # the ratio of sides past which a state is a box
_LEAST_BEND = 8  # degrees


def _character(character: str) -> str:
    kind, *parts = unicodedata.decomposition(character).split() or [""]
    if character in _MATHS:
        return f"$\\{_MATHS[character]}$"
    if character in _SPELT:
        return _SPELT[character]
    if character in "#$%&_":
        return "\\" + character
    if kind in ("<sub>", "<super>") and (plain := chr(int(parts[0], 16))).isascii() and plain.isalnum():
        return f"${{}}{'_' if kind == '<sub>' else '^'}{plain}$"
    is_accented = "À" <= character <= "ÿ" and bool(parts)
    return character if " " <= character <= "~" or is_accented else f"[U+{ord(character):04X}]"


def for_latex(text: str) -> str:
    """What plain pdfLaTeX cannot set is given by its number."""
    return "".join(map(_character, re.sub(r"\s", " ", text)))


def _style(state: State, scale: float) -> str:
    size = f"minimum width={state.box.width * scale:.2f}cm, minimum height={state.box.height * scale:.2f}cm"
    if state.is_end:
        return "circle, draw, fill, double, double distance=2pt, inner sep=3pt"
    if state.children:
        return f"draw, rounded corners, {size}"
    if state.is_choice:
        return "draw, diamond"
    is_wide = state.box.width > _WIDE * state.box.height
    return "state" + (", rectangle, rounded corners" if is_wide else "") + (", accepting" if state.accepting else "")


def _node(state: State, origin: complex, scale: float) -> list[str]:
    place = ((state.box.centre - origin) * scale).conjugate()
    text = r"\\ ".join(f"{{}}{for_latex(row)}" for row in (state.name, *state.actions))
    inner = "" if state.is_end or state.children else text
    style = _style(state, scale) + (", initial" if state.initial else "")
    node = rf"  \node[{style}] (s{state.key}) at ({place.real:.2f}, {place.imag:.2f}) {{{inner}}};"
    title = rf"  \node[below right] at (s{state.key}.north west) {{{text}}};"
    return [node, title] if state.children else [node]


def _edge(diagram: StatesDiagram, way: Transition) -> str:
    shaft = diagram.traced(way.item).shaft
    middle, start, end = complex(points_at(shaft, np.array([0.5]))[0]), way.source.box.centre, way.target.box.centre
    if way.source is way.target:
        style = f"loop {_SIDES[round(cmath.phase(middle - start) / (math.pi / 2)) % 4]}"
    else:
        # A circular arc that rises this far from its chord leaves its ends at twice this angle.
        rise = -((middle - start) / heading(end - start)).imag
        bend = min(round(math.degrees(2 * math.atan2(2 * abs(rise), abs(end - start)))), _MOST_BEND)
        style = (
            f"bend {'left' if rise > 0 else 'right'}={bend}" + (", swap" if rise < 0 else "")
            if bend > _LEAST_BEND
            else ""
        )
    return rf"  \path[->] (s{way.source.key}) edge[{style}] node {{{for_latex(way.text)}}} (s{way.target.key});"


def as_tikz(diagram: StatesDiagram) -> str:
    """A whole document, shrunk if need be to fit the page."""
    machine, lines = whole_machine(diagram), []
    if machine.states:
        whole = Box.union(state.box for state in machine.states).grown(1)
        pixel = diagram.pixel(diagram.reading.items[machine.states[0].key])
        scale = min(_PIXEL / pixel, _PAGE[0] / whole.width, _PAGE[1] / whole.height)
        lines = [line for state in machine.states for line in _node(state, whole.corner, scale)]
    return "\n".join(
        [
            r"\documentclass{article}",
            r"\usepackage{tikz}",
            r"\usetikzlibrary{automata, shapes.geometric}",
            r"\pagestyle{empty}",
            r"\begin{document}",
            r"\noindent\begin{tikzpicture}[auto, >=stealth, shorten >=1pt, initial text={}, align=center]",
            *lines,
            *(_edge(diagram, way) for way in machine.transitions),
            r"\end{tikzpicture}",
            r"\end{document}",
            "",
        ]
    )
