"""The toolbars, the notices and the welcome."""

from collections.abc import Sequence
from functools import partial

from sketchapp.ink.geometry import Box
from sketchapp.render.fonts import text_width
from sketchapp.render.palette import visible
from sketchapp.settings import CHOICES
from sketchapp.ui.commands import COMMANDS, TOOLS
from sketchapp.ui.layout import TARGET, box_at, row
from sketchapp.ui.notices import Notice
from sketchapp.ui.panels.help import Help
from sketchapp.ui.panels.menu import Menu
from sketchapp.ui.panels.nibs import Nibs
from sketchapp.ui.shell import Shell
from sketchapp.ui.turning import current_page
from sketchapp.ui.widgets import Action, Widgets, wrapped

EDGE = 14.0  # between a bar and the window's side
BAR = TARGET + 10


def command_button(ui: Widgets, app: Shell, box: Box, name: str, chosen: bool = False) -> None:
    """An icon, with the command's title and shortcut as its tip."""
    command = COMMANDS[name]
    ui.button(
        box,
        command.bound(app),
        icon=command.icon,
        tip=f"{command.title}  ({command.shortcut})" if command.keys else command.title,
        chosen=chosen,
        flat=True,
    )


def bar(ui: Widgets, corner: complex, widths: Sequence[float]) -> list[Box]:
    """Paints a card for buttons of these widths, and returns their places."""
    ui.card(box_at(corner.real, corner.imag, sum(widths) + 10, BAR))
    return row(box_at(corner.real + 5, corner.imag + 5, sum(widths), TARGET), widths)


def beside(ui: Widgets, app: Shell, width: float, far: bool) -> float:
    """The left of something at the window's side: the tools keep clear of the writing hand, and the rest is `far` from
    them.
    """
    return EDGE if (app.settings.hand == "right") != far else ui.screen.right - EDGE - width


def paint_tools(ui: Widgets, app: Shell, tools: Sequence[str] = tuple(TOOLS)) -> None:
    """The bar of tools at the side of the window."""
    step = min(TARGET + 2, (ui.screen.height - 100) / (len(tools) + 3))
    height = step * (len(tools) + 3) + 18
    strip = box_at(beside(ui, app, BAR, far=False), max(ui.screen.centre.imag - height / 2, 76), BAR, height)
    ui.card(strip)
    slots = [
        box_at(strip.left + 5, strip.top + 5 + step * at + (10 if at > len(tools) else 0), TARGET, step - 2)
        for at in range(len(tools) + 3)
    ]
    for slot, tool in zip(slots, tools, strict=False):
        if tool == app.tool and tool in ("pen", "highlighter", "eraser"):
            ui.button(
                slot,
                partial(app.show, Nibs(app, slot)),
                icon=TOOLS[tool],
                tip=f"{tool.capitalize()} options",
                chosen=True,
                flat=True,
            )
        else:
            command_button(ui, app, slot, tool, tool == app.tool)
    colour = (
        app.settings.marker
        if app.tool == "highlighter"
        else visible(app.settings.colour or None, app.board.stage.palette)
    )
    ui.swatch(
        slots[-3], colour, partial(app.show, Nibs(app, slots[-3])), "Colour and width", radius=6 + app.settings.width
    )
    ui.fill(box_at(strip.left + 12, slots[-2].top - 6, BAR - 24, 1), ui.theme.edge, 0)
    command_button(ui, app, slots[-2], "undo")
    command_button(ui, app, slots[-1], "redo")


def paint_zoom(ui: Widgets, app: Shell) -> None:
    """The bar at the foot of the window."""
    widths = (TARGET, 60, TARGET, TARGET)
    out, level, closer, fit = bar(
        ui, complex(beside(ui, app, sum(widths) + 10, far=False), ui.screen.bottom - EDGE - BAR), widths
    )
    ui.button(level, COMMANDS["actual size"].bound(app), f"{app.board.view.zoom:.0%}", tip="Actual size", flat=True)
    for box, name in ((out, "zoom out"), (closer, "zoom in"), (fit, "fit")):
        command_button(ui, app, box, name)


