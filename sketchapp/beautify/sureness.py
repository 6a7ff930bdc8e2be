"""How sure a reading must be for its ink to be replaced."""

from sketchapp.recognition.reading import Item

SURE_SHAPE, SURE_TEXT = 0.6, 0.35  # the confidence below which ink stays ink
SURE_LONE = 0.6  # for a character by itself, whose slip no word round it would give away
SURE_SMALL = 0.8  # for a shape no larger than a letter, which it may well be
LETTER_SIZED = 36.0  # pixels, from corner to corner
SURE_WORD = 0.75  # in a line that is unsure, the other words are held to more


def is_sure(item: Item) -> bool:
    """Whether it is probably right. A line is as sure as its least sure word."""
    return item.confidence >= (SURE_TEXT if item.is_text else SURE_SHAPE)


def doubtful_words(item: Item) -> list[int]:
    """Their places in the line. A sure line has none."""
    if is_sure(item):
        return []
    return [at for at, confidence in enumerate(item.word_confidences) if confidence < SURE_WORD]
