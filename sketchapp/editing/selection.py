"""A selection is a set of content, by id. This copies it out of a sketch, and pastes it into one."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from sketchapp.document.elements import DRAFT, Element
from sketchapp.document.pages import Pages, parse_range
from sketchapp.document.records import Content
from sketchapp.document.sketch import Edit, Sketch
from sketchapp.editing.drafts import Elements
from sketchapp.editing.editor import Editor
from sketchapp.editing.words import shown_words
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import Placement, Stroke
from sketchapp.recognition.reading import Reading

Selection = frozenset[int]


def within(sketch: Sketch, selection: Iterable[int]) -> Selection:
    """The part of the selection that the sketch still has."""
    return frozenset(key for key in selection if sketch.content(key))


def box_of(sketch: Sketch, selection: Iterable[int]) -> Box:
    return Box.union(content.box for key in selection if (content := sketch.content(key)))


def shown_box(elements: Elements, selection: Selection) -> Box:
    """Round the selection as the clean view shows it."""
    editor, boxes, rest = Editor(elements), [], set(selection)
    for element in elements.among(selection):
        if selection.issuperset(element.strokes):
            boxes.append(editor.box(element))
        elif element.type:
            words = shown_words(element.strokes, element.item.words, element.type)
            boxes += [box for box, strokes in words if not selection.isdisjoint(strokes)]
        else:
            continue
        rest.difference_update(element.strokes)
    return Box.union([*boxes, box_of(elements.sketch, rest or selection)] if rest or not boxes else boxes)


def with_groups(sketch: Sketch, selection: Iterable[int]) -> Selection:
    """With all else that is grouped with any of it."""
    chosen = frozenset(selection)
    groups = {sketch.groups[key] for key in chosen & sketch.groups.keys()}
    grouped = (key for key, group in sketch.groups.items() if group in groups) if groups else ()
    return chosen | within(sketch, grouped)


def extracted(sketch: Sketch, selection: Iterable[int], elements: Elements | None = None) -> Sketch:
    """A sketch of just the selection, with the same ids. With `elements`, every item in it is accepted as it is now."""
    chosen, part = within(sketch, selection), Sketch()
    part.apply(Edit.of_content("Copy", sketch, {key: sketch.content(key) for key in sorted(chosen)}))
    part.next_id, part.options = sketch.next_id, dict(sketch.options)
    part.facts = sketch.facts | {"id": part.facts["id"]}
    part.blobs = {image.blob: sketch.blobs[image.blob] for image in part.images.values() if image.blob in sketch.blobs}
    part.depths = {key: sketch.depths[key] for key in chosen & sketch.depths.keys()}
    part.groups = {key: sketch.groups[key] for key in chosen & sketch.groups.keys()}
    part.corrections = {key: each for key, each in sketch.corrections.items() if chosen.issuperset(each.strokes)}
    part.reading = Reading(item for item in sketch.reading.items_of(chosen) if chosen.issuperset(item.strokes))
    stored = {each.id: each for key in chosen if (each := sketch.element_of(key))}
    for element in elements.among(chosen) if elements else stored.values():
        if chosen.issuperset(element.strokes):
            key = part.new_id() if element.id == DRAFT else element.id
            part.elements[key] = replace(element.with_item(accepted=element.item.accepted or bool(elements)), id=key)
    return part


def only_pages(sketch: Sketch, wanted: str) -> Sketch:
    """A sketch of just this range of pages, such as "2-4,7", and what is on them."""
    pages = Pages(sketch)
    numbers, contents = parse_range(wanted, len(pages)), pages.contents()
    part = extracted(sketch, (key for number in numbers for key in contents[number]))
    part.pages = {pages.keys[number]: pages.sheets[number] for number in numbers}
    used = {sheet.blob for sheet in part.pages.values()}
    part.blobs |= {name: data for name, data in sketch.blobs.items() if name in used}
    return part


def renumbered(element: Element, new_id: Mapping[int, int], key: int) -> Element:
    """Its ties to anything that is not in `new_id` are cut."""
    parent = None if element.parent is None else new_id.get(element.parent)
    contacts = tuple(each._replace(anchor=new_id[each.anchor]) for each in element.contacts if each.anchor in new_id)
    return replace(element, id=key, item=element.item.renumbered(new_id), parent=parent, contacts=contacts)


def paste(sketch: Sketch, part: Sketch, shift: complex) -> Edit:
    """Everything in `part` is given new ids, and keeps its meaning, its look and its order."""
    move, content = Placement(1, shift), part.all_content()
    in_order = {key: sketch.new_id() for key in sorted({*content, *part.depths.values()})}  # depths are ids too
    new_id = {key: new for key, new in in_order.items() if key in content}
    pasted: dict[int, Content] = {}
    for key, new in new_id.items():
        moved = content[key].moved(move)
        pasted[new] = replace(moved, id=new).checked() if isinstance(moved, Stroke) else moved
    corrections = {
        sketch.new_id(): replace(
            each,
            strokes=tuple(map(new_id.__getitem__, each.strokes)),
            source=None if each.source is None else new_id.get(each.source),
            target=None if each.target is None else new_id.get(each.target),
        )
        for each in part.corrections.values()
        if new_id.keys() >= set(each.strokes)
    }
    whole = filter(part.is_whole, part.elements.values())
    elements = [renumbered(element.moved(move), new_id, sketch.new_id()) for element in whole]
    groups = {group: sketch.new_id() for group in set(part.groups.values())}
    return Edit.of_content(
        "Paste",
        sketch,
        pasted,
        corrections=corrections,
        elements={element.id: element for element in elements},
        depths={new_id[key]: in_order[depth] for key, depth in part.depths.items() if key in new_id},
        groups={new_id[key]: groups[group] for key, group in part.groups.items() if key in new_id},
        blobs={name: data for name, data in part.blobs.items() if name not in sketch.blobs},
        keeps_reading=bool(elements),
    )
