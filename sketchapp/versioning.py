"""Every stored file begins by saying what it is, and in which version of its format."""

from typing import Any

from sketchapp.errors import SketchError


class NewerVersionError(SketchError):
    """The file must be left as it is, for the release that made it."""


def check_version(header: Any, format_name: str, newest: int) -> None:
    """Raises unless the header is of this format, in a version up to the newest."""
    if (
        not isinstance(header, dict)
        or header.get("format") != format_name
        or not isinstance(header.get("version"), int)
    ):
        raise SketchError(f"it is not a {format_name}")
    if header["version"] > newest:
        raise NewerVersionError(
            f"it was saved by a newer sketchapp (format {header['version']}; this one reads up to {newest}), so "
            "upgrade to open it"
        )
