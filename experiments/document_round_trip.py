"""Sends documents through backends that change little, and checks that the files stay whole.

    python experiments/document_round_trip.py FILE...

The copying backend must give back the same bytes, or for an office file the same content. With the
marking and shouting ones, a parser that the product does not use must find the same structure.
"""

import argparse
import io
import json
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from xml.etree import ElementTree

import cmarkgfm  # type: ignore[import-untyped]
import yaml
from selectolax.lexbor import LexborHTMLParser

from hybrid_mt.backends.protocol import Backend, Call, Candidate, Request, Result
from hybrid_mt.documents.filler import Draft, Filler
from hybrid_mt.documents.kinds import KINDS, Kind
from hybrid_mt.documents.review import Origin, Review
from hybrid_mt.errors import InputError
from hybrid_mt.text.segment import Part, Segment
from hybrid_mt.translation.pipeline import Pipeline

Rewrite = Callable[[Sequence[Part]], Sequence[Part]]

WAYS: dict[str, Rewrite] = {
    "copying": list,
    "marking": lambda parts: ["‹", *parts, "›"],
    "shouting": lambda parts: [own.upper() if isinstance(own, str) else own for own in parts],
}
OTHER_SUFFIXES = {".po": "po", ".xlf": "xliff", ".xliff": "xliff", ".xml": "android"}
OFFICE = ("docx", "pptx", "xlsx")
TIMES = re.compile(rb"[\d:.,]+ --> [\d:.,]+")
FRONT_MATTER = re.compile(r"\A\ufeff?(---|\+\+\+)\s*\n.*?^\1\s*$", re.S | re.M)
# A translation may join or part runs of text, and fill in targets.
RUNS = re.compile(r"\}(?:r|t|rPr|target|note)$")


class Rewriting(Backend):
    title = "a rewriting system"

    def __init__(self, rewrite: Rewrite, language: str) -> None:
        self.languages, self._rewrite = (language, language), rewrite

    @classmethod
    def files(cls, system: Path) -> list[Path]:
        return []

    def translate(self, requests: Sequence[Request], call: Call) -> list[Result]:
        rewritten = (self._rewrite(own.sentence.parts) for own in requests)
        return [Result([Candidate(Segment.of(parts))]) for parts in rewritten]


def filler_for(rewrite: Rewrite, language: str) -> Filler:
    pipeline = Pipeline(Rewriting(rewrite, language), threads=1)

    def translate(segments: Sequence[Segment]) -> Iterator[Draft]:
        for answer in pipeline.answers(segments, Call()):
            yield Draft(answer.best.segment, Review(Origin.MACHINE, 0.0, answer.best.warnings))

    return Filler((language, language), translate)


def html_structure(page: str) -> Counter[object]:
    """Each element with its parent and its address, and the text of code."""
    return Counter(
        (
            node.tag,
            node.parent and node.parent.tag,
            *map(node.attributes.get, ("href", "src", "id", "class")),
            node.text() if node.tag in ("code", "kbd", "pre", "script", "style") else "",
        )
        for node in LexborHTMLParser(page).css("*")
    )


def markdown_structure(text: str) -> Counter[object]:
    options = cmarkgfm.Options.CMARK_OPT_UNSAFE | cmarkgfm.Options.CMARK_OPT_FOOTNOTES
    extensions = ["autolink", "strikethrough", "table", "tasklist"]
    body = FRONT_MATTER.sub("", text)
    return html_structure(cmarkgfm.markdown_to_html_with_extensions(body, options, extensions))


def xml_structure(content: bytes) -> list[str]:
    """The names of its elements, outside runs of text."""
    waiting, found = [ElementTree.fromstring(content)], []
    while waiting:
        if not RUNS.search((element := waiting.pop()).tag):
            found.append(element.tag)
            waiting += element
    return sorted(found)


def keys_of(value: object) -> object:
    if isinstance(value, dict):
        return {key: keys_of(own) for key, own in value.items()}
    if isinstance(value, list):
        return [keys_of(own) for own in value]
    return str if isinstance(value, str) else value


def parts_of(content: bytes, read_xml: Callable[[bytes], object]) -> dict[str, object]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    return {name: read_xml(own) if name.endswith(".xml") else own for name, own in parts.items()}


STRUCTURES: dict[str, Callable[[bytes], object]] = {
    "html": lambda content: html_structure(content.decode(errors="replace")),
    "markdown": lambda content: markdown_structure(content.decode(errors="replace")),
    "json": lambda content: keys_of(json.loads(content)),
    "yaml": lambda content: keys_of(list(yaml.safe_load_all(content))),
    "po": lambda content: re.findall(rb"(?m)^msg(?:id|ctxt) .*", content),
    **dict.fromkeys(("srt", "vtt"), TIMES.findall),
    **dict.fromkeys(("android", "xliff"), xml_structure),
    **dict.fromkeys(OFFICE, lambda content: parts_of(content, xml_structure)),
}


def content_of(kind: Kind, content: bytes) -> object:
    return parts_of(content, ElementTree.canonicalize) if kind.name in OFFICE else content


def fault_of(kind: Kind, way: str, source: bytes, result: bytes) -> str:
    if way == "copying" and kind.name not in ("po", "xliff"):  # Those gain their targets.
        return "" if content_of(kind, source) == content_of(kind, result) else "it differs"
    old, new = (STRUCTURES[kind.name](own) for own in (source, result))
    if isinstance(old, Counter) and isinstance(new, Counter) and old != new:
        return f"lost {list(old - new)!s:.200}, gained {list(new - old)!s:.200}"
    return "" if old == new else "its structure differs"


def kind_of(path: Path) -> Kind | None:
    suffix = path.suffix.lower()
    found = (own for own in KINDS.values() if suffix in own.suffixes)
    return next(found, KINDS.get(OTHER_SUFFIXES.get(suffix, "")))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--language", default="en", help="that of the files")
    arguments = parser.parse_args()
    fillers = {way: filler_for(rewrite, arguments.language) for way, rewrite in WAYS.items()}
    tried, passed = Counter[str](), Counter[tuple[str, str]]()
    for path in arguments.files:
        if not (kind := kind_of(path)):
            parser.error(f"{path} is no kind of document")
        tried[kind.title] += 1
        source = path.read_bytes()
        for way, filler in fillers.items():
            try:
                fault = fault_of(kind, way, source, kind.fill(path, source, filler)[0])
            except InputError as error:
                fault = f"refused: {error}"
            passed[kind.title, way] += not fault
            if fault:
                print(f"{path}, {way}: {fault}")
    for title, count in tried.items():
        print(f"{title}: of {count},", ", ".join(f"{way} {passed[title, way]}" for way in WAYS))
    return int(passed.total() < tried.total() * len(WAYS))


if __name__ == "__main__":
    raise SystemExit(main())
