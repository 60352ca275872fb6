"""Puts a glossary's terms in place of the network's own words for them.

The network builds a better sentence round its own word than round a symbol. The attention says
which word that is, and the network then chooses among the forms and articles that could replace it.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from hybrid_mt.corpus.languages import base_language
from hybrid_mt.glossary.finding import Use
from hybrid_mt.glossary.form import Form
from hybrid_mt.glossary.inflection import bases_of, forms_of
from hybrid_mt.glossary.obeying import COMPOUNDING, holds_target
from hybrid_mt.glossary.words import WORD
from hybrid_mt.glossary.writing import target_for
from hybrid_mt.nmt.articles import TermArticles
from hybrid_mt.nmt.beam import Hypothesis
from hybrid_mt.nmt.model import Model
from hybrid_mt.nmt.sentence import Sentence

_ENOUGH_ATTENTION = 0.4
_LONGEST_PARTICLE = 3
_ARTICLE_WORDS = 2
_MOST_VARIANTS = 32
_PROSE = re.compile(r"((?:\w+['’]|\W)*?)([^\W\d]+(?:-[^\W\d]+)*)(\W*)")


class _Word(NamedTuple):
    """What stands between two spaces, such as `(l'archive),`."""

    start: int  # In subwords, as is the next.
    end: int
    before: str
    letters: str  # Empty if it must stay as it is.
    after: str


def with_terms_in_place(
    hypothesis: Hypothesis, sentence: Sentence, uses: Sequence[Use], model: Model
) -> Hypothesis:
    """A term whose place is unclear is left out. The score stays that of the network's words."""
    language = base_language(model.description.target)
    placed = list(zip(uses, sentence.places_of([use.text for use in uses]), strict=True))
    attention = model.attention(sentence.ids, hypothesis.ids)
    words, runs, taken = _words(hypothesis, model), [], set[int]()
    # A compound that holds more than the term must not be lost whole.
    pooled = min if language in COMPOUNDING else fmean
    for use, (start, end) in placed:
        shares = attention[:, start:end].sum(1).tolist()
        run = _likeliest_run(words, [pooled(shares[own.start : own.end]) for own in words])
        if run and taken.isdisjoint(run):
            taken.update(run)
            runs.append((run, use))
    # From the right, so that the words that are still to be replaced keep their places.
    for run, use in sorted(runs, key=lambda own: -own[0].start):
        words = _words(hypothesis, model)
        if run.stop > len(words) or not words[run[0]].letters or not words[run[-1]].letters:
            continue
        text = model.subwords.decode(hypothesis.ids[words[run[0]].start : words[run[-1]].end])
        if not any(holds_target(text, term, language) for term in use.allowed):
            hypothesis = _replaced(hypothesis, words, run, use, sentence, model)
    return hypothesis


def _words(hypothesis: Hypothesis, model: Model) -> list[_Word]:
    ids, subwords = hypothesis.ids, model.subwords
    starts = [at for at, own in enumerate(ids) if not at or subwords.piece(own)[:1] == " "]
    words = []
    for start, end in pairwise([*starts, len(ids)]):
        is_number = any(start < last and first < end for _, first, last in hypothesis.numbers)
        found = not is_number and _PROSE.fullmatch(subwords.decode(ids[start:end]))
        if found and not all(map(WORD.fullmatch, found[2].split("-"))):
            found = None  # Its script has no spaces, so this may be a whole clause.
        words.append(_Word(start, end, *(found.groups() if found else ("", "", ""))))
    return words


def _likeliest_run(words: Sequence[_Word], shares: Sequence[float]) -> range:
    """Articles and prepositions attend to their noun too, so a short word ends no longer run."""
    best, most = range(0), 0.0
    for first in range(len(words)):
        gain = 0.0
        for last, word in enumerate(words[first:], first):
            has_sign = words[last - 1].after or (word.before and not word.before[0].isalpha())
            if not word.letters or (last > first and has_sign):
                break
            gain += (shares[last] - _ENOUGH_ATTENTION) * len(word.letters)
            ends = min(len(words[first].letters), len(word.letters))
            if gain > most and (first == last or ends > _LONGEST_PARTICLE):
                best, most = range(first, last + 1), gain
    return best


def _replaced(
    hypothesis: Hypothesis,
    words: Sequence[_Word],
    run: range,
    use: Use,
    sentence: Sentence,
    model: Model,
) -> Hypothesis:
    ids, subwords, language = (
        hypothesis.ids,
        model.subwords,
        base_language(model.description.target),
    )
    first, last, opening = words[run[0]], words[run[-1]], run[0]
    while opening > max(run[0] - _ARTICLE_WORDS, 0) and words[opening - 1].letters:
        opening -= 1
    start = words[opening].start
    lead = f"{subwords.decode(ids[start : first.start])} {first.before}".lstrip()
    articles, variants = TermArticles(use.wanted[0], model), {}
    for form in _forms(use, first.letters, language):
        text = " ".join(form.words)
        if first.letters[0].isupper() and not run[0]:
            text = text[0].upper() + text[1:]
        for own in articles.before(form, lead):
            # The article itself is not judged, since it suits the network's own word best.
            judged = start + len(subwords.encode(own.strip()))
            variants[(*ids[:start], *subwords.encode(own + text + last.after))] = judged
    heads = list(variants)[:_MOST_VARIANTS]
    if len(heads) > 1:
        following = ids[last.end : words[run.stop].end] if words[run.stop :] else ()
        scores = model.log_probabilities(sentence.ids, [(*own, *following) for own in heads])
        totals = {
            own: sum(row[variants[own] : len(own) + max(len(following), 1)])
            for own, row in zip(heads, scores, strict=True)
        }
        heads.sort(key=lambda own: -totals[own])
    shift = len(heads[0]) - last.end
    numbers = tuple(
        (number, begin + shift, end + shift) if begin >= last.end else (number, begin, end)
        for number, begin, end in hypothesis.numbers
    )
    return hypothesis._replace(ids=(*heads[0], *ids[last.end :]), numbers=numbers)


def _forms(use: Use, replaced: str, language: str) -> list[Form]:
    """Those that are inflected as the replaced word may be."""
    term = use.wanted[0]
    forms = forms_of(tuple(target_for(term, use, language).split()), language, term.part_of_speech)
    word = replaced if language == "de" else replaced.lower()
    slots = {(form.kind, form.slot) for _, form in bases_of((word,), language)}
    # Nearly any noun could be inflected as an adjective, and nearly any word be read as one.
    inflects = term.part_of_speech == "adjective" or language == "de"
    fitting = [
        f for f in forms if (f.kind, f.slot) in slots and (inflects or f.kind != "adjective")
    ]
    plurals = [own for own in fitting if own.group == "many" and "many" in use.groups]
    return plurals or [forms[0], *fitting]
