"""Works every tool, menu and panel at random, through kills, a full disk and files changed underneath.

python -m tests.monkey ACTIONS [FIRST_SEED] runs it for longer than the tests do.
"""

import contextlib
import os
import resource
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path
from random import Random
from unittest import mock

import numpy as np
from PIL import Image

from sketchapp import log
from sketchapp.document import versions
from sketchapp.document.records import Note
from sketchapp.document.sketch import Edit, Sketch
from sketchapp.document.sketch_file import facts_of, parse_sketch, whole_file
from sketchapp.engine.exporting import export_formats
from sketchapp.ink.geometry import Box, resample
from sketchapp.ink.stroke import box_around
from sketchapp.packs import bundled_packs
from sketchapp.settings import Settings
from sketchapp.ui import easing
from sketchapp.ui.commands import COMMANDS
from sketchapp.ui.handles import handles_of
from sketchapp.ui.input.events import Device, Wheel
from sketchapp.ui.panels.files import Browser
from sketchapp.ui.stage import is_doubtful
from tests.drawing import as_page, demo_ink, write_pages
from tests.driver import Driver
from tests.slides import slides

SIZE = (900, 640)
KEYS = [key for name, command in COMMANDS.items() if name != "quit" for key in command.keys[:1]]
KEYS += ["f1", "left", "down", "return", "backspace", *["ctrl+z"] * 4]
TEXTS = ["pin is 4711", "A", "שלום", "größe", "</text>", " ", "x\ny", "9" * 70]
# These give work up on purpose, or stop the run.
NEVER_TAPPED = ("Quit", "Leave anyway", "Quit anyway")
MOST_STROKES = 160  # beyond which it goes on in a new sketch, to stay cheap


def looks(driver):
    """What each item is shown as."""
    return {piece.item.strokes: (piece.marks, is_doubtful(piece.item)) for piece in driver.stage.shown.values()}


def differing(first, second):
    def same(key):
        return (
            key in first
            and key in second
            and easing.same_look(first[key][0], second[key][0])
            and first[key][1] == second[key][1]
        )

    return [
        (key, str(first.get(key))[:200], str(second.get(key))[:200])
        for key in first.keys() | second.keys()
        if not same(key)
    ]


def canvas_pixels(driver):
    driver.app.board.paint(driver.surface.getCanvas())
    return driver.pixels()


def unlike(first, second):
    """How many pixels differ by more than the smoothing of an edge does."""
    return int((np.abs(first - second).max(axis=2) > 90).sum())


def assert_alike(first, second, otherwise):
    if unlike(first, second) > 3:
        with tempfile.NamedTemporaryFile(prefix="monkey-", suffix=".png", delete=False) as picture:
            Image.fromarray(np.concatenate([first, second], axis=1).astype(np.uint8)).save(picture, "png")
        raise AssertionError(f"{otherwise}: see {picture.name}")


def holds(saved, sketch):
    lacking = Edit.between("Compare", saved, sketch)
    return not any(lacking.strokes.values()) and not any(lacking.notes.values())


