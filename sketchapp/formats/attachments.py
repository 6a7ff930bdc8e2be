"""The pictures that a text export refers to. They lie in a folder beside it, each named after its content."""

import hashlib
import re
from pathlib import Path
from urllib.parse import quote

from sketchapp.files import error_context, write_whole

_NAME = re.compile(r"[0-9a-f]{16}\.(svg|png|jpg)")
_NAME_DIGITS = 16


def _name_for(data: bytes, suffix: str) -> str:
    return hashlib.sha256(data).hexdigest()[:_NAME_DIGITS] + suffix


class Attachments:
    """They are gathered while the text is made, and written with it."""

    def __init__(self, export_name: str = "notes.md") -> None:
        self.folder = f"{export_name}.files"
        self.files: dict[str, bytes] = {}

    def add(self, data: bytes, suffix: str) -> str:
        """Returns its path from the export's own folder."""
        self.files[name := _name_for(data, suffix)] = data
        return f"{self.folder}/{name}"

    def link(self, data: bytes, suffix: str) -> str:
        """As `add`, but a relative URL."""
        return quote(self.add(data, suffix))

    def write(self, beside: Path, mode: int | None = None) -> None:
        """Since a name follows from a content, nothing that matters is replaced."""
        folder = beside / self.folder
        with error_context(folder):
            for name, data in self.files.items():
                folder.mkdir(exist_ok=True)
                write_whole(folder / name, data, mode)

    def remove_stale(self, beside: Path) -> None:
        """An earlier export's pictures may show ink that has since been erased. Files that we did not make stay."""
        folder = beside / self.folder
        with error_context(folder):
            for path in list(folder.iterdir()) if folder.is_dir() else ():
                is_unused = _NAME.fullmatch(path.name) and path.name not in self.files and path.is_file()
                if is_unused and path.name == _name_for(path.read_bytes(), path.suffix):
                    path.unlink()
            if folder.is_dir() and not folder.is_symlink() and not any(folder.iterdir()):
                folder.rmdir()
