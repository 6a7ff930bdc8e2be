"""The canvas for a study's participant: a written task, plain ink, and no hint of recognition."""

from collections.abc import Callable
from dataclasses import replace

from sketchapp.document.opening import Opening
from sketchapp.document.sketch import Sketch
from sketchapp.engine.session import opening
from sketchapp.files import error_context
from sketchapp.ink.geometry import Box
from sketchapp.settings import Settings
from sketchapp.ui import chrome
from sketchapp.ui.app import App
from sketchapp.ui.layout import TARGET, box_at
from sketchapp.ui.widgets import Region, Widgets, wrapped
from sketchapp.workbench.project import Drawing, Project

_TOOLS = ("pen", "eraser", "pan")


class StudyApp(App):
    """Plain ink and a few commands. It leaves the user's own settings alone."""

    remembers_sketch, plain = False, True

    def __init__(self, opened: Opening, notify: Callable[[], None]) -> None:
        super().__init__(opened, replace(Settings.load(), welcomed=True), notify)

    def change(self, **settings: object) -> None:
        vars(self.settings).update(settings)

    def commands(self) -> list[str]:
        return ["zoom in", "zoom out", "fit", "fullscreen", "quit"]


class CollectingApp(StudyApp):
    """Takes one participant through the tasks that they have yet to draw."""

    def __init__(self, project: Project, participant: int, notify: Callable[[], None] = lambda: None) -> None:
        self._tasks = [project.drawing(participant, template) for template in project.templates]
        with error_context(project.folder):
            self._tasks[0].path.parent.mkdir(exist_ok=True)
        super().__init__(self._next(), notify)

    def _next(self) -> Opening:
        self.task = next((task for task in self._tasks if not task.path.exists()), None)
        return opening(self.task.draft) if self.task else Opening(Sketch(), None)

    def finish(self, task: Drawing) -> None:
        """Makes the drawing read-only, and goes on to the next task."""
        autosave = self.board.session.autosave
        assert autosave

        def seal() -> Opening:
            task.finish(autosave.path)
            return self._next()

        self.open(seal)

    def commands(self) -> list[str]:
        return [*super().commands(), *_TOOLS, "undo", "redo"]

    def paint_controls(self, ui: Widgets) -> None:
        if not (task := self.task):
            ui.add(Region(ui.screen))
            ui.label(Box.at(ui.screen.centre - 40j, 600, 40), "That was the last task. Thank you!", 24, centred=True)
            ui.button(Box.at(ui.screen.centre + 30j, 160, TARGET), self.quit, "Close", primary=True)
            return
        chrome.paint_tools(ui, self, _TOOLS)
        chrome.paint_zoom(ui, self)
        width = min(860, ui.screen.width - 2 * chrome.EDGE)
        card = box_at(
            ui.screen.centre.real - width / 2,
            chrome.EDGE,
            width,
            48 + 25.5 * len(wrapped(task.template.prompt, 17, width - 170)),
        )
        ui.card(card)
        ui.label(
            box_at(card.left + 20, card.top + 10, width, 22),
            f"Participant {task.participant}, task {self._tasks.index(task) + 1} of {len(self._tasks)}",
            13,
            ui.theme.quiet,
        )
        ui.paragraph(box_at(card.left + 20, card.top + 34, width - 170, 0), task.template.prompt, 17)
        ui.button(
            Box.at(complex(card.right - 70, card.centre.imag), 110, TARGET),
            (lambda: self.finish(task)) if self.board.sketch.strokes else None,
            "Finish",
            primary=True,
        )
