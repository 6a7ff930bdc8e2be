"""Recipes for the handwriting network and the language prior."""
