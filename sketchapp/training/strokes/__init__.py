"""Recipes for the stroke graph network and the symbol checkers."""
