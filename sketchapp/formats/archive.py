"""A zip file, read within one limit for all that is taken from it."""

import io
import zipfile

from sketchapp.errors import SketchError
from sketchapp.files import read_limited


class Archive:
    """Its parts together may unpack to no more than one file may."""

    def __init__(self, data: bytes) -> None:
        self._zip, self._size, self._taken = zipfile.ZipFile(io.BytesIO(data)), len(data), 0
        self._names = set(self._zip.namelist())

    def __contains__(self, name: str) -> bool:
        return name in self._names

    def read(self, name: str) -> bytes:
        """Raises SketchError if the part is missing, or would pass the limit."""
        if name not in self:
            raise SketchError(f"the archive has no {name}")
        with self._zip.open(name) as part:
            data = read_limited(part, self._size, self._taken)
        self._taken += len(data)
        return data
