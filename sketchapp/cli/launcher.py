"""The launcher command."""

import argparse

from sketchapp import launcher


def run_launcher(options: argparse.Namespace) -> None:
    """Adds or removes the launcher, and says what came of it."""
    if options.action == "add":
        print(f"Added {launcher.add()}. Sketches now open by double click")
    else:
        print("Removed the launcher. Your sketches are untouched" if launcher.remove() else "There was no launcher")
