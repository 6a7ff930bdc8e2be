"""From the network's frames to spellings: a CTC beam search under the prior, and alignment back to frames."""

import math
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sketchapp.ink.geometry import Floats, Ints
from sketchapp.notation import STRUCTURE
from sketchapp.recognition.handwriting.alphabet import ALPHABET, CLASS_OF
from sketchapp.recognition.handwriting.lexicon import ACCENTS
from sketchapp.recognition.handwriting.outline import Place
from sketchapp.recognition.handwriting.prior import Prior
from sketchapp.recognition.handwriting.spacing import is_wordy

BEAM = 16
PRIOR_WEIGHT = 0.75
CHARACTER_BONUS = 1.8  # offsets the prior's taste for short text
_SPACE_BONUS = 0.8
_FAINTEST = 3e-4  # the prior cannot put in a character that the ink gives less chance than this
_MOST_OPTIONS = 8  # characters tried at one frame
_LIKELY_GAIN = 1.5  # nats: the most that a character is expected to gain from the prior and its bonus
_WIDEST = 7.0  # nats behind the best at which a spelling is dropped
_BLANK_POWER = 1.4  # makes it dear to pass over ink that the network saw, which the prior would often like to
_BARE_I = 0.15  # the network takes a bare stroke within a word for "l", but in camelCase it may be "I"
_ACCENT_GAIN = 20.0  # the network was shown few real accents, and takes many for dots
_CLEAR_SPACE = 0.95  # the chance of a space at which the line is cut into stretches
_CUT = "\n"  # stands for such a space during the search
_SPACE = CLASS_OF[" "]
_ACCENTS = [CLASS_OF[accent] for accent in ACCENTS]


class Choice(NamedTuple):
    """One way to read a stretch of a line."""

    spelling: str
    chance: float


class Stretch(NamedTuple):
    """The frames between two clear spaces, usually a word, and what they may say, the likeliest first."""

    frames: slice
    choices: list[Choice]

    def reweighed(self, favour: Callable[[str], float]) -> "Stretch":
        """`favour` gives the nats that are added to a spelling's log chance."""
        weights = {spelling: (chance + 1e-12) * math.exp(favour(spelling)) for spelling, chance in self.choices}
        total = sum(weights.values())
        choices = (Choice(spelling, weight / total) for spelling, weight in weights.items() if spelling)
        return self._replace(choices=sorted(choices, key=lambda choice: -choice.chance))


class _Path:
    """All the ways through the frames so far that give one spelling."""

    __slots__ = ("ended", "place", "prior", "running", "spaced")

    def __init__(self, place: Place, prior: float, spaced: bool) -> None:
        self.place, self.prior = place, prior  # `prior` is weighted, and not a logarithm
        self.spaced = spaced  # whether a space waits to see if a word follows it
        self.ended = self.running = 0.0  # the chance of ending in a blank, and in the last character

    @property
    def weight(self) -> float:
        return (self.ended + self.running) * self.prior


def decode(frames: Floats, prior: Prior) -> list[Stretch]:
    """`frames` are log probabilities. Spaces beside signs are left out: see `spacing`."""
    chances = np.exp(frames)
    chances[:, 0] **= _BLANK_POWER
    chances[:, CLASS_OF["I"]] = np.maximum(chances[:, CLASS_OF["I"]], _BARE_I * chances[:, CLASS_OF["l"]])
    if prior.language != "en":
        chances[:, _ACCENTS] = np.minimum(_ACCENT_GAIN * chances[:, _ACCENTS], 1)
    beam = {"": _Path(Place(), 1.0, False)}
    beam[""].ended = 1.0
    cuts: list[int] = []
    settled: list[list[Choice]] = []
    for frame, (blank, space, options) in enumerate(zip(*chances[:, :2].T.tolist(), _options(chances), strict=True)):
        if space > _CLEAR_SPACE:
            if next(iter(beam))[-1:] not in ("", _CUT):  # something has been read since the last cut
                # A stretch is settled once the next has been read, so that what follows it has a say.
                if cuts:
                    beam = _settle_first(beam, settled)
                beam = _cut(beam)
                cuts.append(frame)
        elif options or space > _FAINTEST:
            beam = _advance(beam, blank, space, options, prior)
        else:
            for path in beam.values():
                path.ended, path.running = path.ended + path.running, 0.0
    for path in beam.values():
        path.prior *= math.exp(PRIOR_WEIGHT * prior.ended(path.place))
    if "" in beam and not cuts:  # ink that is known to be writing says something
        beam[""].prior = 0.0
    for _ in range(len(cuts) + 1 - len(settled)):
        beam = _settle_first(beam, settled)
    edges = [0, *cuts, len(frames)]
    stretches = [Stretch(slice(*edges[at : at + 2]), choices) for at, choices in enumerate(settled)]
    return [stretch for stretch in stretches if stretch.choices[0].spelling] or [_likeliest_sign(frames)]


def _options(chances: Floats) -> list[list[tuple[str, float]]]:
    """The characters worth trying at each frame, spaces apart."""
    options: list[list[tuple[str, float]]] = [[] for _ in chances]
    frames, columns = np.nonzero(chances[:, _SPACE + 1 :] > _FAINTEST)
    found = chances[frames, columns + _SPACE + 1]
    for chance, frame, column in sorted(zip(found.tolist(), frames.tolist(), columns.tolist(), strict=True))[::-1]:
        if len(options[frame]) < _MOST_OPTIONS:
            options[frame].append((ALPHABET[column + _SPACE], chance))
    return options


