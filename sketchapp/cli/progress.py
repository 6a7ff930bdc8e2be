"""Progress and remarks, on standard error."""

import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tqdm import tqdm

from sketchapp.formats.page import describe_left_out


def progress(things: Iterable[Any] | None, unit: str, total: int | None = None) -> "tqdm[Any]":
    """A bar that appears only if the work takes a while."""
    return tqdm(
        things, total=total, unit=f" {unit}", delay=1, leave=False, mininterval=0.2 if sys.stderr.isatty() else 10
    )


def remark_left_out(source: Path, left_out: Counter[str]) -> None:
    """Says what a file had that could not be brought along, if anything."""
    if left_out:
        tqdm.write(f"{source}: left out {describe_left_out(left_out)}", sys.stderr)
