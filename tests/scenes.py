"""Diagrams made of elements alone, by way of Excalidraw's format, so that nothing in them rests on the models."""

import json

import sketchapp
from sketchapp.formats import excalidraw_reading
from sketchapp.formats.picture import Picture


def shape(name, x, y, label=None, kind="rectangle", size=(140, 70), **more):
    records = [
        {"id": name, "type": kind, "x": x, "y": y, "width": size[0], "height": size[1], "strokeWidth": 2, **more}
    ]
    return records + (text(label, x + size[0] / 2, y + size[1] / 2, containerId=name) if label else [])


def text(said, x, y, **more):
    """About this middle."""
    width = 10 * len(said)
    place = {"x": x - width / 2, "y": y - 12, "width": width, "height": 25, "textAlign": "center"}
    return [{"id": f"text {said}", "type": "text", "text": said, "fontSize": 20, **place, **more}]


def arrow(source, target, points, label=None, **more):
    name, (x, y) = f"{source}-{target}", points[0]
    ties = {"startBinding": source and {"elementId": source}, "endBinding": target and {"elementId": target}}
    steps = [[point[0] - x, point[1] - y] for point in points]
    record = {"id": name, "type": "arrow", "x": x, "y": y, "points": steps, "strokeWidth": 2, **ties, **more}
    middle = [(points[0][axis] + points[1][axis]) / 2 for axis in (0, 1)]
    return [record, *(text(label, *middle, containerId=name) if label else [])]


def kitchen():
    """A filled container of two boxes, between a red ellipse and a diamond."""
    return [
        *shape("room", 300, 40, size=(480, 300), backgroundColor="#e7f5ff"),
        *text("kitchen", 345, 58, containerId="room", verticalAlign="top", textAlign="left"),
        *shape("tap", 20, 150, "tap", "ellipse", strokeColor="#e03131", strokeWidth=4),
        *shape("kettle", 340, 150, "kettle", strokeStyle="dashed"),
        *shape("pot", 600, 230, "pot", size=(150, 80), roundness={"type": 3}),
        *shape("ready", 900, 40, "ready", "diamond", (180, 110)),
        *arrow("tap", "kettle", [(160, 185), (340, 185)], "water", startArrowhead="arrow"),
        *arrow(
            "kettle", "pot", [(480, 185), (675, 185), (675, 230)], "boil", elbowed=True, endArrowhead="triangle_outline"
        ),
        *arrow("pot", "ready", [(750, 270), (990, 270), (990, 150)], elbowed=True, strokeStyle="dashed"),
    ]


def opened(records):
    """From a list of records, or a whole scene's bytes."""
    scene = records.decode() if isinstance(records, bytes) else json.dumps({"elements": records})
    sketch = next(excalidraw_reading.parse(scene)).sketch
    sketch.reading = sketchapp.load_pack().read_sketch(sketch)
    return sketch


def picture_of(sketch):
    return Picture(sketch, sketchapp.load_pack().diagram(sketch))


def named(diagram, caption):
    return next(item for item in diagram.reading if not item.is_text and diagram.caption(item) == caption)
