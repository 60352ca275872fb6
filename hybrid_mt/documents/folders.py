"""A folder as a new folder, with its documents translated and its other files copied."""

import glob
import os
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from hybrid_mt.documents.filler import Draft, Filler
from hybrid_mt.documents.filling import content_of
from hybrid_mt.documents.kinds import Kind
from hybrid_mt.documents.recognising import kind_in_folder
from hybrid_mt.errors import InputError, StrPath
from hybrid_mt.runtime.output import new_folder, open_staged, require_new_folder
from hybrid_mt.text.segment import Segment

_HISTORIES = (".git", ".hg", ".svn")
# Hidden files, Office's lock files, and the settings of common tools are no documents.
_FOR_PROGRAMS = re.compile(
    r"\..*|~\$.*|node_modules|(?:requirements.*|robots|CMakeLists)\.txt"
    r"|(?:package(?:-lock)?|composer|[jt]sconfig.*|manifest)\.json"
    r"|(?:_config|mkdocs|pubspec|(?:docker-)?compose|pnpm-lock)\.ya?ml"
)


class Folder:
    def __init__(self, root: Path, encoding: str, only: Kind | None) -> None:
        """All paths are relative to the root. With `only`, documents of other kinds are copied."""
        self.root = root
        self.documents: dict[Path, Kind] = {}
        self.copied: list[Path] = []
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
            elif (kind := _kind(root, name, encoding)) and only in (None, kind):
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
        if not self.documents:
            wanted = f"{only.title} file" if only else "document that can be translated"
            raise InputError.at(root, None, f"this folder holds no {wanted}")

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

    def segments(self, filler: Filler) -> Iterator[Sequence[Segment]]:
        """Each document's. This finds a damaged file before hours are spent on the others."""
        found: list[Sequence[Segment]] = []

        def stop(segments: Sequence[Segment]) -> Iterator[Draft]:
            found.append(segments)
            raise _ReadEnough

        for name, kind in self.documents.items():
            reader = Filler(filler.languages, stop, filler.has_memory, filler.encoding)
            with suppress(_ReadEnough):
                kind.fill(self.root / name, content_of(self.root / name), reader)
            yield found.pop() if found else ()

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


def _kind(root: Path, name: Path, encoding: str) -> Kind | None:
    is_for_programs = any(map(_FOR_PROGRAMS.fullmatch, name.parts))
    return None if is_for_programs else kind_in_folder(root / name, encoding)
