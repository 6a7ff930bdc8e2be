"""Draws a circuit clean: standard gates, and square wires that join just what the ink joins."""

import numpy as np
import shapely

from sketchapp.beautify import claims, nodes
from sketchapp.beautify.diagram import Diagram, Layout, remembered
from sketchapp.document.elements import Contact
from sketchapp.ink.geometry import Box, Points, as_xy, nearest_axis
from sketchapp.packs.logic import pins
from sketchapp.packs.logic.blocks import face_of, wedge_of
from sketchapp.packs.logic.ends import body_of, is_dot
from sketchapp.packs.logic.gates import Pose, symbol_curves
from sketchapp.packs.logic.names import is_tag
from sketchapp.packs.logic.skeleton import Skeleton, skeleton_of
from sketchapp.packs.logic.straightening import Terminal, Wires, wires_of
from sketchapp.packs.logic.symbols import BLOCKS, BOX, BUBBLE, FLIP_FLOP, GATES, PARTS, WIRE
from sketchapp.recognition.reading import Item
from sketchapp.render import curves
from sketchapp.render.forms import RECTANGLE, Form
from sketchapp.render.scene import SOLID, Mark

_LONGEST_GATE = 2.4  # of its breadth
_PIN_ROOM = 0.42  # of a gate's breadth: how far from its middle an input may be
_CLEARANCE = 3.5  # pixels: a corner, end or dot nearer than this to another net would seem to join it
_END_SHIFT = 1.5  # times a wire's slack: an end that moved further might seem to have its neighbour's name
_DOT = 2.2  # pixels: the radius of a junction's dot, inside its outline
_TAG = np.array([0, 0.7, 1 + 0.5j, 0.7 + 1j, 1j]) - 0.5 - 0.5j  # pointing right
_ALONGSIDE = 14.0  # pixels: two wires that are together for longer than this do more than cross
_SMALLEST_RING = 5  # pixels
_INPUTS_SPREAD = 1.6  # times the room on one side: what the gaps between inputs need add up to, at most
_NOT_PLAY = 0.2  # of the usual: how far an inverter's input may slide
_TAG_PLAY = 0.3  # of a tag's shorter side: the same for its wire


