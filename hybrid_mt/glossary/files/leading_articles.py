"""An article before a target, as in `folder,le classeur`, only shows the noun's gender."""

import re
from functools import cache

from hybrid_mt.glossary.files import labels
from hybrid_mt.glossary.term import Term
from hybrid_mt.text.articles import GENDERS, articles_of

_ARTICLES = {
    "de": "der|die|das|eine?",
    "en": "the|an?",
    "es": "el|las?|los|una?",
    "fr": "les?|la|une?|l['’]",
    "it": "il?|l[aeo]|gli|un[ao]?|(?:l|un)['’]",
    "nl": "de|het|een",
    "pt": r"os?|as|uma?|a(?= \w+(?:a|ão|ade|gem)\b(?<!cada))",  # "A" is a preposition too.
}
# With these the article is a part of the term, as in `slightly,un peu`.
_NO_NOUN = re.compile(
    r"(?:peu|fois|autres?|deux|plus|moins|mieux|mêmes?|wenig|paar|bisschen|meisten|gleichen?|lot"
    r"|few|little|bit|same|most|least|priori|posteriori|poco|pouco|po|vez|volta|más|più|mais"
    r"|menos|meno|mism[ao]|mesm[ao]|stess[ao]|altr[ao]|que|beetje|keer)\b"
)
_MOST_WORDS = 4  # A longer source may be a sentence, whose translation needs its article.


def article_pattern(language: str) -> str:
    return rf"(?i:{_ARTICLES.get(language, '(?!)')})(?: +|(?<=['’]))(?=\w)"


def without_article(term: Term, source: str, target: str) -> Term:
    found = re.match(article_pattern(target), term.target)
    if not found or not term.source or re.match(article_pattern(source), term.source):
        return term
    article, noun, size = found[0].strip(), term.target[found.end() :], len(term.source.split())
    if term.part_of_speech not in ("", "noun") or size > _MOST_WORDS or _NO_NOUN.match(noun):
        return term
    is_name = article == "A" or (noun[0].isupper() and target != "de")  # Such as Le Caire.
    if not article.islower() and (is_name or size > 2):
        return term
    may_be_plural = article.lower() == "die" and re.search(r"[^isu]s$", term.source)
    gender = "" if may_be_plural else _gender(article.lower().replace("’", "'"), target)
    return term._replace(target=noun, gender=term.gender or gender)


@cache
def _gender(article: str, language: str) -> str:
    articles = articles_of(language)
    for row in articles.singular + articles.plural if articles.columns > 1 else ():
        if columns := [at for at, forms in enumerate(row) if article in forms]:
            return GENDERS[columns[0]] if len(columns) == 1 else labels.gender(article)
    return ""
