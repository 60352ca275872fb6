"""Placeholders and addresses, in text whose format is not known."""

import re
from collections.abc import Iterator

from hybrid_mt import _native
from hybrid_mt.text.codes.finder import Found, Languages, copied
from hybrid_mt.text.scripts import has_unspaced
from hybrid_mt.text.segment import Role

_RARE = re.compile(
    r"%(?:\d\$)?#@\w+@"  # Apple.
    r"|(?<![\w%])%[a-z]\w{2,}%(?![\w%])"  # Symfony.
    r"|%[-+#0-9.]*<PRI\w+>|%<\w+>[-+#0-9.]*[a-zA-Z]"  # C, Ruby.
    r"|%(?:\d\$)?,(?:\.\d+)?[df]\b"  # Java.
    r"|\{\{ ?[\w.]+ ?,[^{}]{1,200}\}\}"  # i18next.
    r"|\{\{ (?![#/^])[^{}]{1,200} \}\}"  # Jinja, Liquid, Vue.
    r"|%\(\w+(?: \w+)+\)[-+#0-9.]*[a-zA-Z]"  # Python.
    r"|\{ -?[A-Za-z][\w.-]*(?:\([^(){}]*\))? \}"  # Fluent.
    r"|\{\s*[\w.]+\s*,\s*(?:number|date|time|spellout|ordinal|duration)\b[^{}]*\}"  # ICU.
    r"|\{(?:\d+(?:,\s*-?\d+)?|\w*![rsa]):[^{}\s]* [^{}]*\}|\{\w*: [<>^=][^{}]*\}"  # C#, Python.
    r"|(?<![\w@])@\w[\w.-]*@[\w-]+(?:\.[\w-]+)+"  # A handle with its server.
)
# They enclose words, in syntaxes that are too many to pair: templates, escaped HTML, BBCode.
_OTHER_TAG = re.compile(
    r"\{%[ -][^{}]{0,200}%\}|\{\{ ?[#/^][^{}]{0,200}\}\}"
    r"|&lt;/?[A-Za-z][\w-]*(?: [\w-]+=(?:(?!&[lg]t;)[^<>]){0,300})? ?/?&gt;"
    r"|\[/?(?:[bius]|url|color|size|quote)(?:=[^\[\]]{1,300})?\](?!\()"
)
_REST_OF_ADDRESS = re.compile(r"[\w%./=&#?~+-]*[\w/]")
_IN_TURN = 1  # As `markup_ties` tells it.


def find_other_tags(text: str, _: Languages) -> Iterator[Found]:
    for found in _OTHER_TAG.finditer(text):
        if found[0][0] != "[" or "[/" in text:
            yield Found(*found.span(), Role.FIXED)


def find_rare_placeholders(text: str, _: Languages) -> Iterator[Found]:
    """Those that the tokenizer would split."""
    return (copied(text, *found.span()) for found in _RARE.finditer(text))


def find_placeholders(text: str, _: Languages) -> Iterator[Found]:
    """The tokenizer's protected tokens, which models have seen in training."""
    pieces, end, taken = _native.split_protected(text, False), 0, 0
    for before, token in zip(pieces[::2], pieces[1::2], strict=False):
        start = end + len(before)
        end = start + len(token)
        if token[0] != "&" and start >= taken:
            taken = end
            if "://" in token and token[0].isalpha() and has_unspaced(text[end : end + 1]):
                # The tokenizer ends an address at Chinese or Japanese letters.
                taken += len(rest[0]) if (rest := _REST_OF_ADDRESS.match(text, end)) else 0
            in_turn = _native.markup_ties([_native.escape_token(token)]) == [_IN_TURN]
            yield copied(text, start, taken, Role.IN_TURN if in_turn else Role.MOVABLE)
