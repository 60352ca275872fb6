"""A language pair's terms: those of the glossary files, with the changes that users have made."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from hybrid_mt.corpus.languages import base_language
from hybrid_mt.errors import InputError
from hybrid_mt.glossary.files.conflicts import require_no_conflicts
from hybrid_mt.glossary.files.reading import read_terms
from hybrid_mt.glossary.glossary import Glossary
from hybrid_mt.glossary.term import FIRST_CHOICES, Term
from hybrid_mt.server import limits
from hybrid_mt.server.refusal import Refusal
from hybrid_mt.server.state import Database

# The user's files are never written to. A row with no status hides the files' term.
SCHEMA = """
CREATE TABLE IF NOT EXISTS changes (
    languages TEXT, source TEXT, target TEXT, status TEXT, note TEXT,
    PRIMARY KEY (languages, source, target)
);
"""
CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029]")

Languages = tuple[str, str]


class Terms:
    def __init__(self, from_files: Sequence[Term], languages: Languages, changes: Database) -> None:
        self._from_files, self._languages, self._changes = from_files, languages, changes
        self._name = " ".join(languages)
        self._known = changes.state, self._current()

    @property
    def glossary(self) -> Glossary | None:
        """None if there are no terms. It is the same object until they change."""
        if (state := self._changes.state) != self._known[0]:
            self._known = state, self._current()
        return self._known[1]

    def add(self, term: Term) -> None:
        """A first choice takes the place of its source's earlier one."""
        term = term._replace(source=term.source.strip(), target=term.target.strip())
        if cause := term_fault(term.source, term.target, term.note):
            raise Refusal(400, cause)
        (term,) = Glossary([term], *self._languages).terms
        with self._changes.transaction() as db:
            if term.status in FIRST_CHOICES:
                db.execute(
                    "DELETE FROM changes WHERE languages = ? AND source = ? AND status IN (?, ?)",
                    (self._name, term.source, *FIRST_CHOICES),
                )
            db.execute(
                "REPLACE INTO changes VALUES (?, ?, ?, ?, ?)", (self._name, *term[:3], term.note)
            )
        _ = self.glossary  # Indexing it now spares the next translation.

    def remove(self, source: str, target: str) -> bool:
        """Whether there was such a term."""
        if not any(own[:2] == (source, target) for own in self.listed()):
            return False
        with self._changes.transaction() as db:
            key = self._name, source, target
            db.execute("DELETE FROM changes WHERE (languages, source, target) = (?, ?, ?)", key)
            if any(own[:2] == (source, target) for own in self._from_files):
                db.execute("INSERT INTO changes VALUES (?, ?, ?, NULL, '')", key)
        _ = self.glossary
        return True

    def listed(self) -> Sequence[Term]:
        return glossary.terms if (glossary := self.glossary) else ()

    def overruled_by(self, terms: Sequence[Term]) -> Glossary:
        """These terms, and those of ours that they do not contradict."""
        return Glossary(_overruled(self.listed(), terms), *self._languages)

    def _current(self) -> Glossary | None:
        query = (
            "SELECT source, target, status, note FROM changes WHERE languages = ? ORDER BY rowid"
        )
        rows = self._changes.rows(query, self._name)
        hidden = {(source, target) for source, target, status, _ in rows if not status}
        added = [Term(row[0], row[1], row[2], note=row[3]) for row in rows if row[2]]
        terms = _overruled((own for own in self._from_files if own[:2] not in hidden), added)
        return Glossary(terms, *self._languages) if terms else None


def term_fault(source: str, target: str, note: str = "") -> str | None:
    if max(map(len, (source, target, note))) > limits.MOST_TERM_CHARACTERS:
        return f"a term may have at most {limits.MOST_TERM_CHARACTERS:,} characters"
    if CONTROL.search(source + target):
        return "a term may hold no control character or line break"
    return None


def terms_by_pair(files: Iterable[Path], pairs: Sequence[Languages]) -> dict[Languages, list[Term]]:
    """Each file serves the language pairs that it has terms for."""
    terms: dict[Languages, list[Term]] = {pair: [] for pair in pairs}
    for file in files:
        found, errors = {}, []
        for pair in pairs:
            try:
                found[pair] = read_terms(file, *pair)
            except InputError as error:
                errors.append(error)
        if not found:
            raise errors[0]
        _require_named_languages(file, found)
        for pair, own in found.items():
            terms[pair] += own
    for own in terms.values():
        require_no_conflicts(own)
    return terms


def _require_named_languages(file: Path, found: dict[Languages, list[Term]]) -> None:
    """A file that names none reads the same for every pair. Only names to keep suit them all."""
    seen: dict[frozenset[tuple[str, str]], Languages] = {}
    for pair, terms in found.items():
        rows = frozenset(
            (own.source.lower(), own.target.lower()) for own in terms if own.source != own.target
        )
        other = seen.setdefault(rows, pair)
        if rows and list(map(base_language, other)) != list(map(base_language, pair)):
            cause = f"it could be from {' into '.join(other)} or from {' into '.join(pair)}"
            raise InputError.at(file, None, f"{cause}; name its languages in its first row")


def _overruled(terms: Iterable[Term], newer: Sequence[Term]) -> list[Term]:
    pairs = {own[:2] for own in newer}
    chosen = {own.source for own in newer if own.status in FIRST_CHOICES}
    kept = (
        own
        for own in terms
        if own[:2] not in pairs and not (own.status in FIRST_CHOICES and own.source in chosen)
    )
    return [*kept, *newer]
