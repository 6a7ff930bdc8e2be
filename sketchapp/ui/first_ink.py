"""Paper that takes ink while the rest of the app is still loading. What is drawn is handed on, and so is kept."""

import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import pygame

from sketchapp.render.palette import DARK, LIGHT
from sketchapp.settings import Settings
from sketchapp.ui.input.events import Device, Event, Sample
from sketchapp.ui.screen import Screen

T = TypeVar("T")
_POLL_SECONDS = 0.004
_SWITCH_SECONDS = 0.0005  # the longest that loading may keep the pen waiting


def take_ink_while(screen: Screen, settings: Settings, work: Callable[[], T]) -> tuple[T, list[tuple[Event, float]]]:
    """Does the work on another thread. Returns its result, and all the input that came meanwhile."""
    palette, events = DARK if settings.theme == "dark" else LIGHT, list[tuple[Event, float]]()
    loader = ThreadPoolExecutor(1, "loading")
    loading: Future[T] | None = None
    last: Sample | None = None
    sys.setswitchinterval(_SWITCH_SECONDS)
    while not loading or not loading.done():
        is_blank = loading is None
        size, is_exposed = screen.size, screen.take_news(keep=True).is_exposed
        surface, new = screen.surface(), screen.take_events()
        if is_blank or size != screen.size:
            surface.fill(palette.paper)
        changed = [surface.get_rect()] if is_blank or is_exposed or size != screen.size else []
        for sample in (event for event, _ in new if isinstance(event, Sample)):
            if sample.device in (Device.PEN, Device.MOUSE):
                if last and last.down and sample.down and not (sample.barrel or sample.middle):
                    start, end = ((each.place.real, each.place.imag) for each in (last, sample))
                    changed.append(pygame.draw.line(surface, palette.ink, start, end, max(round(settings.width), 1)))
                last = sample
        screen.show([(*each.topleft, *each.bottomright) for each in changed])
        events += new
        loading = loading or loader.submit(work)  # only now, so that the paper shows first
        screen.wait(_POLL_SECONDS)
    loader.shutdown()
    return loading.result(), events
