"""A file that other programs may change, and that is written to only while they have not."""

import hashlib
import os
from pathlib import Path

from sketchapp.files import Stamp, append_whole, write_whole


class ChangedElsewhereError(Exception):
    """Another program has written to the file, or removed it."""


class WatchedFile:
    """A file that is written to only while it is still as we left it."""

    def __init__(self, path: Path, data: bytes | None, mode: int | None) -> None:
        """`data` is what it held when it was read; None if it is yet to be made, with the permissions `mode`."""
        self.path, self.mode = path, mode
        self._digest = None if data is None else hashlib.sha256(data)
        self._stamp: Stamp | None = None  # from when it was last read or written
        self._was_ours = False

    @property
    def was_made(self) -> bool:
        return self._digest is not None

    @property
    def digest(self) -> str:
        return self._digest.hexdigest() if self._digest else ""

    def is_ours(self, thoroughly: bool = False) -> bool:
        """Whether it holds what was last read or written here. It is read if its stamp has changed, or if asked."""
        try:
            stamp = Stamp.of(self.path)
            if thoroughly or stamp != self._stamp:
                self._was_ours = hashlib.sha256(self.path.read_bytes()).hexdigest() == self.digest
                self._stamp = stamp
        except FileNotFoundError:
            self._stamp, self._was_ours = None, False
        return self._was_ours

    def _check(self) -> None:
        if not self.is_ours(thoroughly=True) and self.path.exists():
            raise ChangedElsewhereError

    def _hold(self, data: bytes) -> None:
        self._digest, self._stamp = hashlib.sha256(data), None

    def append(self, data: bytes) -> None:
        """Raises ChangedElsewhereError if the file is not as it was left."""
        if not self.is_ours() or not self._stamp or not self._digest:
            raise ChangedElsewhereError
        inode, size = self._stamp.inode, self._stamp.size
        with open(self.path, "ab", buffering=0) as file:
            if Stamp.of(file.fileno())[:2] != (inode, size) and not self.is_ours(thoroughly=True):
                raise ChangedElsewhereError
            append_whole(file, data)
        self._digest.update(data)
        self._stamp = Stamp.of(self.path)
        # Some network drives do not keep a file's inode, so a doubt is settled by reading it.
        if self._stamp[:2] != (inode, size + len(data)) and not self.is_ours(thoroughly=True):
            raise ChangedElsewhereError

    def replace(self, data: bytes) -> None:
        """Writes it whole, or makes it if it is not there."""
        if self.path.exists():
            open(self.path, "ab").close()  # a file that is read-only must not be got round by replacing it
        write_whole(self.path, data, self.mode, self._check)
        self._hold(data)

    def overwrite(self, data: bytes) -> None:
        """Writes as many bytes as it has, in their place. That needs neither room on the disk nor a new name."""
        self._check()
        with open(self.path, "r+b") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        self._hold(data)
