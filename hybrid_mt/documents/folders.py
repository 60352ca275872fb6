"""A folder as a new folder, with its documents translated and its other files copied."""

import glob
import os
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from hybrid_mt.corpus.languages import base_language
from hybrid_mt.documents.filler import Done, Draft, Filler
from hybrid_mt.documents.filling import content_of
from hybrid_mt.documents.kinds import Kind
from hybrid_mt.documents.locales import (
    OtherLanguage,
    is_language,
    is_placed_as_catalogue,
    language_of,
    names_language,
)
from hybrid_mt.documents.recognising import kind_in_folder
from hybrid_mt.documents.text_files import decoded
from hybrid_mt.errors import InputError, StrPath, argument
from hybrid_mt.runtime.output import new_folder, open_staged, require_new_folder
from hybrid_mt.text.segment import Segment

_HISTORIES = (".git", ".hg", ".svn")
# Hidden files, Office's lock files and tools' settings are no documents, whatever --format says.
_FOR_PROGRAMS = re.compile(
    r"\..*|~\$.*|node_modules|(?:requirements.*|robots|CMakeLists)\.txt"
    r"|(?:package(?:-lock)?|composer|[jt]sconfig.*|manifest)\.json"
    r"|(?:_config|mkdocs|pubspec|(?:docker-)?compose|pnpm-lock)\.ya?ml"
)
_TREES = ("json", "yaml")
_OPENING = 1 << 12  # A catalogue that names its language does so early.


class Folder:
    def __init__(self, root: Path, filler: Filler, only: Kind | None) -> None:
        """All paths are relative to the root. With `only`, documents of other kinds are copied."""
        self.root, self._filler, self._only = root, filler, only
        self.documents: dict[Path, Kind] = {}
        self.copied: list[Path] = []
        # These two are among the copied.
        self.in_other_languages: list[Path] = []
        self.taken_for_data: list[Path] = []
        self.left_out: list[Path] = []
        self._folders: list[Path] = []
        self.links: dict[Path, Path] = {}  # Each with the file that it leads to.
        links = []
        for name in self._walk():
            path = root / name
            if path.is_symlink():
                links.append(name)
            elif name.name in _HISTORIES or not (path.is_dir() or path.is_file()):
                self.left_out.append(name)
            elif path.is_dir():
                self._folders.append(name)
            elif kind := self._kind(name):
                self.documents[name] = kind
            else:
                self.copied.append(name)
        inside = root.resolve()
        kept = {inside / own: own for own in (*self.documents, *self.copied, *self._folders)}
        for name in links:
            if target := kept.get(Path(os.path.realpath(root / name))):
                self.links[name] = target
            else:
                self.left_out.append(name)
        self._require_documents()

    def require_place(self, out: StrPath, overwrite: bool) -> None:
        if os.fspath(out) == "-":
            raise InputError.at(self.root, None, "is a folder, so name a folder for the output")
        inside, final = self.root.resolve(), Path(out).resolve()
        if final.is_relative_to(inside) or inside.is_relative_to(final):
            raise InputError.at(out, None, "the input and output folders must lie apart")
        ours = {*self.documents, *self.copied, *self._folders, *self.links}
        for name in (own.relative_to(out) for own in Path(out).rglob("*")):
            if name not in ours:
                cause = f"already exists, and holds {name}, which would be lost"
                raise InputError.at(out, None, f"{cause}; choose another name")
        require_new_folder(out, overwrite, self._top_names())

    def segments(self) -> Iterator[Sequence[Segment]]:
        """Each document's. This finds a damaged file before hours are spent on the others.

        A catalogue that turns out to be in another language joins the files to copy.
        """
        found: list[Sequence[Segment]] = []

        def stop(segments: Sequence[Segment]) -> Iterator[Draft]:
            found.append(segments)
            raise _ReadEnough

        for name, kind in list(self.documents.items()):
            reader = replace(self._filler, translate=stop, done=Done())
            try:
                kind.fill(self.root / name, content_of(self.root / name), reader)
            except _ReadEnough:
                yield found.pop()
            except OtherLanguage:
                del self.documents[name]
                self.copied.append(name)
                self.in_other_languages.append(name)
        self._require_documents()

    def write(self, out: StrPath, overwrite: bool, filler_for: Callable[[Path], Filler]) -> int:
        """Gives the number of segments. The folder appears only when it is complete."""
        total = 0
        with new_folder(out, overwrite, self._top_names()) as staged:
            for name in self._folders:
                (staged / name).mkdir()
            for name in self.copied:
                shutil.copy(self.root / name, staged / name)
            for name, target in self.links.items():
                (staged / name).symlink_to(os.path.relpath(staged / target, (staged / name).parent))
            for name, kind in self.documents.items():
                path = self.root / name
                filled, count = kind.fill(path, content_of(path), filler_for(path))
                total += count
                with open_staged(staged / name) as stream:
                    stream.write(filled)
            self.require_place(out, overwrite)
        return total

    def _kind(self, name: Path) -> Kind | None:
        """None for a file to copy."""
        if any(map(_FOR_PROGRAMS.fullmatch, name.parts)):
            return None
        kind = kind_in_folder(self.root / name, self._filler.encoding)
        if not kind or self._only not in (None, kind):
            return None
        (source, target), inside = self._filler.languages, self.root.resolve()
        # The folder's own name counts, and for `locales/en` its parent's too.
        place = Path(*inside.parts[-2 if is_language(inside.name) else -1 :], name)
        wanted = (source, target) if kind.is_bilingual else (source,)
        language = kind.name in (*_TREES, "android", "po") and language_of(place, source)
        if language and not any(names_language(language, own) for own in wanted):
            self.in_other_languages.append(name)
            return None
        is_in_doubt = kind.name in _TREES and not self._only
        if is_in_doubt and not (
            is_placed_as_catalogue(place, source) or self._names_source(name, kind)
        ):
            self.taken_for_data.append(name)
            return None
        return kind

    def _names_source(self, name: Path, kind: Kind) -> bool:
        """Whether JSON or YAML says itself that it is a catalogue of the source language."""
        from hybrid_mt.documents.catalogues.json import read_json
        from hybrid_mt.documents.catalogues.yaml import read_yaml

        path, source = self.root / name, self._filler.languages[0]
        read = read_json if kind.name == "json" else read_yaml
        try:
            file = decoded(path, content_of(path), self._filler)
            is_mentioned = re.search(rf"\b{base_language(source)}(?![a-z])", file.text[:_OPENING])
            return bool(is_mentioned and read(file).own_name(source))
        except InputError:
            return False  # It may be a template, such as Helm's.

    def _require_documents(self) -> None:
        if self.documents:
            return
        wanted = f"{self._only.title} file" if self._only else "document that can be translated"
        if self.taken_for_data:
            wanted += f"; {self.taken_for_data[0]} needs {argument('format')} if it is a catalogue"
        elif self.in_other_languages:
            wanted += f"; {self.in_other_languages[0]} is for another language"
        raise InputError.at(self.root, None, f"this folder holds no {wanted}")

    def _top_names(self) -> list[str]:
        return [glob.escape(own.name) for own in self.root.iterdir()]

    def _walk(self) -> Iterator[Path]:
        """A folder comes before what is in it. Links are not followed."""

        def fail(error: OSError) -> None:
            raise error

        for parent, folders, files in os.walk(self.root, onerror=fail):
            yield from (Path(parent, own).relative_to(self.root) for own in sorted(folders + files))
            folders[:] = sorted(own for own in folders if own not in _HISTORIES)


class _ReadEnough(Exception):
    pass
