"""Where to point something out."""

from sketchapp.ink.geometry import Box
from sketchapp.ui.hits import parts_of
from sketchapp.ui.stage import Stage


def as_shown(stage: Stage, box: Box) -> Box:
    """Where the words that were written in this box are seen. Type is narrower than handwriting, so they have moved."""
    inside = {stroke.id for stroke in stage.sketch.strokes_in(box) if box.grown(1).encloses(stroke.box)}
    pieces = {piece.item.key: piece for key in inside if stage.is_clean(key) and (piece := stage.piece_of(key))}
    if not all(piece.item.is_text for piece in pieces.values()):
        return box
    shown = [
        Box(*ground.bounds) for piece in pieces.values() for ground, keys in parts_of(piece) if inside.issuperset(keys)
    ]
    return Box.union(shown) if shown else box
