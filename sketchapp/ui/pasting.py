"""Pasting, dropping and inserting: part of a sketch, text or a picture."""

import re
from functools import partial
from pathlib import Path

from sketchapp.document.records import Image, Note
from sketchapp.document.sketch import Edit, blob_name
from sketchapp.errors import SketchError
from sketchapp.files import error_context, read_limited
from sketchapp.ink.geometry import Box
from sketchapp.render import photos
from sketchapp.render.photos import PictureFile
from sketchapp.ui import clipboard, selection_commands, turning
from sketchapp.ui.copying import text_in
from sketchapp.ui.panels.files import Browser
from sketchapp.ui.shell import Shell
from sketchapp.ui.widgets import Widgets

_MOST_OF_VIEW = 0.6  # that something pasted takes up
_TEXT_SIZE = 20.0  # pixels
_LONGEST_TEXT = 50_000  # characters


def _room(app: Shell) -> Box:
    """Where something pasted goes: the middle of the window, or of what that shows of the page."""
    board, seen = app.board, app.board.view.box
    page = board.pages.sheets[turning.current_page(board)].box if board.pages else seen
    if page.meets(seen):
        seen = Box(*map(max, page[:2], seen[:2]), *map(min, page[2:], seen[2:]))
    return Box.at(seen.centre, _MOST_OF_VIEW * seen.width + 1, _MOST_OF_VIEW * seen.height + 1)


def _put_picture(app: Shell, picture: PictureFile) -> None:
    board, room, name = app.board, _room(app), blob_name(picture.data)
    size = picture.size * min(1 / board.view.scale, room.width / picture.size.real, room.height / picture.size.imag)
    images = {board.sketch.new_id(): Image(name, Box.at(room.centre, size.real, size.imag))}
    board.do(Edit("Paste", images=images, blobs={} if name in board.sketch.blobs else {name: picture.data}))
    board.select(images)


def _put_text(app: Shell, text: str) -> None:
    if len(text) > _LONGEST_TEXT:
        raise SketchError(f"The text is too long to paste: the limit is {_LONGEST_TEXT:,} characters")
    board, room = app.board, _room(app)
    make = partial(Note, re.sub(r"[\x00-\x08\x0b-\x1f]", "", text).strip("\n"), size=_TEXT_SIZE / board.view.zoom)
    width = room.width if make(0j).box.width > room.width else None
    box = make(0j, width=width).box
    corner = complex((room.centre - box.centre).real, max((room.centre - box.centre).imag, room.top))
    board.do(edit := Edit("Paste", notes={board.sketch.new_id(): make(corner, width=width)}))
    board.select(edit.notes)


def paste(app: Shell) -> None:
    """Whatever was copied last, here or in another program."""

    def fetch() -> PictureFile | None:
        return photos.checked(data) if (data := clipboard.pasted_picture()) else None

    def done(picture: PictureFile | None) -> None:
        text, own = "" if picture else clipboard.pasted_text().replace("\r\n", "\n"), app.clipboard
        if picture:
            _put_picture(app, picture)
        elif text.strip() and not (own and text == text_in(own)):
            _put_text(app, text)
        elif own:
            selection_commands.put_down(app, own)
        else:
            app.say("There is nothing to paste")

    if clipboard.may_have_picture():
        app.board.session.run_in_background(fetch, done)
    else:
        done(None)


def insert_picture(app: Shell, path: Path) -> None:
    """Reads it in the background, and puts it in the middle of the window."""

    def read() -> PictureFile:
        with error_context(path), open(path, "rb") as file:
            return photos.checked(read_limited(file, path.stat().st_size))

    app.board.session.run_in_background(read, partial(_put_picture, app))


def drop(app: Shell, path: Path) -> None:
    """A picture goes into the open sketch. Anything else is opened."""
    if path.suffix.lower() in photos.SUFFIXES:
        insert_picture(app, path)
    else:
        app.open(path)


class ChoosePicture(Browser):
    """A browser for a picture to insert."""

    def wants(self, path: Path) -> bool:
        return path.suffix.lower() in photos.SUFFIXES

    def choose(self, path: Path) -> None:
        self.close()
        insert_picture(self.app, path)

    def paint(self, ui: Widgets) -> None:
        self.paint_listing(ui, self.sheet(ui, "Insert a picture", 640, 600))
