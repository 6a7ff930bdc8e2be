"""Draws a circuit clean: standard gates, and square wires that follow the ink from pin to pin."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sketchapp.beautify.diagram import Diagram, Layout, remembered
from sketchapp.beautify.forms import RECTANGLE, Form
from sketchapp.beautify.routing import Grid
from sketchapp.ink.geometry import Box, Points, distances_to, nearest_axis, path_length, resample, simplify
from sketchapp.packs.logic.gates import GATES, Pose, facing_of, symbol_curves
from sketchapp.recognition.reading import Item
from sketchapp.render import curves
from sketchapp.render.scene import SOLID, Mark

_MARGIN = 7.0  # pixels that wires keep from gates
_JOG = 14.0  # pixels: a step smaller than this is straightened out
_DOT = 14.0  # pixels: the largest junction dot


class Terminal(NamedTuple):
    place: complex
    outward: complex  # the way that the wire leaves it; 0 for any
    slack: tuple[float, float] = (0.0, 0.0)  # how far it may slide either way, across `outward`
    gate: Item | None = None  # whose back it is on

    def lined_up(self, lanes: list[complex]) -> "Terminal":
        """Slid into line with the nearest of these points that is within its slack."""
        offsets = sorted((((lane - self.place) / self.outward).imag for lane in lanes if self.outward), key=abs)
        slide = next((offset for offset in offsets if self.slack[0] <= offset <= self.slack[1]), 0.0)
        return self._replace(place=self.place + 1j * slide * self.outward)


class LogicDiagram(Diagram):
    own_looks = (*GATES, "bubble", "box", "wire")

    @remembered
    def runs(self, net: Item) -> list[Points]:
        """The net's strokes without its junction dots."""
        paths, pixel = self.paths(net), self.pixel(net)
        runs = [
            path
            for path in paths
            if (size := Box.around(path).diagonal) > _DOT * pixel or path_length(path) < 1.6 * size > 3 * pixel
        ]
        return [resample(path, 2 * pixel, most=600) for path in runs or paths]

    def contacts(self, net: Item, other: Item) -> Points:
        """Where the net meets an item: its nearest point, and any other stroke end that is as good as there."""
        ink, pixel = np.concatenate(self.paths(other)), self.pixel(net)
        ends = np.concatenate([run[[0, -1]] for run in self.runs(net)])
        gaps = np.min([distances_to(path, ends) for path in self.paths(other)], axis=0)
        if gaps.min() > 12 * pixel + 0.25 * self.box(other).diagonal and not other.is_text:
            points = np.concatenate(self.runs(net))
            return points[[np.abs(points[:, None] - ink[:: len(ink) // 40 + 1]).min(axis=1).argmin()]]
        return ends[[gaps.argmin()]]

    def nets_at(self, item: Item) -> list[Item]:
        return [other for other in self.reading.linked(item) if other.label == "wire"]

    @remembered
    def drawn_pose(self, gate: Item) -> Pose:
        contacts = [self.contacts(net, gate) for net in self.nets_at(gate)]
        return Pose.filling(self.box(gate), facing_of(gate.label or "", self.paths(gate), contacts))

    def reach_of(self, gate: Item, other: Item) -> complex:
        """Where something meets a gate, from -1 at its back to 1 at its nose, and likewise across."""
        pose = self.drawn_pose(gate)
        place = complex(
            pose.local(self.contacts(other, gate))[0]
            if other.label == "wire"
            else pose.local(np.array([self.box(other).centre]))[0]
        )
        return complex(2 * place.real / (pose.length + 1e-9), 2 * place.imag / (pose.breadth + 1e-9))

    @remembered
    def pins(self, gate: Item) -> tuple[list[Item], list[Item]]:
        """What meets the gate's back, in order across it, and what meets its nose."""
        met = {
            other.key: self.reach_of(gate, other)
            for other in self.reading.linked(gate)
            if other.label in ("wire", "bubble")
        }
        foremost = max(met, key=lambda key: met[key].real, default=None)
        ahead = {key for key, place in met.items() if place.real > (0.1 if key == foremost else 0.7)}
        behind = sorted(met.keys() - ahead, key=lambda key: (met[key].imag, key))
        return [self.reading.items[key] for key in behind], self.reading.items_of(ahead)

    def own_form(self, item: Item) -> Form | None:
        box = self.box(item)
        if item.label == "bubble":
            size = max((box.width + box.height) / 2, 5 * self.pixel(item))
            return Form("ellipse", Box.at(box.centre, size, size))
        if item.label not in GATES:
            return (
                Form("rectangle", box, curves.polygon(RECTANGLE))
                if item.label == "box" and min(box.width, box.height)
                else None
            )
        pose = self.drawn_pose(item)
        if min(box.width, box.height) < 3 * self.pixel(item):
            return None
        # A gate is only ever made shorter or narrower than its ink, so that it cannot come to cover anything.
        length, breadth = min(pose.length, 1.5 * pose.breadth), min(pose.breadth, 1.5 * pose.length)
        return Form(
            "gate",
            Box.at(box.centre, *((length, breadth) if pose.facing.real else (breadth, length))),
            curves.polygon(RECTANGLE),
        )

    def pose(self, gate: Item) -> Pose | None:
        layout = self.layout(gate) if gate.label in GATES else None
        return Pose.filling(layout.form.box, self.drawn_pose(gate).facing) if layout else None

    def own_layout(self, item: Item, form: Form) -> Layout:
        return super().own_layout(item, form) if item.label == "box" else Layout(form)

    def _terminal(self, net: Item, other: Item) -> Terminal:
        contact, jog = complex(self.contacts(net, other)[0]), _JOG * self.pixel(net)
        if pose := self.pose(other):
            inputs = self.pins(other)[0]
            if net not in inputs:
                return Terminal(pose.centre + pose.facing * pose.length / 2, pose.facing)
            slot = 0.9 * pose.breadth / len(inputs)
            slack = 0.0 if other.label == "not" else 0.3 * slot
            across = (inputs.index(net) - (len(inputs) - 1) / 2) * slot
            return Terminal(
                pose.centre + pose.facing * complex(-pose.length / 2, across), -pose.facing, (-slack, slack), other
            )
        layout, typed = self.layout(other), self.typed(other) if other.is_text else None
        box = layout.form.box if layout else typed.box.grown(0.25 * typed.size) if typed else None
        if box is None:
            return Terminal(contact, 0j)
        if other.is_text:
            own = self._free_end(net, contact)
            if (
                abs(((box.centre - contact) / own.outward).imag) > jog
                or ((contact - box.centre) / own.outward).real < 0
            ):
                return own
            return own._replace(
                place=complex(box.places([0.5 + 0.5j + own.outward / 2])[0]), slack=(-1.2 * jog, 1.2 * jog)
            )
        side = nearest_axis(complex(box.shares(np.array([contact]))[0]) - 0.5 - 0.5j)
        slack = 0.0 if other.label == "bubble" else 0.35 * (box.height if side.real else box.width)
        return Terminal(complex(box.places([0.5 + 0.5j + side / 2])[0]), side, (-slack, slack))

    def _free_end(self, net: Item, end: complex) -> Terminal:
        run = min((run[::way] for run in self.runs(net) for way in (1, -1)), key=lambda run: abs(run[0] - end))
        leg = complex(np.diff(simplify(run, 5 * self.pixel(net))[:2])[0])
        slack = _JOG * self.pixel(net) + 0.16 * abs(leg)  # long wires drift as they are drawn
        return Terminal(end, nearest_axis(leg), (-slack, slack))

    def _loose_ends(self, net: Item, met: list[Item]) -> list[Terminal]:
        runs, near = self.runs(net), 1.3 * _JOG * self.pixel(net)
        taken = [self.contacts(net, other) for other in met]
        ends = []
        for at, run in enumerate(runs):
            for end in run[[0, -1]].tolist():
                if all(np.abs(other - end).min() > near for other in (*runs[:at], *runs[at + 1 :], *taken)):
                    ends.append(self._free_end(net, end))
        return ends

    def _earlier(self, net: Item) -> list[Item]:
        """The nets that this one must keep off.

        Only those drawn shortly before count, which bounds the chain of them.
        """
        return [
            other
            for other in self.near(self.box(net))
            if other.label == "wire" and net.key // 200 * 200 <= other.key < net.key
        ][-12:]

    @remembered
    def wires(self, net: Item) -> tuple[list[Points], list[complex]] | None:
        """The clean runs of a net and its junctions."""
        met, pixel = self.reading.linked(net), self.pixel(net)
        drawn = [self._terminal(net, other) for other in met] + self._loose_ends(net, met)
        if not 2 <= len(drawn) <= 40:
            return None
        terminals: list[Terminal] = []
        for terminal in sorted(drawn, key=lambda terminal: terminal.slack[1]):
            terminals.append(terminal.lined_up([other.place for other in terminals]))
        margin = _MARGIN * pixel
        span = abs(terminals[0].place - terminals[1].place)
        stubs = [terminal.place + terminal.outward * min(margin, span / 2) for terminal in terminals]
        lanes = list(stubs)
        for run in self.runs(net):
            for start, end in pairwise(simplify(run, 4 * pixel).tolist()):
                middle, axis = (start + end) / 2, nearest_axis(end - start)
                if abs(end - start) > margin and all(
                    abs(((lane - middle) / axis).imag) > 0.7 * margin for lane in lanes
                ):
                    lanes.append(((stubs[0] / axis).real + 1j * (middle / axis).imag) * axis)
        bodies = [other for other in self.near(self.box(net).grown(margin)) if other.label in (*GATES, "box")]
        obstacles = [layout.form.box if (layout := self.layout(body)) else self.box(body) for body in bodies]
        taken = [line for other in self._earlier(net) if (wires := self.wires(other)) for line in wires[0]]
        beside = (
            corner + side * 0.6 * margin * (1 + 1j) for line in taken for corner in line.tolist() for side in (1, -1)
        )
        crowded = [
            place
            for place in beside
            if any(min(abs((place - lane).real), abs((place - lane).imag)) < margin for lane in lanes)
            and self.box(net).grown(2 * margin).holds(place)
        ]
        grid = Grid(lanes + crowded[:16], obstacles, margin, self.runs(net), taken)
        tree, routes = {grid.node(stubs[0])}, []
        for terminal, stub in sorted(
            zip(terminals[1:], stubs[1:], strict=True), key=lambda pair: -abs(pair[1] - stubs[0])
        ):
            routes.append(grid.route(grid.node(stub), terminal.outward, tree, -terminals[0].outward * (len(tree) == 1)))
            tree.update(routes[-1])
        leads = [np.array([self._on_back(terminal), stub]) for terminal, stub in zip(terminals, stubs, strict=True)]
        lines = [grid.corners(route) for route in routes]
        return lines + leads, [complex(line[-1]) for line in lines[1:]]

    def _on_back(self, terminal: Terminal) -> complex:
        """An OR gate's back is hollow, so its wires run on to meet it."""
        pose = self.pose(terminal.gate) if terminal.gate else None
        if not pose or not terminal.gate or "or" not in (terminal.gate.label or ""):
            return terminal.place
        across = float(pose.local(np.array([terminal.place]))[0].imag)
        body, *others = symbol_curves(terminal.gate.label or "", pose.length, pose.breadth)
        back = curves.flattened(others[0] if "x" in (terminal.gate.label or "") else body[-4:])[::-1]
        return complex(pose.world(np.array([complex(np.interp(across, back.imag, back.real), across)]))[0])

    def own_marks(self, item: Item) -> tuple[Mark, ...] | None:
        if pose := self.pose(item):
            return tuple(
                self.line(item, pose.world(curve))
                for curve in symbol_curves(item.label or "", pose.length, pose.breadth)
            )
        if item.label == "wire" and (wires := self.wires(item)):
            dots = (self.line(item, curves.disc(place, 2 * self.pixel(item)), SOLID) for place in wires[1])
            return (*(self.line(item, curves.polyline(line)) for line in wires[0]), *dots)
        return super().own_marks(item)
