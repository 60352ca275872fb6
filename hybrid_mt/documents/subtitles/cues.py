"""A cue, and its turns: the lines that one voice speaks, without the markup at their edges."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple, Self

from hybrid_mt.text.segment import MASK, Code, Part, Role, Segment

Span = tuple[int, int]

_TIME = r"(?:\d{1,9}:)?\d\d?:\d\d?(?:[,.:]\d{1,3})?"
TIMING = re.compile(rf"\s*({_TIME})[ \t]*-->[ \t]*({_TIME})(?!\S)")

_LINE = re.compile(r"(?:\A|(?<=\n)|(?<=\r)(?!\n))[^\r\n]*+")
_LABEL = r"[A-ZÀ-ÖØ-Þ][A-ZÀ-ÖØ-Þ .'#\d-]{1,25}"
# A dash, the >> of captions, a label such as a speaker's name, or the notes of a song.
_MARK = re.compile(rf"(?:[-‐–—](?![-\d])|>>+|(?:&gt;){{2,}}|(?P<label>{_LABEL}):(?=\s|$)|[♪♫]+)\s*")
_CLOSING_NOTES = " \t♪♫"
_SOUND = re.compile(r"\[[^\[\]]*\]|\([^()]*\)")


class Syntax(NamedTuple):
    tag: re.Pattern[str]  # One that may have a partner has the groups `name` and `closes`.
    read: Callable[[str], str]
    escaped: Callable[[str], str]


class Cue(NamedTuple):
    start: float  # In seconds.
    end: float
    lines: list[Span]

    @classmethod
    def at(cls, timing: re.Match[str]) -> Self:
        return cls(_seconds(timing[1]), _seconds(timing[2]), [])


class Line(NamedTuple):
    span: Span  # Of its words.
    words: Segment


class _Core(NamedTuple):
    """A line without the tags and marks at its edges."""

    span: Span
    is_marked: bool  # Those start a new voice.
    labels: list[Span]


class Turn(NamedTuple):
    cue: Cue
    lines: list[Line]
    voice: str  # WebVTT's tag, if it has one.
    stands_apart: bool  # It carries on no earlier sentence.
    has_times: bool  # Those inside a cue must stay in it.


def lines_of(text: str) -> Iterator[re.Match[str]]:
    return _LINE.finditer(text)


def turns_of(text: str, cue: Cue, syntax: Syntax) -> Iterator[Turn]:
    tags = [list(syntax.tag.finditer(text, *line)) for line in cue.lines]
    partners = _partners([tag for own in tags for tag in own])
    cores = [_core(text, line, own) for line, own in zip(cue.lines, tags, strict=True)]
    groups: list[list[int]] = []
    is_new = True
    for number, ((start, end), is_marked, labels) in enumerate(cores):
        is_new |= bool(labels)  # One may have a line to itself.
        if start < end:
            is_sound = bool(_SOUND.fullmatch(text, start, end))
            groups += [[]] * (is_new or is_marked or is_sound)
            groups[-1].append(number)
            is_new = is_sound
    for group in groups:
        own = [tag for number in group for tag in tags[number]]
        spans = [cores[number].span for number in group]
        codes = _codes(spans, own, partners)
        lines = [_line(text, cores[n].span, tags[n], codes, syntax) for n in group]
        voice = next((tag[0] for tag in own if tag["name"] == "v" and not tag["closes"]), "")
        has_times = any(tag[0][1].isdigit() for tag in own)
        first = cue.lines[0 if group is groups[0] else group[0]][0], spans[0][0]
        is_marked = bool(syntax.tag.sub("", text[slice(*first)]).strip())
        is_sound = bool(_SOUND.fullmatch(text, *spans[0]))
        yield Turn(cue, lines, voice, is_marked or has_times or is_sound, has_times)


def labels_of(text: str, cue: Cue, turns: list[Turn], syntax: Syntax) -> Iterator[Span]:
    """Without their colons. One inside a style that moves is among the words of its turn."""
    spans = [line.span for turn in turns for line in turn.lines]
    for line in cue.lines:
        for label in _core(text, line, list(syntax.tag.finditer(text, *line))).labels:
            before = bisect_left(spans, (label[1],))
            if not before or spans[before - 1][1] <= label[0]:
                yield label


def _core(text: str, line: Span, tags: list[re.Match[str]]) -> _Core:
    (start, end), is_marked, labels = line, False, []
    by_start, by_end = {own.start(): own for own in tags}, {own.end(): own for own in tags}
    while start < end:
        if tag := by_start.get(start):
            start, is_marked = tag.end(), is_marked or tag["name"] == "v"
        elif mark := _MARK.match(text, start, end):
            if label := mark["label"]:
                labels.append((start, start + len(label.rstrip())))
            start, is_marked = mark.end(), True
        elif text[start].isspace():
            start += 1
        else:
            break
    while start < end and (end in by_end or text[end - 1] in _CLOSING_NOTES):
        end = by_end[end].start() if end in by_end else end - 1
    return _Core((start, end), is_marked, labels)


def _partners(tags: list[re.Match[str]]) -> dict[int, re.Match[str]]:
    """For the start of each opening tag, its closing tag."""
    opened = defaultdict[str, list[int]](list)
    partners = {}
    for tag in tags:
        if (name := (tag["name"] or "").lower()) and not tag["closes"]:
            opened[name].append(tag.start())
        elif name and opened[name]:
            partners[opened[name].pop()] = tag
    return partners


def _codes(
    cores: list[Span], tags: list[re.Match[str]], partners: dict[int, re.Match[str]]
) -> dict[int, Code]:
    """The pairs that move with their words, by their tags' starts.

    A style that covers every line of the turn stays where it is.
    """
    starts, ends = [start for start, _ in cores], [end for _, end in cores]
    own = {tag.start() for tag in tags}
    pairs = [(tag, partners[tag.start()]) for tag in tags if tag.start() in partners]
    pairs = [pair for pair in pairs if pair[1].start() in own and pair[0]["name"] != "v"]
    covered = Counter[str]()
    for opening, closing in pairs:
        covered[opening[0]] += max(
            bisect_right(ends, closing.start()) - bisect_left(starts, opening.end()), 0
        )
    codes = {}
    moving = [pair for pair in pairs if covered[pair[0][0]] < len(cores)]
    for number, (opening, closing) in enumerate(moving):
        codes[opening.start()] = Code(opening[0], Role.OPENING, pair=number, is_native=True)
        codes[closing.start()] = Code(closing[0], Role.CLOSING, pair=number, is_native=True)
    return codes


def _line(
    text: str, core: Span, tags: list[re.Match[str]], pairs: dict[int, Code], syntax: Syntax
) -> Line:
    moving = [tag for tag in tags if tag.start() in pairs]
    start = min([core[0], *(tag.start() for tag in moving)])
    end = max([core[1], *(tag.end() for tag in moving)])
    parts: list[Part] = []
    position = start

    def prose(stop: int) -> str:
        return MASK.sub(" ", syntax.read(text[position:stop]))  # No text has a use for these.

    for tag in (own for own in tags if start <= own.start() < end):
        role = Role.BREAK if tag["name"] == "v" else Role.FIXED
        code = pairs.get(tag.start()) or Code(tag[0], role, is_native=True)
        parts += prose(tag.start()), code
        position = tag.end()
    return Line((start, end), Segment.of([*parts, prose(end)]))


def _seconds(time: str) -> float:
    whole = re.split("[,.]", time)[0].split(":")[:3]
    fraction = float("0." + "".join(re.split("[,.]", time)[1:]) + "0")
    return sum(int(own) * 60.0**at for at, own in enumerate(reversed(whole))) + fraction
