"""What the pen reports."""

from itertools import pairwise

from sketchapp.ui.input.events import Device
from sketchapp.ui.layout import box_at, columns
from sketchapp.ui.panels.pad import Pad
from sketchapp.ui.shell import Panel, Shell
from sketchapp.ui.widgets import Widgets


class Diagnostics(Panel):
    """The latest sample's details, and a pad to try the pen on."""

    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self._pad = Pad("Draw here with each end of the pen, and with its buttons held")

    def paint(self, ui: Widgets) -> None:
        room, samples = self.sheet(ui, "Pen diagnostics", 720, 560), self.app.last_samples
        facts = {"Input": self.app.pen_source, "Screen scale": f"{self.app.board.view.density:.0%}"}
        if samples:
            last = samples[-1]
            waits = sorted(
                later.time - earlier.time
                for earlier, later in pairwise(samples)
                if later.device is earlier.device and later.time > earlier.time
            )
            facts |= {
                "Device": last.device.name.capitalize(),
                "State": ("Down" if last.down else "Hovering") + (", button held" if last.barrel else ""),
                "Position": f"{last.place.real:.2f}, {last.place.imag:.2f}",
                "Pressure": "Not reported" if last.pressure is None else f"{last.pressure:.3f}",
                "Rate": f"{1000 / waits[len(waits) // 2]:.0f} samples a second" if waits else "",
                "Time": f"{last.time:.0f} ms",
            }
        for at, (name, value) in enumerate(facts.items()):
            cell = columns(box_at(room.left, room.top + 30 * (at // 2), room.width, 30), 2)[at % 2]
            ui.label(cell, name, 14, ui.theme.quiet)
            ui.label(cell._replace(left=cell.left + 110), value, 14)
        bar = box_at(room.left, room.top + 132, room.width, 8)
        ui.fill(bar, ui.theme.well, 4)
        if samples and samples[-1].device is not Device.MOUSE:
            ui.fill(bar._replace(right=bar.left + bar.width * (samples[-1].pressure or 0)), ui.theme.accent, 4)
        self._pad.paint(ui, room._replace(top=bar.bottom + 14), self.app.board.stage.palette)
