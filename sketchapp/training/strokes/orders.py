"""Other orders in which a page might have been drawn, so that the network does not lean on one."""

from random import Random

import numpy as np

from sketchapp.ink.geometry import Floats, Ints
from sketchapp.recognition.handwriting.lines import overbar_in
from sketchapp.training.composer.hand import box_of
from sketchapp.training.corpus import LabelledPage

_MUCH_LATER = 1e4  # strokes: more than any page has
_MOST_IN_PASSING = 8  # strokes in a shape that is drawn in the middle of a line of writing


def drawing_order(page: LabelledPage, random: Random) -> Ints:
    """As it was, or item by item, or with the text, the shapes or stray strokes left till later."""
    times = np.arange(len(page.paths), dtype=float)
    habit = random.random() * (2 if page.topic else 1)  # a notebook's own order is worth keeping more often
    for item in page.items:
        if not (strokes := item["strokes"]):
            continue
        if habit < 0.15:
            times[strokes] += (item["kind"] == "text") * _MUCH_LATER
        elif habit < 0.2:
            times[strokes] += (item["kind"] == "shape") * _MUCH_LATER
        elif habit < 0.3:
            times[strokes] = random.uniform(0, len(times)) + times[strokes] / _MUCH_LATER
        elif habit < 0.55 and page.pack != "logic" and "way" in item:  # a connector just before its later node
            later = max(min(page.items[end]["strokes"]) for end in (item["from"], item["to"]))
            times[strokes] = later - 0.5 + times[strokes] / _MUCH_LATER
        if item["kind"] == "shape" and page.topic and random.random() < 0.2:
            times[strokes] = times[random.sample(strokes, len(strokes))]
        barred = page.pack == "logic" and item["kind"] == "text" and overbar_in(page.ink(item)) == len(strokes) - 1
        if len(strokes) > 1 and random.random() < (0.5 if barred else 0.025):  # a last stroke as an afterthought
            times[max(strokes)] += random.uniform(0, 40)
    if page.pack != "logic" and random.random() < 0.5:
        _draw_shapes_in_passing(page, times, random)
    return np.argsort(times, kind="stable")


def _draw_shapes_in_passing(page: LabelledPage, times: Floats, random: Random) -> None:
    """Changes `times` so that shapes come straight before or after the letters beside them, as a sign would."""
    written = np.array([at for item in page.items if item["kind"] == "text" for at in item["strokes"]], int)
    if not len(written):
        return
    places = np.array([page.paths[at][len(page.paths[at]) // 2] for at in written])
    for item in page.items:
        strokes = item["strokes"]
        if item["kind"] == "shape" and 0 < len(strokes) <= _MOST_IN_PASSING and random.random() < 0.7:
            box = box_of(page.ink(item))
            nearest = np.abs(places - box.places([random.choice((0.5, 1)) + 0.5j])[0]).argmin()
            step = -0.4 if places[nearest].real > box.right else 0.4
            ranks = np.argsort(np.argsort(times[strokes]))
            times[strokes] = times[written[nearest]] + step + ranks / 100