class Monkey:
    def __init__(self, folder, seed):
        self.folder, self.random, self.done = folder, Random(seed), Counter()
        self.faults, self.to_draw, self.theirs = [], [], {}
        self.disk_is_full, self.history_is_whole = False, True
        (folder / "files").mkdir()
        self.dropped = [
            write_pages(folder / "files" / f"{pack}.jsonl", [as_page(demo_ink(pack)[:25])]) for pack in ("logic", "uml")
        ]
        self.dropped += [folder / "files" / name for name in ("torn.xopp", "first.sketch", "gone.inkml")]
        self.dropped[2].write_text("<xournal")
        self.dropped.append(folder / "files" / "talk.pdf")
        self.dropped[-1].write_bytes(slides(3))
        self.start(self.dropped[3])

    def start(self, path):
        self.driver = Driver(path, SIZE, **vars(Settings.load()))
        self.follow_session()

    @property
    def app(self):
        return self.driver.app

    @property
    def autosave(self):
        return self.app.board.session.autosave

    def follow_session(self):
        self.session, self.ever_drawn = self.app.board.session, set()
        self.session.history.listeners.append(self.note_drawn)
        self.theirs.pop(self.autosave.path, None)  # it is ours to write to now

    def note_drawn(self, edit, reverse):
        if edit.name in ("Draw", "Paste"):
            self.ever_drawn |= edit.strokes.keys()

    # What a user does

    def place(self):
        """Mostly on some ink."""
        strokes, view = list(self.driver.sketch.strokes.values()), self.app.view
        shown = [stroke for stroke in strokes if view.box.holds(stroke.points[0])]
        if shown and self.random.random() < 0.8:
            return complex(self.random.choice(self.random.choice(shown).points))
        return view.world(complex(self.random.uniform(0, SIZE[0]), self.random.uniform(0, SIZE[1])))

    def nearby(self, place, reach=150):
        return place + complex(self.random.uniform(-reach, reach), self.random.uniform(-reach, reach))

    def draw(self):
        if not self.to_draw:
            pack = self.session.pack_name if self.random.random() < 0.6 else None
            ink = demo_ink(
                pack if pack in bundled_packs() else self.random.choice(list(bundled_packs())), self.random.randrange(4)
            )
            shift = self.nearby(self.app.view.box.centre) - box_around(ink).centre
            self.to_draw = [
                stroke.points[::2] + shift if len(stroke.points) > 30 else stroke.points + shift for stroke in ink
            ]
        if not self.app.panel and self.app.tool != "pen" and self.random.random() < 0.6:
            self.driver.key("p")
        self.driver.drag(self.to_draw.pop(0))

    def scribble(self):
        box = Box.at(self.place(), self.random.uniform(40, 140), self.random.uniform(25, 60))
        self.driver.drag(resample(box.places(np.linspace(0, 1, 13) + 1j * (np.arange(13) % 2)), 6))

    def erase(self):
        start = self.place()
        self.driver.drag(np.linspace(start, self.nearby(start, 40), 4), device=Device.ERASER)

    def lasso_and_drag(self):
        box = Box.at(self.place(), self.random.uniform(40, 400), self.random.uniform(40, 300))
        self.driver.key("l")
        self.driver.drag(box.places([0, 1, 1 + 1j, 1j, 0]))
        frame = self.app.board.selection_box
        if self.app.board.selection and self.random.random() < 0.7:
            start = self.random.choice([frame.centre, frame.centre, complex(frame.right + 10, frame.bottom + 10)])
            self.driver.drag(np.linspace(start, self.nearby(start, 80), 3))

    def pull_handle(self):
        """Taps something, and drags it or one of its handles, perhaps onto something else."""
        self.driver.key("l")
        self.driver.drag([self.place()])
        if self.app.board.selection:
            places = [handle.place for handle in handles_of(self.app.board)]
            start = self.random.choice([*places, self.app.board.selection_box.centre])
            self.driver.drag(np.linspace(start, self.random.choice([self.place(), self.nearby(start, 80)]), 3))

    def restyle(self):
        self.pull_handle()
        self.driver.key(self.random.choice(["s", "s", "return", "n"]))
        for _ in range(4):
            self.tap()

    def open_item(self):
        self.driver.hold(self.place())

    def tap(self):
        """Any control that is on top, with those that have been tapped least the likeliest."""
        ui = self.app.ui
        controls = [
            region
            for region in ui.regions
            if (region.action or region.raw)
            and region.name not in NEVER_TAPPED
            and ui.region_at(region.box.centre) is region
        ]
        if isinstance(self.app.panel, Browser) and self.app.panel.folder == self.folder / "files":
            controls = [region for region in controls if region.name != "Up a folder"]
        if not controls:
            return
        names = [
            f"{type(self.app.panel).__name__}: {region.name if len(region.name) > 1 else ''}" for region in controls
        ]
        weights = [1 / (1 + self.done[name]) ** 0.5 / names.count(name) for name in names]
        (at,) = self.random.choices(range(len(controls)), weights)
        self.done[names[at]] += 1
        region, density = controls[at], self.app.view.density
        self.history_is_whole &= names[at] not in ("Confirm: Clear", "Confirm: Delete")
        if names[at].startswith(("Library", "Confirm", "Prompt")):  # which may rename, replace or delete them
            self.theirs.clear()
        path = region.box.centre + (np.array([0, 20j, 25 + 20j, 25]) if region.raw else np.zeros(1))
        for place in path.tolist():
            self.driver.send(place * density, True)
        self.driver.send(path[-1] * density, False)

    def press_key(self):
        self.driver.key(self.random.choice(KEYS))

    def type_text(self):
        self.driver.type(self.random.choice(TEXTS), composing=self.random.random() < 0.1)

    def escape(self):
        self.driver.key("escape")

    def use_menu(self):
        command = COMMANDS[self.random.choice([name for name in COMMANDS if name != "quit"])]
        if action := command.bound(self.app):
            action()

    def export(self):
        COMMANDS["export"].run(self.app)
        panel = self.app.panel
        panel.suffix = self.random.choice(
            [*self.session.pack.exports, self.random.choice(export_formats(self.session.pack))]
        )
        panel.name = f"export {self.random.randrange(40)}"
        panel.save()
        self.session.settle()

    def rearrange_and_undo(self):
        COMMANDS[self.random.choice(["layered", "tree", "radial", "tidy"])].run(self.app)
        self.session.settle()
        self.driver.frame(0.05)
        if self.random.random() < 0.6:
            self.driver.key("ctrl+z")

    def scroll(self):
        turn = complex(self.random.uniform(-2, 2), self.random.uniform(-2, 2))
        self.app.handle(Wheel(450 + 320j, turn, self.random.random() < 0.3), self.driver.now)

    def wait(self):
        self.session.settle()
        self.driver.frame(self.random.choice([0.1, 0.6, 2]))

    def drop_files(self):
        for path in self.random.choices(self.dropped, k=self.random.randint(1, 4)):
            self.app.open(path)

    # What happens to them

    def fill_disk(self, full=None):
        """A limit of nothing on the size of files makes the system refuse every write, as a full disk does."""
        self.disk_is_full = not self.disk_is_full if full is None else full
        most = resource.getrlimit(resource.RLIMIT_FSIZE)[1]
        resource.setrlimit(resource.RLIMIT_FSIZE, (0 if self.disk_is_full else most, most))

    def change_file(self):
        path = self.autosave.path
        self.autosave.flush()  # so that the change does not land between its look at the file and its write
        if self.disk_is_full or not path.exists():
            return
        data, how = path.read_bytes(), self.random.choice(["delete", "replace", "same size", "empty", "touch"])
        if how == "delete":
            path.unlink()
            self.theirs.pop(path, None)
            return
        other = whole_file(Sketch(notes=[Note(f"theirs {self.random.random()}", 0j)]))
        new = {"replace": other, "same size": other.ljust(len(data), b"\n"), "empty": b"", "touch": data}[how]
        if how == "same size":
            before = path.stat()
            with open(path, "r+b") as file:
                file.write(new)
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        else:
            path.with_suffix(".new").write_bytes(new)
            path.with_suffix(".new").replace(path)
        if new != data:
            self.theirs[path] = new

    def kill(self):
        """The threads stop where they are, with nothing done that closing would do. test_saving sends real signals."""
        self.fill_disk(False)
        self.autosave.secure().result()
        session, path = self.session, self.autosave.path
        session.autosave._finish = lambda: None
        session.close()
        self.app.close()
        if (
            path.exists()
            and path not in self.theirs
            and "lines" in path.read_text()[:300]
            and self.random.random() < 0.3
        ):
            with open(path, "ab") as file:
                file.write(b'0badc0de {"strokes":{"9')
        self.check_left(session, self.ever_drawn)
        self.start(path)

    # What must hold

    def sketch_files(self):
        return [path for path in self.folder.rglob("*.sketch") if path.is_file()]

    def check_left(self, session, ever_drawn):
        """The sketch is in a file, and all that was erased from it is in its versions."""
        sketch, was_edited = session.sketch, session.history.undos or session.history.redos
        if not was_edited:
            return
        files = [path for path in self.sketch_files() if facts_of(path).get("id") == sketch.facts["id"]]
        assert any(holds(parse_sketch(path.read_bytes()).sketch, sketch) for path in files), "work was lost"
        if self.history_is_whole:
            missing = ever_drawn - sketch.strokes.keys()
            for version in versions.versions_in(versions.journals(sketch.facts["id"])) if missing else ():
                missing -= version.sketch().strokes.keys()
                if not missing:
                    break
            assert not missing, "erased ink is in no version"

    def check_canvas(self):
        self.fill_disk(False)
        for _ in range(4):
            self.escape()
        self.driver.settle()
        if self.session is not self.app.board.session:
            return
        sketch, pack = self.driver.sketch, self.session.pack
        read = {stroke for item in sketch.reading for stroke in item.strokes}
        assert read == {key for key, stroke in sketch.strokes.items() if not stroke.style.highlighter}
        diagram = pack.diagram(sketch.strokes, sketch.reading, pack.vocabulary, sketch)
        fresh = {item.strokes: (diagram.marks(item), is_doubtful(item)) for item in sketch.reading}
        assert not (found := differing(looks(self.driver), fresh)), f"a look is out of date: {found}"
        cached = canvas_pixels(self.driver)
        self.app.board.tiles.invalidate()
        self.driver.settle()
        assert_alike(cached, canvas_pixels(self.driver), "the tiles are not as a fresh painting")

    def reopen(self):
        self.check_canvas()
        before, pixels, view = looks(self.driver), canvas_pixels(self.driver), self.app.view
        session, items = self.session, list(self.driver.sketch.reading)
        self.driver.key("ctrl+q")
        assert self.app.finished
        self.app.close()
        self.check_left(session, self.ever_drawn)
        path = session.autosave.path
        is_ours = session.autosave._file.is_ours(thoroughly=True)
        settings = vars(self.app.settings)
        self.driver = Driver(path, SIZE, **settings)
        self.follow_session()
        if is_ours:
            self.app.view.zoom, self.app.view.corner = view.zoom, view.corner
            self.driver.settle()
            self.driver.settle()
            changed = set(items) ^ set(self.driver.sketch.reading)
            assert not (found := differing(before, looks(self.driver))), f"it reopened differently: {found} {changed}"
            assert_alike(pixels, canvas_pixels(self.driver), "it reopened with other pixels")

    def act(self):
        anywhere = {self.tap: 10, self.press_key: 5, self.escape: 2, self.wait: 4, self.scroll: 1}
        disasters = {
            self.change_file: 0.5,
            self.drop_files: 0.25,
            self.kill: 0.25,
            self.reopen: 0.8,
            self.check_canvas: 1,
        }
        disasters[self.fill_disk] = 8 if self.disk_is_full else 0.4
        on_canvas = {
            self.draw: 45, self.scribble: 2, self.erase: 3, self.lasso_and_drag: 4, self.open_item: 4,
            self.pull_handle: 6, self.restyle: 3,
            self.use_menu: 5, self.export: 1, self.rearrange_and_undo: 1.5,
        }  # fmt: skip
        in_panel = {self.tap: 70, self.type_text: 6, self.draw: 2, self.escape: 4}
        weights = anywhere | disasters | (in_panel if self.app.panel else on_canvas)
        (action,) = self.random.choices(list(weights), list(weights.values()))
        self.done[action.__name__] += 1
        action()
        if len(self.driver.sketch.strokes) > MOST_STROKES and not self.disk_is_full:
            COMMANDS["new"].run(self.app)
        self.app.resize(complex(*SIZE), 1.0)  # as the window does at each frame, so that the size of controls follows
        self.driver.frame(0.02)
        if self.session is not self.app.board.session:
            self.history_is_whole &= not self.disk_is_full
            self.check_left(self.session, self.ever_drawn)
            self.history_is_whole = True
            self.follow_session()
        assert not self.faults, self.faults
        for path, data in self.theirs.items():
            assert path.read_bytes() == data, "someone else's change was overwritten"


