"""Reading a piece from its file in `assets/music/`. The notation is described in docs/howto/music.md."""

import random
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import warpgarden_assets

BAR_BEATS, SECTION_BEATS = 4, 32
SOFT_HIT = 0.55  # of a drum's `o`, against its `x`
OFF_BEAT = 0.85  # how loud a note between two beats is

_SEMITONES = {"c": 0, "d": 2, "e": 4, "f": 5, "g": 7, "a": 9, "b": 11, "#": 1, "": 0}
_PITCH = re.compile(r"([a-g])([#b]?)(\d)")
_PART = re.compile(r"(\w+):(\w+)(?:/(\w+))?([+-]\d+)?")


class Note(NamedTuple):
    start: float  # seconds into its piece
    seconds: float
    instrument: str
    pitch: int  # as MIDI counts, with middle C at 60. A drum's is 0
    volume: float
    pan: float  # from -1 on the left to 1


class Piece(NamedTuple):
    tempo: float  # beats a minute
    seconds: float  # after which it starts again
    room: float  # how much reverberation it has
    notes: tuple[Note, ...]  # in order of their starts


class _Step(NamedTuple):
    beat: float
    beats: float
    words: tuple[str, ...]  # that sound together; a rest has none


@cache
def load(name: str) -> Piece:
    return parse(warpgarden_assets.read(f"music/{name}.toml"))


def parse(text: str) -> Piece:
    file, notes = tomllib.loads(text), []
    phrases = {name: _steps(name, phrase) for name, phrase in file["phrases"].items()}
    beat_seconds, swing, looseness = 60 / file["tempo"], file.get("swing", 0), file.get("looseness", 0)
    jitter = random.Random(0)  # so that it is as uneven as a musician, and alike for every listener
    for number, section in enumerate(file["form"]):
        for part in section.split():
            for instrument, beat, beats, pitch, volume in _played(part, phrases):
                mix, first = file["mix"][instrument], number * SECTION_BEATS
                start, end = ((first + it + swing * (it % 1 == 0.5)) * beat_seconds for it in (beat, beat + beats))
                volume *= file["gain"] * mix["volume"] * jitter.uniform(0.88, 1)
                late = jitter.uniform(0, 2 * looseness)
                notes.append(Note(start + late, round(end - start, 3), instrument, pitch, volume, mix.get("pan", 0)))
    return Piece(file["tempo"], len(file["form"]) * SECTION_BEATS * beat_seconds, file["room"], tuple(sorted(notes)))


def _steps(name: str, phrase: str) -> list[_Step]:
    """The steps of a whole section, for which a shorter phrase is repeated."""
    steps, beat, beats = [], 0.0, 1.0
    for number, bar in enumerate(phrase.split("|"), 1):
        for token in bar.split():
            words, _, length = token.partition(":")
            beats = float(length or beats)
            steps.append(_Step(beat, beats, () if words == "-" else tuple(words.split("+"))))
            beat += beats
        if beat != number * BAR_BEATS:
            raise ValueError(f"Bar {number} of {name} has {beat - (number - 1) * BAR_BEATS:g} beats, not {BAR_BEATS}.")
    if SECTION_BEATS % beat:
        raise ValueError(f"The phrase {name} has {beat / BAR_BEATS:g} bars, not 1, 2, 4 or 8.")
    return [it._replace(beat=it.beat + first) for first in range(0, SECTION_BEATS, int(beat)) for it in steps]


def _played(part: str, phrases: Mapping[str, Sequence[_Step]]) -> Iterator[tuple[str, float, float, int, float]]:
    """The instrument, beat, length, pitch and volume of each note of a part such as `pluck:A/stroll+12`."""
    if not (match := _PART.fullmatch(part)):
        raise ValueError(f"{part!r} is no part. Write INSTRUMENT:PHRASE, or INSTRUMENT:CHORDS/PATTERN.")
    instrument, phrase, pattern, shift = match.groups()
    for beat, beats, words in phrases[pattern or phrase]:
        chord = next(it.words for it in reversed(phrases[phrase]) if it.beat <= beat) if pattern else ()
        for word in words:
            if word in ("x", "o"):
                yield instrument, beat, beats, 0, 1.0 if word == "x" else SOFT_HIT
            else:
                pitch = _pitch(chord[int(word[0]) - 1]) + 12 * word.count("^") if pattern else _pitch(word)
                yield instrument, beat, beats, pitch + int(shift or 0), OFF_BEAT if beat % 1 else 1.0


def _pitch(word: str) -> int:
    if not (match := _PITCH.fullmatch(word)):
        raise ValueError(f"{word!r} is no note. Write one like c4, f#3 or bb5.")
    letter, accidental, octave = match.groups()
    return 12 * (int(octave) + 1) + _SEMITONES[letter] + (-1 if accidental == "b" else _SEMITONES[accidental])
