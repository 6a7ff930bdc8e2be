"""InkML, with Office's difference encoding, and labels as trace groups."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from sketchapp.document.records import Note
from sketchapp.document.sketch import Sketch
from sketchapp.errors import SketchError
from sketchapp.files import error_context
from sketchapp.formats.markup import DECLARATION, escaped, number, quoted, short
from sketchapp.formats.page import Page, as_seen
from sketchapp.formats.picture import Picture
from sketchapp.ink.geometry import Floats
from sketchapp.ink.stroke import Stroke, Style, checked_colour
from sketchapp.recognition.reading import Item, Reading
from sketchapp.recognition.vocabulary import SHAPE, TEXT

_PIXELS = {"in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "m": 96 / 0.0254, "himetric": 96 / 2540, "pt": 4 / 3, "pc": 16}
_VALUE = re.compile(r"""([!'"]?)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|#[0-9A-Fa-f]+|[TF*?])|([^\s])""")
_NOT_PLAIN = re.compile(r"[^\d\s,.-]|\d-")
_LONGEST_QUOTE = 30  # characters of bad input that a message shows
_MOST_UNIT_PRESSURE = 1.5  # any higher, and pressures are in the device's own units
_DECIMALS = 6


class _Channel(NamedTuple):
    name: str
    offset: float
    scale: float


_PLAIN = (_Channel("X", 0, 1), _Channel("Y", 0, 1))


def _channels(source: Element) -> tuple[_Channel, ...]:
    resolutions = {
        each.get("channel"): each for each in source.iter("channelProperty") if each.get("name") == "resolution"
    }
    channels = []
    for channel in source.iter("channel"):
        name, units = channel.get("name", ""), channel.get("units", "")
        offset, scale = 0.0, 1.0
        if name in ("X", "Y"):
            resolution = resolutions.get(name)
            steps = 0 if resolution is None else number(resolution, "value", 0)
            if resolution is not None and steps > 0:
                scale = _PIXELS.get(resolution.get("units", "").removeprefix("1/"), _PIXELS.get(units, steps)) / steps
            else:  # whole numbers of centimetres or inches are no ink: Office means himetric
                scale = (
                    _PIXELS["himetric"]
                    if units in ("cm", "in") and channel.get("type") == "integer"
                    else _PIXELS.get(units, 1)
                )
            scale *= -1 if channel.get("orientation") == "-ve" else 1
        elif name == "F":
            offset = number(channel, "min", 0)
            scale = 1 / (number(channel, "max", 1) - offset or 1)
        elif name == "T" and units == "s":
            scale = 1000
        channels.append(_Channel(name, offset, scale))
    return tuple(channels)


def _values(text: str, count: int) -> Floats:
    """A row for each point. A prefix makes a channel's values explicit (!), first (') or second (") differences."""
    points = [point for point in text.split(",") if point.strip()]
    if not _NOT_PLAIN.search(text) and len(plain := text.replace(",", " ").split()) == count * len(points):
        return np.array(plain, dtype=float).reshape(-1, count)
    modes, values, speeds, rows = ["!"] * count, [0.0] * count, [0.0] * count, []
    for point in points:
        found = _VALUE.findall(point)
        if len(found) < 2 or any(junk for _, _, junk in found):
            raise SketchError(f"{point.strip()[:_LONGEST_QUOTE]!r} is not a point")
        for at, (mode, token, _) in enumerate(found[:count]):
            modes[at] = mode or modes[at]
            if token in "*?":
                speeds[at] *= modes[at] != "!"
            else:
                value = (
                    float(token == "T") if token in "TF" else int(token[1:], 16) if token[0] == "#" else float(token)
                )
                speeds[at] = (
                    value - values[at] if modes[at] == "!" else value if modes[at] == "'" else speeds[at] + value
                )
            values[at] += speeds[at]
        rows.append(list(values))
    return np.array(rows).reshape(-1, count)


class _Parser:
    def __init__(self, root: Element) -> None:
        self.by_id = {element.attrib["id"]: element for element in root.iter() if "id" in element.attrib}
        self.strokes: list[Stroke] = []
        self.key_of: dict[Element, int] = {}
        self._formats: dict[Element, tuple[_Channel, ...]] = {}
        first = next((source for tag in ("inkSource", "traceFormat") for source in root.iter(tag)), None)
        self._walk(root, (first is not None and _channels(first)) or _PLAIN, None)

    def referred(self, element: Element, attribute: str) -> Element | None:
        return self.by_id.get(element.get(attribute, "").removeprefix("#")) if attribute in element.attrib else None

    def _format(self, context: Element | None) -> tuple[_Channel, ...]:
        if context is not None and context not in self._formats:
            sources = (
                context,
                *(self.referred(context, name) for name in ("inkSourceRef", "traceFormatRef", "contextRef")),
            )
            self._formats[context] = next(
                (found for source in sources if source is not None and (found := _channels(source))), ()
            )
        return () if context is None else self._formats[context]

    def _brush(self, element: Element | None, inherited: Element | None) -> Element | None:
        found = (
            ()
            if element is None
            else (self.referred(element, "brushRef"), element.find("brush") if element.tag == "context" else None)
        )
        return next((brush for brush in found if brush is not None), inherited)

    def _walk(self, parent: Element, channels: tuple[_Channel, ...], brush: Element | None) -> None:
        for element in parent:
            context = self.referred(element, "contextRef")
            own = self._format(context) or channels, self._brush(element, self._brush(context, brush))
            if element.tag in ("context", "traceFormat"):
                channels, brush = self._format(element) or own[0], own[1]
            elif element.tag in ("traceGroup", "definitions"):
                self._walk(element, *own)
            elif element.tag == "trace" and element.get("type") != "penUp" and (element.text or "").strip():
                with error_context(f"trace {len(self.strokes) + 1}"):
                    self.key_of[element] = len(self.strokes)
                    self.strokes.append(self._stroke(element, *own))

    def _stroke(self, trace: Element, channels: tuple[_Channel, ...], brush: Element | None) -> Stroke:
        columns = {
            name: (column - offset) * scale
            for (name, offset, scale), column in zip(channels, _values(trace.text or "", len(channels)).T, strict=True)
        }
        if not {"X", "Y"} <= columns.keys():
            raise SketchError("it has no X and Y channels")
        pressures = columns.get("F")
        if pressures is not None and pressures.max(initial=0) > _MOST_UNIT_PRESSURE:  # the file does not give the range
            pressures = pressures / 2 ** np.ceil(np.log2(pressures.max()))
        said = {} if brush is None else {each.get("name"): each for each in brush.iter("brushProperty")}
        width = max(
            (
                number(said[name], "value") * _PIXELS.get(said[name].get("units", ""), 1)
                for name in ("width", "height")
                if name in said
            ),
            default=Style.width,
        )
        marker = (
            "transparency" in said
            and number(said["transparency"], "value") > 0
            or "rasterOp" in said
            and said["rasterOp"].get("value") == "maskPen"
        )
        zoom = number(said["zoom"], "value") if "zoom" in said else 1
        style = Style(checked_colour(said["color"].get("value")) if "color" in said else None, width * zoom, marker)
        return Stroke.from_xy(columns["X"], columns["Y"], columns.get("T"), pressures, len(self.strokes), style, zoom)

    def labels(self, root: Element) -> Iterator[Item]:
        for group in root.iter("traceGroup"):
            said = {note.get("type"): (note.text or "").strip() for note in group.findall("annotation")}
            traces = [
                *group.findall("trace"),
                *(self.referred(view, "traceDataRef") for view in group.findall("traceView")),
            ]
            strokes = tuple(sorted({self.key_of[trace] for trace in traces if trace in self.key_of}))
            link = group.find("annotationXML")
            described = None if link is None else self.referred(link, "href")
            if strokes and said.get("truth") == TEXT:
                yield Item(
                    TEXT, strokes, text=said.get("transcription") or (None if described is None else described.text)
                )
            elif strokes and said.get("truth"):
                yield Item(SHAPE, strokes, said["truth"])
            elif strokes and (word := group.findtext("annotationXML//literal")):
                yield Item(TEXT, strokes, text=word)


def strokes_of(root: Element) -> list[Stroke]:
    """The traces under a parsed InkML element."""
    return _Parser(root).strokes


def parse(root: Element) -> Iterator[Page]:
    """One page, with its trace groups as labels."""
    parser = _Parser(root)
    notes = [
        Note(
            typed.text or "",
            complex(number(typed, "x"), number(typed, "y")),
            number(typed, "size"),
            checked_colour(typed.get("colour")),
        )
        for typed in root.iterfind("annotationXML/typed")
    ]
    ours = root.findtext("annotation[@type='creator']") == "sketchapp"
    sketch = Sketch(parser.strokes if ours else as_seen(parser.strokes), notes)
    yield Page("ink", sketch, Reading(parser.labels(root)), root.findtext("annotation[@type='writer']"))


def _brush(key: int, style: Style, pixel: float) -> str:
    properties = {
        "width": f"{style.width * pixel / _PIXELS['mm']:.8g}",
        "color": style.colour,
        "transparency": style.highlighter and "165",
        "zoom": pixel != 1 and f"{1 / pixel:.10g}",
    }
    units = {"width": ' units="mm"'}
    return (
        f'<brush xml:id="b{key}">'
        + "".join(
            f'<brushProperty name="{name}" value="{value}"{units.get(name, "")}/>'
            for name, value in properties.items()
            if value
        )
        + "</brush>\n"
    )


def write(picture: Picture) -> bytes:
    """The ink as it was drawn, with the reading as trace groups."""
    sketch = picture.sketch
    brushes: dict[tuple[Style, float], int] = {}
    formats, traces = set(), []
    for stroke in sketch.in_order():
        channels = {
            "X": stroke.points.real,
            "Y": stroke.points.imag,
            "T": stroke.at_points(stroke.times),
            "F": stroke.at_points(stroke.pressures),
        }
        present = {name: values for name, values in channels.items() if values is not None}
        formats.add(names := "".join(present))
        points = ",".join(
            " ".join(short(value, _DECIMALS) for value in row)
            for row in np.column_stack(list(present.values())).tolist()
        )
        traces.append(
            f'<trace xml:id="t{stroke.id}" contextRef="#{names}" '
            f'brushRef="#b{brushes.setdefault((stroke.style, stroke.pixel), len(brushes))}">{points}</trace>\n'
        )
    extras = {"T": ' units="ms"', "F": ' min="0" max="1"'}
    contexts = (
        f'<context xml:id="{names}"><traceFormat>'
        + "".join(f'<channel name="{name}" type="decimal"{extras.get(name, "")}/>' for name in names)
        + "</traceFormat></context>\n"
        for names in sorted(formats)
    )
    groups = (
        f'<traceGroup><annotation type="truth">{escaped(item.label or TEXT)}</annotation>'
        + (f'<annotation type="transcription">{escaped(item.text)}</annotation>' if item.text else "")
        + "".join(f'<traceView traceDataRef="#t{stroke}"/>' for stroke in item.strokes) + "</traceGroup>\n"
        for item in sketch.reading
    )  # fmt: skip
    notes = (
        f'<annotationXML><typed xmlns="urn:sketchapp" x="{note.corner.real}" y="{note.corner.imag}" size="{note.size}"'
        + (f" colour={quoted(note.colour)}" if note.colour else "") + f">{escaped(note.text)}</typed></annotationXML>\n"
        for note in sketch.notes.values()
    )  # fmt: skip
    definitions = "".join([*contexts, *(_brush(key, *brush) for brush, key in brushes.items())])
    head = (
        f'{DECLARATION}<ink xmlns="http://www.w3.org/2003/InkML">\n<annotation type="creator">sketchapp</annotation>'
        f"\n<definitions>\n{definitions}</definitions>\n"
    )
    return "".join([head, *traces, *groups, *notes, "</ink>\n"]).encode()
