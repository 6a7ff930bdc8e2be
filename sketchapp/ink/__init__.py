"""Strokes, their geometry and the spatial index."""
