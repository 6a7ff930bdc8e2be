"""A user's pack as one file of data: a header, then its labelled examples as ink pages."""

import gzip
import json
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from sketchapp.document import library
from sketchapp.errors import SketchError
from sketchapp.files import error_context, interpreting, unpacked, unused_name, write_whole
from sketchapp.formats.ink_pages import as_line, page_record, parse_pages
from sketchapp.formats.page import Page
from sketchapp.locations import home
from sketchapp.packs import AUTO, broken_packs, installed_packs
from sketchapp.versioning import check_version

SUFFIX = ".sketchpack"
FORMAT, VERSION = "sketchapp pack", 1
_LONGEST_STEM = 55  # characters of a name, to leave room for a number after it


@dataclass(frozen=True)
class PackFile:
    """What the user has taught: labelled pages, on top of an installed pack."""

    name: str  # a bundled pack's name adds symbols to that pack
    base: str
    pages: list[Page] = field(default_factory=list)
    recogniser: str | None = None  # a workbench recogniser to use for its symbols, in place of the ensemble
    divider: str | None = None  # and one to tell text from shape

    def packed(self) -> bytes:
        """The file's bytes, which are the same for the same pack."""
        header = {
            "format": FORMAT,
            "version": VERSION,
            "name": self.name,
            "base": self.base,
            "recogniser": self.recogniser,
            "divider": self.divider,
        }
        return gzip.compress(
            "".join(map(as_line, [header, *(page_record(page, page.labels) for page in self.pages)])).encode(),
            4,
            mtime=0,
        )


def checked_name(name: str) -> str:
    """The name, if it is safe as a file's. Raises SketchError if not."""
    if not re.fullmatch(r"\w[\w -]{0,59}", name) or name == AUTO:
        raise SketchError(
            f"{name!r} cannot name a pack: use up to 60 letters, digits, spaces and hyphens, other than '{AUTO}'"
        )
    return name


def pack_path(name: str) -> Path:
    """Where the user's pack of this name is kept, whether or not it exists."""
    return home() / "packs" / f"{checked_name(name)}{SUFFIX}"


def user_pack_names() -> list[str]:
    return sorted(path.stem for path in (home() / "packs").glob(f"*{SUFFIX}"))


def read_pack(path: Path) -> PackFile:
    """Raises SketchError if the file is damaged, or its base is not installed."""
    with error_context(path), interpreting():
        first, _, rest = unpacked(path.read_bytes(), gzip.open).partition(b"\n")
        check_version(header := json.loads(first), FORMAT, VERSION)
        if header["base"] not in installed_packs():
            raise SketchError(f"it builds on the pack {header['base']!r}, which this sketchapp lacks")
        recogniser, divider = (header.get(key) and str(header[key]) for key in ("recogniser", "divider"))
        return PackFile(
            checked_name(header["name"]), header["base"], list(parse_pages(rest.decode())), recogniser, divider
        )


def set_aside(name: str) -> Path:
    """Keeps a copy of a pack that is about to be replaced in the bin, from where it can be added again."""
    with error_context(pack_path(name)):
        (folder := library.folder(binned=True)).mkdir(parents=True, exist_ok=True)
        write_whole(copy := unused_name(folder, name, SUFFIX), pack_path(name).read_bytes())
    return copy


def save_pack(pack: PackFile) -> Path:
    """Writes it among the user's packs, replacing any of its name."""
    path = pack_path(pack.name)
    with error_context(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, pack.packed())
    return path


def install_pack(path: Path) -> str:
    """Returns its name here, which is a new one if its own is taken."""
    pack = read_pack(path)
    taken, name, count = {*installed_packs(), *user_pack_names()}, pack.name, 1
    while name in taken:
        count += 1
        name = f"{pack.name[:_LONGEST_STEM]}-{count}"
    save_pack(replace(pack, name=name))
    return name


def check_pack(name: str) -> None:
    """Raises SketchError, saying why, unless a pack of this name can be used."""
    names = list(dict.fromkeys([*installed_packs(), *user_pack_names()]))
    if name not in names and name in broken_packs():
        raise SketchError(broken_packs()[name])
    if name not in names:
        raise SketchError(f"there is no pack called {name!r}; there are {', '.join(names)}")
