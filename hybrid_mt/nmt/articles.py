"""The article that a glossary's term takes in a network's sentence."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from hybrid_mt.corpus.languages import base_language
from hybrid_mt.glossary.form import Form
from hybrid_mt.glossary.term import Term
from hybrid_mt.nmt.model import Model
from hybrid_mt.text.articles import articles_of


class TermArticles:
    def __init__(self, term: Term, model: Model) -> None:
        self._term, self._model = term, model
        self._articles = articles_of(base_language(model.description.target))

    def before(self, form: Form, lead: str) -> Iterator[str]:
        """The `lead` ends with another word's article, or none. This gives it the term's."""
        rows = self._articles.rows(form.group == "many")
        plain = f" {lead.lower()}".replace("’", "'").rstrip()
        spellings = (word for row in rows for cell in row for word in cell)
        old = max((own for own in spellings if plain.endswith(f" {own}")), key=len, default="")
        if not old:
            yield lead
            return
        kept, written = lead.rstrip()[: -len(old)], lead.rstrip()[-len(old) :]
        for row in (row for row in rows if any(old in cell for cell in row)):
            new = self._spelled(row[self._gender if len(set(row)) > 1 else 0], form.words[0])
            new = new.capitalize() if written[0].isupper() else new
            yield kept + (new.replace("'", "’") if "’" in lead else new)

    @cached_property
    def _gender(self) -> int:
        """A column of the table. Unless it is given, that after which the network copies best."""
        rows, noun = self._articles.singular, self._term.target
        width, encode = len(rows[0]), self._model.subwords.encode
        if self._term.gender:
            return self._articles.column_of(self._term.gender)
        spelled = [[self._spelled(cell, noun) for cell in row] for row in rows]
        articles = [own for row in spelled if len(set(row)) > 1 for own in row]
        scores = self._model.log_probabilities(encode(noun), [encode(a + noun) for a in articles])
        totals = [
            sum(row[len(encode(article.strip())) : -1])
            for article, row in zip(articles, scores, strict=True)
        ]
        return int(np.logaddexp.reduce(np.reshape(totals, (-1, width))).argmax())

    def _spelled(self, cell: tuple[str, ...], word: str) -> str:
        """With the space after it, if it takes one."""
        article = cell[self._articles.sound_of(word)]
        return article if article.endswith("'") else f"{article} "