@contextlib.contextmanager
def monkey_in(folder, seed):
    """Confined to this folder, with no clipboard."""
    entry = log._entry

    def note_fault(activity, error):
        if not isinstance(error, OSError):
            monkey.faults.append(f"{error!r}\n{entry(activity, error)}")
        return entry(activity, error)

    with (
        mock.patch.dict(os.environ, SKETCHAPP_HOME=str(folder / "home")),
        mock.patch.object(Browser, "last_folder", folder / "files"),
        mock.patch.object(log, "_entry", note_fault),
        mock.patch("sketchapp.ui.clipboard.copy_png", len),
        mock.patch("pygame.scrap.put_text", len),
        mock.patch("pygame.scrap.get_text", lambda: TEXTS[0]),
    ):
        monkey = Monkey(folder, seed)
        try:
            yield monkey
        finally:
            monkey.fill_disk(False)
            monkey.app.close()


def run_monkey(folder, seed, actions):
    """Returns how often it did each thing."""
    with monkey_in(folder, seed) as monkey:
        for _ in range(actions):
            monkey.act()
        monkey.reopen()
    return monkey.done


if __name__ == "__main__":
    ROUND = 500  # actions to a seed, so that a failure is quick to repeat
    total, first, done, failures = int(sys.argv[1]), int((sys.argv[2:] or [0])[0]), Counter(), 0
    for seed in range(first, first + total // ROUND):
        with tempfile.TemporaryDirectory() as name:
            try:
                done += run_monkey(Path(name), seed, ROUND)
            except Exception:
                failures += 1
                print(f"seed {seed}: {traceback.format_exc(limit=-3)[-1800:]}", flush=True)
    print({name: count for name, count in done.items() if ":" not in name})
    print(
        f"{sum(':' in name for name in done)} different controls, in",
        *sorted({name.partition(":")[0] for name in done if ":" in name}),
    )
    print(f"{failures} of {total // ROUND} seeds failed, in {time.process_time():.0f} s of processor time")
    sys.exit(bool(failures))
