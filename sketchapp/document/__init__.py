"""The sketch, its undo history and its file."""
