"""A label that is centred in its node: wrapping it, centring it, and the room that it needs."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from sketchapp.document.elements import CENTRED, Element
from sketchapp.document.records import CENTRE, Note
from sketchapp.editing.editor import Editor
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import Placement
from sketchapp.notation import split_words
from sketchapp.render.fonts import CAP_HEIGHT, LINE_HEIGHT, text_width
from sketchapp.render.forms import Form
from sketchapp.render.scene import Text

_PADDING = 0.35  # of the type size, between a label and its node's outline
_NEIGHBOURHOOD = 600.0  # pixels round a new label, within which others suggest its size
_SPARE = 0.6  # of the type size: the further height that a node takes when it has to grow
_WIDEST_LABEL = 4.0  # times its height: a node grows no wider than this for a label that could wrap
_LETTER_HEIGHT = 0.8  # of the type size
_WRAP_SHARES = (1, 0.85, 0.7, 0.55)  # of a node's width, at which wrapping is tried
_LEAST_FIT = 0.1  # so a node grows at most tenfold
_JUST_OVER = 1.001  # so that rounding never makes a label wrap again


def pieces_of(editor: Editor, text: Element) -> tuple[Text, ...]:
    """Its rows of type, whether it was typed or written. Empty while it is ink."""
    return note.marks if (note := editor.note(text)) else text.type


def label_of(editor: Editor, node: Element) -> list[Element]:
    """The texts that are centred in a node, from the top."""
    texts = [text for text in editor.texts_of(node) if text.stands == CENTRED and pieces_of(editor, text)]
    return sorted(texts, key=lambda text: (round(pieces_of(editor, text)[0].origin.imag, 1), editor.box(text).left))


def usual_size(editor: Editor, texts: Iterable[Element]) -> float | None:
    """The median type size."""
    sizes = sorted(pieces[0].size for text in texts if (pieces := pieces_of(editor, text)))
    return sizes[len(sizes) // 2] if sizes else None


def size_near(editor: Editor, element: Element) -> float | None:
    """That of the labels in the nodes round about."""
    around = editor.near(editor.box(element).grown(_NEIGHBOURHOOD * editor.pixel(element)))
    return usual_size(editor, (each for each in around if each.stands == CENTRED))


def _wrapped(words: Sequence[str], like: Text, width: float) -> list[str]:
    rows: list[str] = []
    for word in words:
        if rows and text_width(f"{rows[-1]} {word}", like.size, like.bold) <= width:
            rows[-1] += f" {word}"
        else:
            rows.append(word)
    return rows or [""]


def _rows(editor: Editor, text: Element, width: float) -> list[Text]:
    """The text's lines when wrapped to this width, not yet in their places."""
    if note := editor.note(text):
        longest = max((text_width(word, note.size, note.bold) for word in note.text.split()), default=0)
        return list(replace(note, width=max(width, 1.01 * longest, note.size)).marks)
    first = text.type[0]
    return [first._replace(text=row) for row in _wrapped(split_words(text.item.text or ""), first, width)]


def _block(rows: Sequence[Text]) -> tuple[float, float]:
    """The width and height that these lines need, with their padding."""
    size = max(row.size for row in rows)
    height = sum(LINE_HEIGHT * row.size for row in rows) - (LINE_HEIGHT - _LETTER_HEIGHT - _PADDING) * size
    return max(row.length for row in rows) + 2 * _PADDING * size, height


def _middle(room: Form) -> complex:
    return complex(room.outline[:-1].mean()) if room.figure == "triangle" else room.box.centre


def _best_wrap(editor: Editor, label: Sequence[Element], room: Form) -> tuple[float, float]:
    """The width to wrap at: the greatest at which the label fits, or failing that, the one at which it comes nearest.

    With it comes the share of the label that fits.
    """
    size = pieces_of(editor, label[0])[0].size
    widest = max(room.box.width, _WIDEST_LABEL * room.box.height) - 2 * _PADDING * size
    options = []
    for width in (widest, *(share * room.box.width - 2 * _PADDING * size for share in _WRAP_SHARES)):
        fit = room.room(_middle(room), *_block([row for text in label for row in _rows(editor, text, width)]))
        if fit >= 1:
            return width, fit
        options.append((fit, width))
    fit, width = max(options)
    return width, fit


def with_room_for_label(editor: Editor, node: Element, frame: Box) -> Box:
    """The frame, grown about its middle if the node's label would not fit in it."""
    label = label_of(editor, node)
    room = replace(node.form, box=frame).text_room if node.form and label else None
    if not room or (fit := _best_wrap(editor, label, room)[1]) >= 1:
        return frame
    width = _best_wrap(editor, label, room)[0]
    across, down = _block([row for text in label for row in _rows(editor, text, width)])
    down += _SPARE * pieces_of(editor, label[0])[0].size
    wider, taller = max(across / room.box.width, 1), max(down / room.box.height, 1)
    frame = Box.at(frame.centre, frame.width * wider, frame.height * taller)
    room = replace(room, box=Box.at(room.box.centre, room.box.width * wider, room.box.height * taller))
    fit = min(max(room.room(_middle(room), across, down), _LEAST_FIT), 1) if fit > 0 else 1
    return Box.at(frame.centre, frame.width / fit * _JUST_OVER, frame.height / fit * _JUST_OVER)


def centre_label(editor: Editor, node: Element) -> None:
    """Wraps the node's label to fit it, and sets that in its middle."""
    label, room = label_of(editor, node), node.form and node.form.text_room
    if not label or not room:
        return
    width, middle = _best_wrap(editor, label, room)[0], _middle(room)
    blocks = [_rows(editor, text, width) for text in label]
    top = middle.imag - sum(LINE_HEIGHT * row.size for rows in blocks for row in rows) / 2
    for text, rows in zip(label, blocks, strict=True):
        placed = []
        for row in rows:
            drop = LINE_HEIGHT * row.size / 2 + CAP_HEIGHT * row.size / 2
            placed.append(row._replace(origin=complex(middle.real - row.length / 2, top + drop)))
            top += LINE_HEIGHT * row.size
        if note := editor.note(text):
            wrap = _JUST_OVER * max(row.length for row in placed) + 0.01
            corner = complex(middle.real - wrap / 2, Note.at_baseline("", placed[0]).corner.imag)
            editor.content[text.key] = replace(note, corner=corner, width=wrap, align=CENTRE)
            editor.put(text)
        else:
            set_type(editor, text, tuple(placed))


def set_type(editor: Editor, text: Element, pieces: tuple[Text, ...]) -> None:
    """Its ink moves by as much as its middle does."""
    shift = Box.union(piece.box for piece in pieces).centre - editor.box(text).centre
    editor.put(replace(text, type=pieces, as_ink=False))
    editor.carried.pop(text.key, None)
    if abs(shift) > editor.pixel(text) / 2:
        editor.set_ink(stroke.moved(Placement(1, shift)) for stroke in editor.ink(text))
