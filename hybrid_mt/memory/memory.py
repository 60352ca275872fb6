"""A translation memory on disk."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Literal, Self

from rapidfuzz.distance import Levenshtein

from hybrid_mt import _native
from hybrid_mt.corpus.formats import format_name, skipped_summary
from hybrid_mt.corpus.inline import PLACEHOLDER
from hybrid_mt.corpus.languages import closeness
from hybrid_mt.corpus.tmx import write_tmx
from hybrid_mt.corpus.unit import Unit, is_usual
from hybrid_mt.corpus.writing import CorpusOutput
from hybrid_mt.errors import InputError, Paths, StrPath, as_paths, require_choice, require_within
from hybrid_mt.memory.editing import Editor, require_text, usable
from hybrid_mt.memory.folder import MANIFEST, MemoryFolder, sole_creator
from hybrid_mt.memory.index import Index
from hybrid_mt.memory.match import MAX_MATCHES, Correction, Match, spelling
from hybrid_mt.memory.ranking import Stored, ranked
from hybrid_mt.memory.reading import unit_readers
from hybrid_mt.memory.row import Row, plain, shape_of
from hybrid_mt.runtime.forking import before_fork, no_fork
from hybrid_mt.runtime.output import new_folder, open_output, require_new
from hybrid_mt.runtime.progress import progress
from hybrid_mt.text.codes.tags import find_tags

log = logging.getLogger(__name__)

_PAIRS_BETWEEN_REPORTS = 1000
_MOST_PLURAL_FORMS = 6


def _edit_similarities(words: str, texts: Sequence[str]) -> list[float]:
    query = words.split()
    return [Levenshtein.normalized_similarity(query, text.split()) for text in texts]


# How many candidates the index gives, and how they are ranked.
_MEASURES: dict[str, tuple[int, Callable[[str, Sequence[str]], list[float]]]] = {
    "bleu": (100, _native.similarities),
    "edits": (1000, _edit_similarities),
}


class Memory:
    """Threads and processes may share one. A search sees every write that has finished."""

    @no_fork
    def __init__(self, path: StrPath) -> None:
        self._folder = MemoryFolder(Path(path))
        self._words = self._folder.processor().encode
        self._store = self._folder.store()
        self._reading = threading.Lock()
        self._index: Index | None = self._folder.index(self._store)
        before_fork(self._drop_index)

    @classmethod
    def create(
        cls,
        path: StrPath,
        source: str,
        target: str,
        corpora: Paths = (),
        *,
        clean: bool = True,
        encoding: str = "utf-8",
        exist_ok: bool = False,
    ) -> Self:
        """A new memory that holds the corpora. It appears only when they are all in.

        If another process makes it meanwhile, or it exists and `exist_ok`, they go into that one.
        """
        if source == target:
            raise InputError(f"the source and target languages are both '{source}'")
        manifest = Path(path, MANIFEST)
        may_join = exist_ok or not manifest.exists()
        with no_fork, sole_creator(Path(path)):
            if not (may_join and manifest.exists()):
                with new_folder(path) as staged:
                    MemoryFolder.fill(staged, source, target)
                    with cls(staged) as memory:
                        memory.add_corpora(corpora, clean=clean, encoding=encoding)
                return cls(path)
        with cls(path) as memory:
            memory.require_languages(source, target)
            memory.add_corpora(corpora, clean=clean, encoding=encoding)
        return cls(path)

    @property
    def source(self) -> str:
        return self._folder.source

    @property
    def target(self) -> str:
        return self._folder.target

    @property
    def path(self) -> Path:
        return self._folder.path

    @property
    def is_read_only(self) -> bool:
        return self._folder.is_read_only

    @property
    def state(self) -> str:
        """It changes with every write, by any process."""
        with no_fork, self._reading:
            return self._store.mark()

    @no_fork
    def corrections(self, after: int = 0) -> list[Correction]:
        """Those with no context and a larger id than `after`, newest last, as plain lines."""
        with self._reading, self._store.snapshot():
            return self._store.corrections(after)

    @no_fork
    def correction_count(self) -> int:
        """How many `corrections()` would list."""
        with self._reading, self._store.snapshot():
            return self._store.correction_count()

    @no_fork
    def __len__(self) -> int:
        with self._reading, self._store.snapshot():
            return self._store.pair_count()

    def __iter__(self) -> Iterator[tuple[str, str]]:
        """Every pair, as plain text with no inline codes, in the order of adding."""
        return filter(all, (row.bare() for row in self._rows()))

    @no_fork
    def add(self, source: str, target: str, *, context: str | None = None) -> None:
        """Makes this the newest translation of the source, and a correction."""
        require_text(source, target, context=context)
        with Editor.of(self._folder, self._words) as editor:
            editor.correct(Unit(source.strip(), target.strip(), context=context))

    @no_fork
    def add_unit(self, unit: Unit, *, in_place_of: Unit | None = None) -> bool:
        """As `add`, for a unit with inline codes or a plural form. Returns whether it is new."""
        with Editor.of(self._folder, self._words) as editor:
            if in_place_of is not None:
                editor.retract(in_place_of)
            return editor.correct(unit)

    def add_corpora(
        self, corpora: Paths, *, renew: bool = False, clean: bool = True, encoding: str = "utf-8"
    ) -> int:
        """Adds all their pairs or none, and returns how many were new.

        Dates decide which translation is the newest, so that importing an old file again does not
        undo a later correction. With `renew`, these pairs become the newest all the same.
        With `clean`, a corpus that is broken as a whole is refused. No single pair is ever dropped.
        """
        return self._edit(corpora, encoding, "added", partial(Editor.add, renew=renew), clean)

    @no_fork
    def remove(self, source: str, target: str | None = None, *, context: str | None = None) -> int:
        """Removes the pair, or every translation of the source. Returns how many went.

        With a `context`, those in other contexts stay.
        """
        require_text(source, target, context=context)
        with Editor.of(self._folder, self._words) as editor:
            return editor.remove(source, target, context)

    def remove_corpora(self, corpora: Paths, *, encoding: str = "utf-8") -> int:
        return self._edit(corpora, encoding, "removed", Editor.remove_unit, clean=False)

    @no_fork
    def search(
        self,
        line: str,
        count: int = 1,
        *,
        measure: Literal["bleu", "edits"] = "bleu",
        context: str | None = None,
    ) -> list[Match]:
        """The closest pairs, best first. Among sources with the same words, the newest stands.

        For the line's own source, one in its `context` comes before that.
        """
        require_within("the number of matches", count, 1, MAX_MATCHES)
        require_choice("measure", measure, _MEASURES)
        require_text(context=context)
        candidates, similarities = _MEASURES[measure]
        words, store = self._words(line), self._store
        with self._reading:
            if self._index is None or self._index.mark != store.mark():
                self._index = self._folder.index(store)
            index = self._index
        ids = index.search(words, max(count, candidates))
        with self._reading, store.snapshot():
            own = store.source_id(words)  # Its rank in the index may be anywhere.
            ids = list(dict.fromkeys(filter(None, [own, *ids])))
            texts = store.words_of(ids)
            ids = [source_id for source_id in ids if source_id in texts]
            scores = similarities(words, [texts[source_id] for source_id in ids])
            best = sorted(zip(ids, scores, strict=True), key=lambda entry: -entry[1])
            matches = (
                self._own_match(line, found, score, context)
                if found == own
                else self._other_match(found, score)
                for found, score in best
            )
            closest = list(islice(filter(None, matches), count))
            if closest and closest[0].exact:
                return closest
            return self._with_bare_match(line, context, closest)[:count]

    @no_fork
    def translations_for(self, wanted: Unit) -> list[Stored]:
        """Those whose source may be the wanted one but for its numbers and codes, best first."""
        texts = wanted.plural[:2] if wanted.plural else [wanted.source]
        lines = {plain(text, wanted.format) for text in texts}
        # A stored source has no tags in its line if they were inline codes.
        lines |= {self._without_tags(line) for line in lines if "<" in line}
        keys = [(self._words(line), shape_of(line)) for line in lines]
        rows: dict[int, Row] = {}
        with self._reading, self._store.snapshot():
            for words, shape in keys:
                rows |= self._store.rows_shaped(shape)
                if source_id := self._store.source_id(words):
                    rows |= self._store.likely_rows_of(source_id, wanted.context)
        return ranked(wanted, rows)

    def similarity(self, line: str, source: str) -> float:
        """As `search` gives it."""
        return _native.similarities(self._words(line), [self._words(source)])[0]

    def export(self, out: StrPath, *, overwrite: bool = False) -> None:
        """Writes a corpus in the format that `out` names. Only TMX holds more than plain pairs."""
        output = CorpusOutput.named(out, (self.source, self.target))
        for file in output.files:
            require_new(file, overwrite, [self._folder.path])
        if format_name(out) == "tmx":
            with open_output(out, overwrite) as stream:
                write_tmx(stream, (row.unit() for row in self._rows()), self.source, self.target)
            return
        with ExitStack() as naming, output.opened(naming, overwrite) as writer:
            writer.write(self)

    def require_languages(self, source: str, target: str) -> None:
        """Raises InputError unless it has these languages. `pt` and `pt-BR` count as one."""
        if not (closeness(source, self.source) and closeness(target, self.target)):
            cause = f"this memory is from {self.source} into {self.target}"
            raise InputError.at(self._folder.path, None, f"{cause}, not {source} into {target}")

    @no_fork
    def close(self) -> None:
        with self._reading:
            self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _drop_index(self) -> None:
        """tantivy's own threads may be using it, and a child would inherit their locks."""
        self._index = None

    def _rows(self) -> Iterator[Row]:
        with no_fork:
            store = self._folder.store()
        with closing(store):
            yield from store.all_rows()

    def _own_match(
        self, line: str, source_id: int, similarity: float, context: str | None
    ) -> Match | None:
        """The source has the line's words, but maybe not its case or spacing."""
        rows = self._store.likely_rows_of(source_id, context)
        matches = [
            own.row.match(similarity, spelling(own.row.source) == spelling(line), own.in_context)
            for own in ranked(Unit(line, "", context=context), rows)
        ]
        return max(matches, key=lambda match: match.exact, default=None)

    def _other_match(self, source_id: int, similarity: float) -> Match | None:
        for limit in 1, _MOST_PLURAL_FORMS:  # Nearly always, the newest will do.
            for row in self._store.rows_of(source_id, limit).values():
                if row.target and (row.format != "po" or is_usual(row.unit())):
                    return row.match(similarity, False)
        return None

    def _with_bare_match(self, line: str, context: str | None, others: list[Match]) -> list[Match]:
        """A line is an exact match of a source that has only inline codes besides."""
        rows = {
            pair_id: row
            for pair_id, row in self._store.rows_shaped(shape_of(line)).items()
            if PLACEHOLDER in row.source and spelling(row.bare()[0]) == spelling(line)
        }
        for own in ranked(Unit(line, "", context=context), rows):
            source, target = own.row.bare()
            if source and target:
                match = own.row._replace(source=source, target=target).match(
                    1.0, True, own.in_context
                )
                return [match, *(other for other in others if other.source != own.row.source)]
        return others

    def _without_tags(self, line: str) -> str:
        for tag in sorted(find_tags(line, (self.source, self.target)), reverse=True):
            line = line[: tag.start] + line[tag.end :]
        return line

    @no_fork
    def _edit(
        self,
        corpora: Paths,
        encoding: str,
        verb: str,
        change: Callable[[Editor, Unit, Row], int],
        clean: bool,
    ) -> int:
        readers = unit_readers(as_paths(corpora), self.source, self.target, encoding, clean)
        summaries, total = [], 0
        with Editor.of(self._folder, self._words) as editor:
            for corpus, units, skipped in readers:
                read = changed = 0
                with progress(str(corpus), known_length=False) as report:
                    for read, (unit, row) in enumerate(usable(units, corpus, skipped), 1):
                        changed += change(editor, unit, row)
                        if read % _PAIRS_BETWEEN_REPORTS == 0:
                            report(read)
                summary = f"{corpus}: {verb} {changed:,} of {read:,} pairs"
                summaries.append(summary + skipped_summary(skipped))
                total += changed
        for summary in summaries:  # Only now is it true.
            log.info("%s", summary)
        return total