def _advance(
    beam: dict[str, _Path], blank: float, space: float, options: list[tuple[str, float]], prior: Prior
) -> dict[str, _Path]:
    grown: dict[str, _Path] = {}
    for spelling, path in beam.items():
        grown[spelling] = same = _Path(path.place, path.prior, path.spaced)
        same.ended = (path.ended + path.running) * blank
    # Asking the prior is the slow part. It is not asked about a path that would be dropped whatever it said.
    best, top = next(iter(beam.values())).weight, max([blank, space, *(chance for _, chance in options[:1])])
    crowded_out = next(reversed(grown.values())).weight if len(grown) >= BEAM else 0.0
    least = max(best * top * math.exp(-_WIDEST), crowded_out) / math.exp(_LIKELY_GAIN)
    for spelling, path in beam.items():
        last, either = spelling[-1:], path.ended + path.running
        if not is_wordy(last):
            grown[spelling].ended += either * space
        elif space > _FAINTEST:
            grown.setdefault(spelling + " ", _Path(path.place, path.prior, True)).ended += either * space
        for character, chance in options:
            if character == last:
                grown[spelling].running += path.running * chance
            flow = (path.ended if character == last else either) * chance
            if either * chance * path.prior < least:
                break
            needs_space = path.spaced and is_wordy(character)
            longer = (spelling[:-1] if last == " " and not needs_space else spelling) + character
            following = grown.get(longer) or _followed(path, " " * needs_space + character, prior)
            if following:
                grown[longer] = following
                following.running += flow
    return _pruned(grown)


def _followed(path: _Path, characters: str, prior: Prior) -> _Path | None:
    place, gain = path.place, CHARACTER_BONUS
    for character in characters:
        if not (step := prior.step(place, character)):
            return None
        place = step[0]
        gain += PRIOR_WEIGHT * step[1]
    return _Path(place, path.prior * math.exp(gain + _SPACE_BONUS * (len(characters) - 1)), False)


def _pruned(beam: dict[str, _Path]) -> dict[str, _Path]:
    """The best, in order, and rescaled so that a long line's chances do not vanish."""
    weights = [(path.ended + path.running) * path.prior for path in beam.values()]  # quicker than asking each
    ranked = sorted(zip(weights, beam, strict=True), reverse=True)[:BEAM]
    best = beam[ranked[0][1]]
    ink, prior, least = best.ended + best.running + 1e-300, best.prior, ranked[0][0] * math.exp(-_WIDEST)
    kept = {spelling: beam[spelling] for weight, spelling in ranked if weight >= least}
    for path in kept.values():
        path.ended, path.running, path.prior = path.ended / ink, path.running / ink, path.prior / prior
    return kept


def _cut(beam: dict[str, _Path]) -> dict[str, _Path]:
    cut: dict[str, _Path] = {}
    for spelling, path in beam.items():
        after_word = _Path(path.place, path.prior, path.spaced or is_wordy(spelling[-1:]))
        cut.setdefault(spelling.rstrip(" ") + _CUT, after_word).ended += path.ended + path.running
    return _pruned(cut)


def _settle_first(beam: dict[str, _Path], settled: list[list[Choice]]) -> dict[str, _Path]:
    """Adds the first stretch's choices to `settled`. Only the paths that make the likeliest go on, without it."""
    weights: dict[str, float] = defaultdict(float)
    for spelling, path in beam.items():
        weights[spelling.partition(_CUT)[0].strip()] += path.weight + 1e-300
    total = sum(weights.values())
    settled.append(sorted((Choice(text, weight / total) for text, weight in weights.items()), key=lambda c: -c.chance))
    parts = [(spelling.partition(_CUT), path) for spelling, path in beam.items()]
    return {rest: path for (first, _, rest), path in parts if first.strip() == settled[-1][0].spelling}


def _likeliest_sign(frames: Floats) -> Stretch:
    """For ink in which the search found nothing at all."""
    peaks = frames.max(axis=0)
    sign = max(
        (character for character in ALPHABET[1:] if character not in STRUCTURE), key=lambda c: peaks[CLASS_OF[c]]
    )
    return Stretch(slice(0, len(frames)), [Choice(sign, math.exp(peaks[CLASS_OF[sign]]))])


def align(frames: Floats, spelling: str) -> Ints | None:
    """The frame that most clearly shows each character, in order; None if the ink is too short for the spelling."""
    if len(spelling) > len(frames):
        return None
    gains = frames[:, [CLASS_OF[character] for character in spelling]].T - frames[:, 0].clip(min=-4)
    best = np.full(gains.shape, -np.inf)
    best[:1] = gains[:1]
    for index in range(1, len(gains)):
        best[index, 1:] = np.maximum.accumulate(best[index - 1, :-1]) + gains[index, 1:]
    places, limit = [], len(frames)
    for row in best[::-1]:
        limit = int(row[:limit].argmax())
        places.append(limit)
    return np.array(places[::-1], int)
