"""From strokes to a reading: dividing, grouping, labelling, connecting and reading text."""
