"""Measurements behind the figures in docs/. Run each from the repository root with `python -m benchmarks.NAME`."""
