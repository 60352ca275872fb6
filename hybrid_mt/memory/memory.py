"""A translation memory on disk."""

import logging
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Literal, Self

from rapidfuzz.distance import Levenshtein

from hybrid_mt import _native
from hybrid_mt.corpus.formats import corpus_files, read_corpus, skipped_summary
from hybrid_mt.corpus.languages import closeness
from hybrid_mt.corpus.writing import CorpusOutput
from hybrid_mt.errors import InputError, Paths, StrPath, as_paths, require_choice, require_within
from hybrid_mt.memory.editing import Editor
from hybrid_mt.memory.folder import MemoryFolder
from hybrid_mt.memory.index import Index
from hybrid_mt.memory.match import MAX_MATCHES, Correction, Match, spelling
from hybrid_mt.runtime.forking import before_fork, no_fork
from hybrid_mt.runtime.output import new_folder, require_new
from hybrid_mt.runtime.progress import progress

log = logging.getLogger(__name__)

_PAIRS_BETWEEN_REPORTS = 1000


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
        encoding: str = "utf-8",
    ) -> Self:
        """A new memory that holds the corpora. It appears only when they are all in."""
        if source == target:
            raise InputError(f"the source and target languages are both '{source}'")
        with new_folder(path) as staged:
            MemoryFolder.fill(staged, source, target)
            with cls(staged) as memory:
                memory.add_corpora(corpora, encoding=encoding)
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
    def state(self) -> str:
        """It changes with every write, by any process."""
        with no_fork, self._reading:
            return self._store.mark()

    @no_fork
    def corrections(self, after: int = 0) -> list[Correction]:
        """Those with a larger id than `after`, newest last, each side as one line of plain text."""
        with self._reading, self._store.snapshot():
            return self._store.corrections(after)

    @no_fork
    def __len__(self) -> int:
        with self._reading, self._store.snapshot():
            return self._store.pair_count()

    def __iter__(self) -> Iterator[tuple[str, str]]:
        """Every pair, oldest first."""
        with no_fork:
            store = self._folder.store()
        with closing(store):
            yield from store.all_pairs()

    @no_fork
    def add(self, source: str, target: str) -> None:
        """Makes this the newest translation of the source, and a correction."""
        with Editor.of(self._folder, self._words) as editor:
            editor.correct(source, target)

    def add_corpora(self, corpora: Paths, *, renew: bool = False, encoding: str = "utf-8") -> int:
        """Adds all their pairs or none, and returns how many were new.

        A pair that is there already keeps its age unless `renew`, so that importing an old file
        again does not undo a later correction.
        """
        return self._edit(
            corpora, encoding, "added", lambda editor, *pair: editor.add(*pair, renew=renew)
        )

    @no_fork
    def remove(self, source: str, target: str | None = None) -> int:
        """Removes the pair, or every translation of the source. Returns how many went."""
        with Editor.of(self._folder, self._words) as editor:
            return editor.remove(source, target)

    def remove_corpora(self, corpora: Paths, *, encoding: str = "utf-8") -> int:
        return self._edit(corpora, encoding, "removed", Editor.remove)

    @no_fork
    def search(
        self, line: str, count: int = 1, *, measure: Literal["bleu", "edits"] = "bleu"
    ) -> list[Match]:
        """The closest pairs, best first. Among sources with the same words, the newest stands."""
        require_within("the number of matches", count, 1, MAX_MATCHES)
        require_choice("measure", measure, _MEASURES)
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
            best = sorted(zip(ids, scores, strict=True), key=lambda entry: -entry[1])[:count]
            return [self._match(line, found, score, found == own) for found, score in best]

    def export(self, out: StrPath, *, overwrite: bool = False) -> None:
        """Writes a corpus in the format that `out` names, such as TMX, oldest pair first."""
        output = CorpusOutput.named(out, (self.source, self.target))
        for file in output.files:
            require_new(file, overwrite, [self._folder.path])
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

    def _match(self, line: str, source_id: int, similarity: float, same_words: bool) -> Match:
        pairs = self._store.pairs_of(source_id, -1 if same_words else 1)
        exact = [pair for pair in pairs if same_words and spelling(pair[1]) == spelling(line)]
        _, source, target = (exact or pairs)[0]
        return Match(
            source, target, similarity, bool(exact), self._store.is_correction(source, target)
        )

    @no_fork
    def _edit(
        self, corpora: Paths, encoding: str, verb: str, change: Callable[[Editor, str, str], int]
    ) -> int:
        for corpus in as_paths(corpora):
            corpus_files(corpus, self.source, self.target)  # A missing one fails before the work.
        summaries, total = [], 0
        with Editor.of(self._folder, self._words) as editor:
            for corpus in as_paths(corpora):
                skipped: Counter[str] = Counter()
                pairs = read_corpus(
                    corpus, self.source, self.target, encoding=encoding, skipped=skipped
                )
                read = changed = 0
                with progress(str(corpus), known_length=False) as report:
                    for read, pair in enumerate(pairs, 1):
                        changed += change(editor, *pair)
                        if read % _PAIRS_BETWEEN_REPORTS == 0:
                            report(read)
                summary = f"{corpus}: {verb} {changed:,} of {read:,} pairs"
                summaries.append(summary + skipped_summary(skipped))
                total += changed
        for summary in summaries:  # Only now is it true.
            log.info("%s", summary)
        return total
