"""The syntax of moses.ini: sections of lines, and feature lines of key=value pairs."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from hybrid_mt.corpus.lines import read_lines
from hybrid_mt.errors import InputError

_HEADER = re.compile(r"\[([^\]]*)\]")


@dataclass(frozen=True)
class Line:
    file: Path
    number: int
    text: str

    def error(self, cause: str) -> InputError:
        return InputError.at(self.file, self.number, cause)

    def whole_number(self, text: str) -> int:
        try:
            return int(text)
        except ValueError:
            raise self.error(f"'{text}' is not a whole number") from None

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Adds this place to errors that have none."""
        try:
            yield
        except InputError as error:
            raise self.error(error.marked) from None


@dataclass(frozen=True)
class Section:
    header: Line
    lines: list[Line]


@dataclass(frozen=True)
class FeatureLine:
    line: Line
    type: str
    name: str
    options: dict[str, str]

    def required(self, key: str) -> str:
        if key not in self.options:
            raise self.line.error(f"{self.type} needs {key}=")
        return self.options[key]

    def file(self, key: str) -> Path:
        """Relative paths start at the moses.ini or else, as in Moses, at the current folder."""
        name = self.required(key)
        for folder in (self.line.file.parent, Path()):
            for suffix in ("", ".gz"):
                if (path := folder / (name + suffix)).is_file():
                    return path
        raise self.line.error(f"{key}={name}: no such file")


def read_sections(path: Path) -> dict[str, Section]:
    sections: dict[str, Section] = {}
    current = None
    for number, text in enumerate(read_lines(path), 1):
        line = Line(path, number, text.partition("#")[0].strip())
        if header := _HEADER.match(line.text):
            current = sections.setdefault(header[1], Section(line, []))
        elif line.text and current:
            current.lines.append(line)
        elif line.text:
            raise line.error("not a moses.ini: expected a section such as [feature]")
    return sections


def parse_features(section: Section) -> list[FeatureLine]:
    features: dict[str, FeatureLine] = {}
    unnamed: Counter[str] = Counter()
    for line in section.lines:
        kind, *fields = line.text.split()
        options = {}
        for field in fields:
            key, equals, options[key] = field.partition("=")
            if not equals:
                raise line.error(f"expected key=value, not '{field}'")
        name = options.get("name") or f"{kind}{unnamed[kind]}"
        unnamed[kind] += "name" not in options
        if name in features:
            raise line.error(f"two features are named {name}")
        features[name] = FeatureLine(line, kind, name, options)
    return list(features.values())


def parse_weights(section: Section | None) -> dict[str, tuple[Line, tuple[float, ...]]]:
    weights = {}
    for line in section.lines if section else []:
        name, equals, numbers = line.text.partition("=")
        if not equals:
            raise line.error("expected a feature's name, '=' and its weights")
        if name.strip() in weights:
            raise line.error(f"{name.strip()} has weights already")
        try:
            weights[name.strip()] = line, tuple(map(float, numbers.split()))
        except ValueError:
            raise line.error(f"the weights '{numbers.strip()}' are not all numbers") from None
    return weights
