"""The terms that translations must use, keep or avoid."""

import pickle
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Self, get_args

from hybrid_mt.corpus.languages import base_language, closeness
from hybrid_mt.errors import InputError, Paths, as_paths
from hybrid_mt.glossary.finding import TermIndex
from hybrid_mt.glossary.obeying import Demands
from hybrid_mt.glossary.term import Status, Term, plain_status
from hybrid_mt.glossary.words import WORD
from hybrid_mt.runtime.collection import no_collection
from hybrid_mt.text.articles import GENDERS
from hybrid_mt.text.codes.finding import with_codes
from hybrid_mt.text.codes.layout import without_layout
from hybrid_mt.text.segment import Segment

_ACCELERATOR = re.compile(r"[_&~](?=[^\W\d_])(?!\w+;)")

_STATUSES = get_args(Status)

Entries = Mapping[str, str | Sequence[str]]


class Glossary:
    """It never changes, so threads and translators may share one."""

    @no_collection()
    def __init__(self, terms: Iterable[Term], source: str, target: str) -> None:
        self.terms = tuple(map(_checked, terms))
        self.source, self.target = source, target
        self.languages = languages = base_language(source), base_language(target)
        self._index = TermIndex((term for term in self.terms if term.source), languages)
        # These are looked for in translations, since there may be too many to tell the search.
        always = (
            Term(own.target, own.target, own.status, own.part_of_speech)
            for own in self.terms
            if not own.source
        )
        self._always_forbidden = TermIndex(always, (languages[1], languages[1]))

    @classmethod
    def read(cls, files: Paths, source: str, target: str, *, encoding: str = "utf-8") -> Self:
        from hybrid_mt.glossary.files.conflicts import require_no_conflicts
        from hybrid_mt.glossary.files.reading import read_terms

        terms = [
            term
            for file in as_paths(files)
            for term in read_terms(Path(file), source, target, encoding=encoding)
        ]
        require_no_conflicts(terms)
        return cls(terms, source, target)

    @classmethod
    def of(cls, entries: Entries, source: str, target: str) -> Self:
        """From each term's translation, or several that are equally good."""
        terms = []
        for word, given in entries.items():
            for own in given if isinstance(given, list | tuple) else [given]:
                if not isinstance(word, str) or not isinstance(own, str):
                    raise InputError(
                        f"a term and its translation must be text, not {word!r} and {own!r}"
                    )
                terms.append(Term(word.strip(), own.strip(), plain_status(word, own)))
        return cls(terms, source, target)

    def __len__(self) -> int:
        return len(self.terms)

    @property
    def forbids_always(self) -> bool:
        return bool(self._always_forbidden)

    def demands(self, source: Segment) -> Demands:
        """Of a text whose codes are known."""
        return Demands.of(self._index.uses(source))

    def faults(self, demands: Demands, translation: Segment) -> Demands:
        if self._always_forbidden:
            found = self._always_forbidden.uses(Segment.of([translation.prose]))
            demands = Demands.of([*demands.uses, *found], demands.forbidden)
        return demands and demands.unmet(translation, self.languages[1])

    def faults_in_text(self, demands: Demands, translation: Segment) -> Demands:
        """Of a translation whose codes are not yet known, such as a stored one."""
        has_sign = any(
            _ACCELERATOR.search(term.target) for use in demands.uses for term in use.terms
        )
        parts = (
            _in_one_line(own) if isinstance(own, str) and not has_sign else own
            for own in translation.parts
        )
        coded = with_codes(Segment.of(parts), (self.languages[1], self.languages[0]))
        return self.faults(demands, without_layout(coded))

    def require_languages(self, source: str, target: str) -> None:
        if not (closeness(source, self.source) and closeness(target, self.target)):
            own = f"from {self.source} into {self.target}"
            raise InputError(f"the glossary is {own}, not {source} into {target}")

    def __reduce__(self) -> tuple[object, ...]:
        """A cluster's worker gets it with every task, and indexes it once."""
        return _unpacked, (self._packed,)

    @cached_property
    def _packed(self) -> bytes:
        rows = [tuple(term._replace(note="", file="")) for term in self.terms]
        return pickle.dumps((rows, self.source, self.target))


def _checked(term: Term) -> Term:
    if (
        term.status == "preferred"
        and not term.gender
        and term.source[:1].isalpha()
        and term.target[:1].isalpha()
    ):
        return term
    if term.status == "keep":
        term = term._replace(target=term.source)
    if term.status not in _STATUSES:
        cause = f"has the unknown status {term.status!r}; choose from {', '.join(_STATUSES)}"
    elif term.gender and term.gender not in GENDERS:
        cause = f"has the unknown gender {term.gender!r}; choose from {', '.join(GENDERS)}"
    elif WORD.search(term.target) and (
        WORD.search(term.source) or (term.status == "forbidden" and not term.source)
    ):
        return term
    else:
        cause = "needs a word on both sides"
    cause = f"the term {term.source!r} → {term.target!r} {cause}"
    raise InputError.at(term.file or "the glossary", term.row or None, cause)


def _in_one_line(prose: str) -> str:
    """Translators put a line break or an accelerator anywhere, even inside a term."""
    prose = re.sub(r"\s+", " ", prose)
    return _ACCELERATOR.sub("", prose) if len(_ACCELERATOR.findall(prose)) == 1 else prose


@lru_cache(maxsize=4)
def _unpacked(packed: bytes) -> Glossary:
    rows, source, target = pickle.loads(packed)
    return Glossary((Term(*row) for row in rows), source, target)


GlossaryLike = Glossary | Entries | Paths


def as_glossary(given: GlossaryLike, source: str, target: str) -> Glossary:
    if isinstance(given, Glossary):
        given.require_languages(source, target)
        return given
    if isinstance(given, Mapping):
        return Glossary.of(given, source, target)
    return Glossary.read(given, source, target)
