"""Labelled training pages of many kinds, arranged from real strokes of the train sets."""