class LogicDiagram(Diagram):
    """A page of circuits."""

    own_looks = (*GATES, BUBBLE, BOX, FLIP_FLOP, WIRE)

    def own_contacts(self, item: Item) -> tuple[Contact, ...]:
        """Where each wire meets a part, and which pin each of a block's names belongs to."""
        met = pins.pins_of(self, item) if item.label in PARTS else []
        if item.label in BLOCKS and not is_tag(self, item):
            met = [*met, *(pins.Pin(each.text, each.pin.place) for each in face_of(self, item).pins if each.text)]
        shares = self.box(item).shares(np.array([pin.place for pin in met], complex)).tolist()
        return tuple(Contact(pin.other.key, share) for pin, share in zip(met, shares, strict=True))

    def own_facing(self, item: Item) -> complex | None:
        return pins.drawn_pose(self, item).facing if item.label in GATES else None

    # Parts

    def own_form(self, item: Item) -> Form | None:
        """A part's outline; None for a wire, and for ink with no area."""
        box, pixel = self.box(item), self.pixel(item)
        if item.label == BUBBLE:
            size = max((box.width + box.height) / 2, _SMALLEST_RING * pixel)
            return Form("ellipse", Box.at(box.centre, size, size))
        if item.label == WIRE or min(box.width, box.height) < 3 * pixel:
            return None
        if item.label == BOX:
            return self._box_form(item)
        if item.label == FLIP_FLOP:
            return self._flip_flop_form(item)
        pose = pins.drawn_pose(self, item)
        # A gate is only ever made shorter or narrower than its ink, so that it cannot come to cover anything.
        length, breadth = min(pose.length, _LONGEST_GATE * pose.breadth), min(pose.breadth, 2 * pose.length)
        sides = (length, breadth) if pose.facing.real else (breadth, length)
        frame = Box.at(box.centre, *sides)
        body = self._gate_curves(item, Pose.filling(frame, pose.facing))[0]
        return Form("gate", frame, frame.shares(body))

    def _box_form(self, item: Item) -> Form | None:
        """A rectangle, or a tag with a point if that is nearer the ink."""
        patterns = (curves.polygon(_TAG * way + 0.5 + 0.5j) for way in (1, -1, 1j, -1j))
        forms = (Form("rectangle", self.box(item), pattern, text_share=0) for pattern in patterns)
        fitting = [form for form in forms if nodes.accounts_for_ink(self, item, form)]
        fitting += filter(None, [nodes.true_form(self, item)])
        drawn = body_of(tuple(self.ink(item)))
        return min(fitting, key=lambda form: form.area.symmetric_difference(drawn).area, default=None)

    def _flip_flop_form(self, item: Item) -> Form | None:
        wedge = wedge_of(self, item)
        box = Box.union(stroke.box for stroke in self.ink(item) if not wedge or stroke not in wedge[1])
        box = box.grown(-min(self.pixel(item), 0.1 * min(box.width, box.height)))
        drawing = [curves.polygon(RECTANGLE)]
        if wedge:
            foot, tip, other_foot = wedge[0].tolist()
            inward = nearest_axis(tip - (foot + other_foot) / 2)
            wall = complex(box.places([0.5 + 0.5j - inward / 2])[0])
            feet = [((each - wall) / inward).imag for each in (foot, other_foot)]
            local = np.array([1j * feet[0], complex(((tip - wall) / inward).real, sum(feet) / 2), 1j * feet[1]])
            drawing.append(curves.polyline(box.shares(wall + local * inward)))
        form = Form("rectangle", box, drawing[0], drawing=tuple(drawing))
        return form if nodes.accounts_for_ink(self, item, form) else None

    def own_layout(self, item: Item, form: Form) -> Layout:
        """The names of a block's pins stay at their pins."""
        is_block = item.label == FLIP_FLOP or len(self.reading.texts_of(item)) > 1 and not is_tag(self, item)
        return super().own_layout(item, form) if item.label == BOX and not is_block else Layout(form)

    def pose(self, gate: Item) -> Pose | None:
        """Where a gate's clean form stands; None for anything else."""
        layout = self.layout(gate) if gate.label in GATES else None
        return Pose.filling(layout.form.box, pins.drawn_pose(self, gate).facing) if layout else None

    def _gate_curves(self, gate: Item, pose: Pose) -> list[Points]:
        return [pose.world(curve) for curve in symbol_curves(gate.label or "", pose.length, pose.breadth)]

    # Wires

    def _gate_terminal(self, gate: Item, pose: Pose, place: complex) -> Terminal:
        outline = claims.as_lines([curves.flattened(curve) for curve in self._gate_curves(gate, pose)])
        inputs = [pin.place for pin in pins.gate_pins(self, gate)[0]]
        if place not in inputs:
            return Terminal(pose.centre + pose.facing * pose.length / 2, pose.facing, (0, 0), outline)
        # Each input keeps to a share of the back that is its own, and as near as it can to where it was drawn.
        drawn, at = pins.drawn_pose(self, gate), inputs.index(place)
        room = _PIN_ROOM * pose.breadth
        spread = [min(max(drawn.reach(each).imag * pose.breadth / 2, -room), room) for each in inputs]
        least = min(2 * _CLEARANCE * self.pixel(gate), _INPUTS_SPREAD * room / len(inputs))
        if min(np.diff(spread), default=least) < least:
            spread = ((np.arange(len(inputs)) + 0.5) / len(inputs) * 2 * room - room).tolist()
        limits = [-room - least / 2, *((one + other) / 2 for one, other in zip(spread, spread[1:], strict=False))]
        low, high = limits[at] + least / 2, [*limits[1:], room + least / 2][at] - least / 2
        low, high = (_NOT_PLAY * low, _NOT_PLAY * high) if gate.label == "not" else (low, high)
        return Terminal(pose.centre - pose.facing * pose.length / 2, -pose.facing, (-high, -low), outline)

    def _terminal(self, part: Item, place: complex, near: float) -> Terminal | None:
        """None if the part stays ink, and the wire then ends where it was drawn to."""
        if pose := self.pose(part):
            return self._gate_terminal(part, pose, place)
        if not (layout := self.layout(part)):
            return None
        form, rim = layout.form, claims.as_lines([layout.form.outline])
        if part.label == BUBBLE:
            hosts = [host for other in self.reading.linked(part) if (host := self.pose(other))]
            away = hosts[0].facing * np.sign(hosts[0].reach(form.box.centre).real or 1) if hosts else 0
            return Terminal(form.box.centre, away or nearest_axis(place - form.box.centre), (0, 0), rim)
        if is_tag(self, part):
            side = nearest_axis(complex(form.box.shares(np.array([place]))[0]) - 0.5 - 0.5j)
            reach = _TAG_PLAY * min(form.box.width, form.box.height) * bool(form.text_share)
            return Terminal(form.box.centre, side, (-reach, reach), rim)
        return Terminal(place, pins.side_of(self, part, place), (-near / 2, near / 2), rim)

    @remembered
    def _tree(self, net: Item) -> tuple[Skeleton, list[Terminal | None]] | None:
        near, items = pins.near_for(self, net), self.reading.items
        met = {place: items[key] for key, places in pins.places_met(self, net).items() for place in places}
        paths = [np.array([stroke.box.centre] * 2) if is_dot(stroke) else stroke.points for stroke in self.ink(net)]
        runs = [path for path in paths if len(path) > 2 or path[0] != path[-1]]
        skeleton = skeleton_of(runs or paths, list(met), near)
        return skeleton and (skeleton, [self._terminal(part, place, near) for place, part in met.items()])

    @remembered
    def _as_drawn(self, net: Item) -> Wires | None:
        tree = self._tree(net)
        return tree and wires_of(*tree, pins.near_for(self, net), square=False)

    @remembered
    def _squared(self, net: Item) -> Wires | None:
        """None if squaring it up would take it off its ink, or through something."""
        if not (tree := self._tree(net)):
            return None
        near, ink = pins.near_for(self, net), nodes.ink_lines(self, net)
        wires = wires_of(*tree, near, square=True)
        lines = claims.as_lines(wires.lines)
        if not claims.lie_along(wires.lines, ink, claims.line_slack(self.box(net), self.pixel(net)) + near):
            return None
        if not all(lines.dwithin(end.point, _END_SHIFT * near) for end in pins.loose_ends(self, net)):
            return None
        for other in self.near(self.box(net).grown(near)):
            if other.is_text and claims.newly_cuts(ink, self.box(other), lines, self.box(other)):
                return None
            if other.label in PARTS and other.key not in pins.places_met(self, net):
                body = layout.form.area if (layout := self.layout(other)) and other.label not in GATES else None
                body = body or body_of(tuple(self.ink(other)))
                if lines.dwithin(body, self.pixel(net)) and not ink.dwithin(body, self.pixel(net)):
                    return None
        return wires

    def _nets_beside(self, net: Item) -> list[Item]:
        around = self.box(net).grown(2 * pins.near_for(self, net))
        return [other for other in self.near(around) if other.label == WIRE and other.key != net.key]

    def _seem_joined(self, one: Wires | None, other: Wires | None, pixel: float) -> bool:
        """Wires may cross, but neither may turn, end or fork on the other."""
        return bool(one and other) and any(
            claims.as_lines(theirs.lines).dwithin(
                shapely.multipoints(as_xy(np.concatenate(own.lines))), _CLEARANCE * pixel
            )
            for own, theirs in ((one, other), (other, one))
            if own and theirs
        )

    @remembered
    def _is_clear(self, net: Item) -> bool:
        own, pixel = self._squared(net), self.pixel(net)
        return bool(own) and not any(
            self._seem_joined(own, self._squared(each), pixel) for each in self._nets_beside(net)
        )

    @remembered
    def wires(self, net: Item) -> Wires | None:
        """Square if that cannot seem to join it to another net, and otherwise smoothed along its ink."""
        own = self._squared(net)
        if not own or not self._is_clear(net):
            return self._as_drawn(net)
        stops = shapely.multipoints(as_xy(np.concatenate(own.lines)))
        for other in self._nets_beside(net):
            if not (self.wants_clean(other) and self._is_clear(other)):
                theirs, reach = nodes.ink_lines(self, other), _CLEARANCE * self.pixel(net) / 2
                alongside = claims.as_lines(own.lines).intersection(theirs.buffer(reach))
                if theirs.dwithin(stops, reach) or max(
                    shapely.length(shapely.get_parts(alongside)), default=0
                ) > _ALONGSIDE * self.pixel(net):
                    return self._as_drawn(net)
        return own

    def runs(self, net: Item) -> list[Points]:
        """The lines that a wire is shown as, clean or not."""
        wires = self.wires(net) if net.label == WIRE and self.marks(net) else None
        return wires.lines if wires else [] if net.is_text else self.paths(net)

    def own_marks(self, item: Item) -> tuple[Mark, ...] | None:
        """A gate's standard symbol, or a net's lines and junction dots."""
        if pose := self.pose(item):
            return tuple(self.line(item, curve) for curve in self._gate_curves(item, pose))
        if item.label != WIRE:
            return super().own_marks(item)
        if not (wires := self.wires(item)):
            return None
        dots = (self.line(item, curves.disc(place, _DOT * self.pixel(item)), SOLID) for place in wires.junctions)
        return (*(self.line(item, curves.polyline(line)) for line in wires.lines), *dots)