def paint_pager(ui: Widgets, app: Shell) -> None:
    """The bar that turns the page and says which it is."""
    widths = (TARGET, 92, TARGET)
    corner = complex(beside(ui, app, sum(widths) + 10, far=True), ui.screen.bottom - EDGE - BAR)
    back, middle, on = bar(ui, corner, widths)
    place, count = current_page(app.board) + 1, len(app.board.pages)
    ui.button(middle, COMMANDS["pages"].bound(app), f"{place} / {count}", tip="Pages", flat=True)
    command_button(ui, app, back, "previous page")
    command_button(ui, app, on, "next page" if place < count else "add page")


def paint_top(ui: Widgets, app: Shell) -> None:
    """The menu and the pack on one side, and the views on the other."""
    title = app.board.session.pack.title
    widths = (TARGET, min(text_width(title, 15), 150) + 62)
    menu, pack = bar(ui, complex(beside(ui, app, sum(widths) + 10, far=False), EDGE), widths)
    ui.button(menu, partial(app.show, Menu(app, menu)), icon="menu", tip="Menu", flat=True)
    ui.button(pack, COMMANDS["packs"].bound(app), title, "shapes", "Packs", flat=True)
    sizes = (58, 58, 62, 8, *[TARGET] * 5)
    slots = bar(ui, complex(beside(ui, app, sum(sizes) + 10, far=True), EDGE), sizes)
    for slot, view in zip(slots, CHOICES["view"], strict=False):
        ui.button(slot, partial(app.change, view=view), view.capitalize(), chosen=app.settings.view == view, flat=True)
    ui.fill(Box.at(slots[3].centre + 1, 1, 24), ui.theme.edge, 0)
    for slot, name in zip(slots[4:], ("tidy", "unsure", "meaning", "search"), strict=False):
        command_button(ui, app, slot, name, name == "meaning" and app.showing_meaning)
    ui.button(slots[-1], partial(app.show, Help(app)), icon="circle-help", tip="Help  (F1)", flat=True)


def paint_notice(ui: Widgets, notice: Notice, bottom: float, dismiss: Action = lambda: None) -> float:
    """Returns its top. `dismiss` is called when its offer is taken."""
    offer = text_width(notice.offer[0], 15) + 32 if notice.offer else 0
    lines = wrapped(notice.text, 15, min(620, ui.screen.width - 120 - offer))
    inset = 48 if notice.warning else 18
    width, height = max(text_width(line, 15) for line in lines) + inset + 20 + offer, max(BAR, 22.5 * len(lines) + 24)
    box = box_at(ui.screen.centre.real - width / 2, bottom - height, width, height)
    ui.card(box)
    if notice.warning:
        ui.icon(complex(box.left + 26, box.centre.imag), "triangle-alert", ui.theme.warning)
    ui.paragraph(
        Box(box.left + inset, box.centre.imag - 11.25 * len(lines), box.right - offer - 19, box.bottom), notice.text
    )
    if notice.offer:
        verb, action = notice.offer

        def take() -> None:
            dismiss()
            action()

        ui.button(Box.at(complex(box.right - offer / 2 - 5, box.centre.imag), offer, TARGET), take, verb, primary=True)
    return box.top


def paint_welcome(ui: Widgets) -> None:
    """What is shown on blank paper until the first stroke."""
    box = Box.at(ui.screen.centre, min(ui.screen.width - 180, 620), 120)
    ui.label(box._replace(bottom=box.top + 40), "Write or draw anywhere", 28, ui.theme.quiet, centred=True)
    ui.paragraph(
        box._replace(top=box.top + 52),
        "Try two boxes with a word in each, and an arrow between them. Scribble out a word, or long-press to correct.",
        16,
        ui.theme.quiet,
        centred=True,
    )
