"""What is particular to German terms: compounds, cases and the endings of adjectives."""

import re

from hybrid_mt.decoding.terms.agreeing import Agreeing
from hybrid_mt.decoding.terms.forms import FormChooser
from hybrid_mt.decoding.terms.nouns import Agreement, Nouns
from hybrid_mt.glossary.form import Form
from hybrid_mt.glossary.inflection import forms_of
from hybrid_mt.text.articles import GENDERS

_ADJECTIVE = re.compile(r"([a-zäöüß]{3,}?)e[nrsm]?")
_FEMININE = ("die", "eine", "keine", "diese", "jede")
_PLURAL = frozenset(("die", "der", "den", "diese", "keine", "alle", "aller", "allen", "ihre"))


class GermanNouns(Nouns):
    has_capitals = True

    def head(self, word: str) -> str | None:
        """The word itself if the models know it, or else a known word that it ends in."""
        if self.knows(word):
            return word
        endings = (word[at:] for at in range(2, len(word) - 3))
        cased = (own.capitalize() if word[0].isupper() else own for own in endings)
        return next(filter(self.knows, cased), None)

    def may_be_plural(self, word: str) -> bool:
        """The plural's articles are all feminine ones too, but for "den"."""
        shares = self._shares(word)
        singular = (own for own in shares if own not in ("der", "die", "den", "diese", "keine"))
        return sum(shares[own] for own in singular) <= 0.25 * sum(shares.values())

    def _has_singular_articles(self, noun: str) -> bool:
        return not self.may_be_plural(noun) or not noun.endswith(("en", "s"))

    def _noun_of(self, words: tuple[str, ...]) -> str:
        noun = next((own for own in words if own[0].isupper()), words[0])
        return noun.rpartition("-")[2] or noun

    def _rhymes_of(self, word: str) -> list[tuple[str, int]]:
        """A compound has the grammar of its last part."""
        head = self.head(word)
        return [*([(head, len(word))] if head else []), *super()._rhymes_of(word)]


class GermanFormChooser(FormChooser):
    _nouns: GermanNouns
    _shows_case = False

    def _seen(self, guesses: list[Form], base: Form) -> list[Form]:
        if guesses[0].kind != "noun":
            return super()._seen(guesses, base)
        slot, seen = (
            guesses[0].slot,
            [own for own in guesses if own.is_sure or self._is_seen(own, base)],
        )
        if slot in ("many", "one:gen"):
            seen = (self._plural if slot == "many" else self._genitive)(guesses, seen, base)
        # A term's own adjective gets its ending once the article is known.
        seen.sort(key=lambda form: ":" in slot and not form.words[0].endswith("en"))
        return list({form.words[-1]: form for form in reversed(seen)}.values())

    def _is_seen(self, form: Form, base: Form) -> bool:
        # A compound inflects as its last part does.
        at = max(at for at, own in enumerate(base.words) if own[0].isupper() or not at)
        head = self._nouns.head(base.words[at].rpartition("-")[2] or base.words[at])
        noun = form.words[at][len(base.words[at]) - len(head) :].capitalize() if head else ""
        return self._nouns.knows(noun) and (form.group != "many" or self._nouns.may_be_plural(noun))

    def _genitive(self, guesses: list[Form], seen: list[Form], base: Form) -> list[Form]:
        if self._nouns.agreement(base.words, True).gender == GENDERS.index("feminine"):
            return []
        changed = [own for own in seen if own.words[-1] != base.words[-1]]
        if changed or base.words[-1].endswith(("s", "x", "e")):
            return changed
        return [own for own in guesses if own.words[-1] == guesses[0].words[-1]]

    def _plural(self, guesses: list[Form], seen: list[Form], base: Form) -> list[Form]:
        """A noun has one plural, though its dative and a misspelling may be known too."""
        if self._nouns.agreement(base.words, True).gender == GENDERS.index("feminine"):
            seen = [own for own in seen if own.words[-1] != base.words[-1] or own.is_sure]
            seen = seen or [
                own for own in guesses if own.words[-1][len(base.words[-1]) :].endswith("n")
            ]
        elif re.search("e[lnr]$", base.words[-1]):
            seen = [own for own in seen if own.words[-1] != f"{base.words[-1]}n"]
        plurals = list(dict.fromkeys(own.words[-1] for own in seen or guesses))
        scores = [self._nouns.score("die", own) for own in plurals]
        best = plurals[scores.index(max(scores))] if seen else plurals[0]
        return [own for own in guesses if own.words[-1] == best]


class GermanAgreeing(Agreeing):
    def fit(
        self, words: list[str], origins: list[int], start: int, end: int, noun: Agreement
    ) -> None:
        starts_compound = end < len(words) and words[end][0].isupper()
        if noun.gender is None or starts_compound:
            return
        first = start + next((n for n, own in enumerate(words[start:end]) if own[0].isupper()), 0)
        stems: list[str] = []
        small = self._nouns.function_words | _PLURAL
        while (at := first - len(stems) - 1) > 0 and words[at] not in small:
            if not (adjective := _ADJECTIVE.fullmatch(words[at])):
                break
            stems.insert(0, adjective[1])
        if noun.is_plural:
            if stems and words[first - len(stems) - 1].lower() in _PLURAL:
                words[first - len(stems) : first] = [f"{stem}en" for stem in stems]
            return
        length = len(words)
        article = self._fit_article(words, origins, first - len(stems), noun)
        if not article:
            return
        if article in ("ein", "kein"):
            ending = "er" if noun.gender == 0 else "es"
        else:
            is_plain = article in (
                _FEMININE if noun.gender == 1 else ("der", "dieser", "das", "dieses", "jedes")
            )
            ending = "e" if is_plain else "en"
        first += len(words) - length
        words[first - len(stems) : first] = [stem + ending for stem in stems]
        if article in ("des", "eines") and not words[first].endswith(("s", "n", "e", "x")):
            forms = forms_of((words[first],), "de")
            words[first] = next((f.words[0] for f in forms if f.slot == "one:gen"), words[first])

    def joins(self, first: str, second: str) -> bool:
        return all(own.replace("-", "").isalpha() and own[0].isupper() for own in (first, second))

    def _may_be_pronoun(self, words: list[str], at: int) -> bool:
        return words[at - 1 : at] == [","]
