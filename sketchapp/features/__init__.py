"""The library of 118 ink features, after Blagojevic (2011). docs/features.md lists them."""

from sketchapp.features import context, curvature, dynamics, size  # noqa: F401 - importing registers their features
from sketchapp.features.library import FEATURES, stroke_table

__all__ = ["FEATURES", "stroke_table"]
