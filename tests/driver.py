"""Works the app as a user would, with made-up events and time and no window."""

import time

import numpy as np
import skia

from sketchapp.engine.session import opening
from sketchapp.settings import Settings
from sketchapp.ui.app import App
from sketchapp.ui.input.events import Device, Key, Sample, Typed


class Driver:
    def __init__(self, source, size=(1280, 800), density=1.0, **settings):
        self.app = source if isinstance(source, App) else App(opening(source), Settings(**settings))
        self.app.on_fault = self._raise
        self.surface, self.now = skia.Surface(*size), 100.0
        self.app.resize(complex(*size), density)
        self.frame()

    @staticmethod
    def _raise(error):
        raise error

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.app.close()

    @property
    def sketch(self):
        return self.app.board.sketch

    @property
    def stage(self):
        return self.app.board.stage

    def frame(self, seconds=0.0):
        self.now += seconds
        wait = self.app.tick(self.now)
        while self.app.documents.is_busy or self.app.router.lifted:
            time.sleep(0.001)
            wait = self.app.tick(self.now)
        self.app.paint(self.surface.getCanvas())
        return wait

    def settle(self):
        """Let everything catch up, with the pen at rest."""
        for _ in range(3):
            self.frame()
            self.app.board.session.settle()
            self.frame(1.0)
        while self.frame(0.01) == 0:
            pass
        self.app.paint(self.surface.getCanvas(), whole=True)

    def send(self, place, down, device=Device.PEN, pressure=0.5, **more):
        self.now += 0.005
        pressure = pressure if device in (Device.PEN, Device.ERASER) else None
        self.app.handle(Sample(device, complex(place), down, 1000 * self.now, pressure, **more), self.now)

    def on_screen(self, point):
        return point * self.app.view.scale - self.app.view.offset

    def drag(self, points, lift=True, **how):
        """Through points of the world."""
        for point in points:
            self.send(self.on_screen(point), True, **how)
        if lift:
            self.send(self.on_screen(points[-1]), False, **how)
        self.frame()

    def draw(self, strokes, shift=0):
        for stroke in strokes:
            self.drag(stroke.points + shift)

    def hold(self, point):
        self.drag([point], lift=False)
        self.frame(0.7)
        self.send(self.on_screen(point), False)
        self.frame()

    def region(self, name):
        self.app.paint(self.surface.getCanvas(), whole=True)
        named = [region for region in self.app.ui.regions if region.name.split("  (")[0] == name]
        assert named, f"no control called {name!r} among {[region.name for region in self.app.ui.regions]}"
        return named[-1]

    def tap(self, *names):
        for name in names:
            for down in (True, False):
                self.send(
                    self.region(name).box.centre * self.app.view.density if down else self.app.last_samples[-1].place,
                    down,
                )
            self.frame()

    def draw_in(self, name, strokes):
        """Into a panel's pad, about its middle."""
        shift = self.region(name).box.centre - np.concatenate([stroke.points for stroke in strokes]).mean()
        for stroke in strokes:
            self.drag([self.app.view.world((point + shift) * self.app.view.density) for point in stroke.points])

    def key(self, name):
        self.app.handle(Key(name), self.now)
        self.frame()

    def type(self, text, composing=False):
        self.app.handle(Typed(text, composing), self.now)
        self.frame()

    def lasso(self, box):
        self.tap("Lasso")
        self.drag(box.places([0, 1, 1 + 1j, 1j, 0]))

    def pixels(self):
        return self.surface.makeImageSnapshot().toarray()[..., :3].astype(int)

    def is_inked(self, point):
        place = self.on_screen(point)
        return (
            self.pixels()[
                round(place.imag) - 2 : round(place.imag) + 3, round(place.real) - 2 : round(place.real) + 3
            ].min()
            < 150
        )
