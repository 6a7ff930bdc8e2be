"""To-do lists."""

from sketchapp.packs.demo_pen import DemoPen
from sketchapp.packs.escaping import for_markdown
from sketchapp.packs.pack import Inputs, Insight, Pack
from sketchapp.packs.todo.tasks import TodoDiagram
from sketchapp.recognition.figures import with_general
from sketchapp.recognition.vocabulary import OTHER, Role, Symbol, Vocabulary

SYMBOLS = {
    "bullet": Symbol(
        Role.MARK, ("rectangle", "ellipse"), movable=False, how="a box, ring, dot or dash; indent to nest"
    ),
    "tick": Symbol(Role.MARK, how="in the box or after the task"),
    "strike": Symbol(Role.MARK, ("strike",), how="a line through the task"),
    OTHER: Symbol(Role.DRAWING),
}


def as_markdown(diagram: TodoDiagram) -> str:
    """A task list, with its headings."""
    return "".join(
        f"\n## {for_markdown(task.text)}\n\n"
        if task.heading
        else f"{'  ' * task.depth}- [{'x' if task.done else ' '}] {for_markdown(task.text)}\n"
        for task in diagram.tasks()
    ).lstrip("\n")


def explain(diagram: TodoDiagram, inputs: Inputs) -> Insight:
    tasks = [task for task in diagram.tasks() if not task.heading]
    lines = [f"{'    ' * task.depth}{'✓' if task.done else '○'} {task.text}" for task in tasks]
    return Insight([f"{sum(task.done for task in tasks)} of {len(tasks)} done", *lines] if tasks else [])


def demo(pen: DemoPen) -> None:
    tasks = (
        (0, "book the train"),
        (0, "pack"),
        (1, "boots"),
        (1, "camera"),
        (0, "water the plants"),
        (0, "post the letter"),
    )
    for row, (depth, text) in enumerate(tasks):
        place = complex(340 + 60 * depth, 130 + 76 * row)
        pen.box(place, 24, 24)
        pen.write(text, place + 38, centred=False)
    pen.lines(332 + 127j, 340 + 139j, 360 + 108j)
    pen.lines(392 + 279j, 400 + 291j, 420 + 260j)
    pen.lines(372 + 514j, 630 + 512j)


PACK = Pack(
    "todo",
    6,
    "To-do list",
    "Bullets, ticks and strike-throughs, as a task list.",
    Vocabulary("todo", with_general(SYMBOLS)),
    demo,
    explain,
    {".md": as_markdown},
    TodoDiagram,
)
