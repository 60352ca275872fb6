"""East Asian text has a second form of many characters. Models read only the usual one."""

import re
import unicodedata

_ANY = re.compile("[\uff01-\uff9f]")
_LETTERS = "[０-９Ａ-Ｚａ-ｚ]"
_NUMBER = "[０-９]+(?:[，：][０-９]+)+"
_OTHER_WIDTH = (
    rf"(?:{_NUMBER}|{_LETTERS}|(?<={_LETTERS})[．／－＿＠＆＇](?={_LETTERS}))+％?"
    r"|(?<=\d)(?:．(?=\d)|％)|[\uff66-\uff9f]+"
)
OTHER_WIDTH = re.compile(_OTHER_WIDTH)

# A wide mark has a space in it.
_MARKS = {
    **{wide: f"{own} " for wide, own in zip("，：；？！）］％", ",:;?!)]%", strict=True)},
    **{wide: f" {own}" for wide, own in zip("（［", "([", strict=True)},
    **dict(zip("／＋－＝＊＃＂．｡､｢｣･", '/+-=*#"。。、「」・', strict=True)),
}
_WORD_OR_MARK = re.compile(f"{_OTHER_WIDTH}|[{''.join(_MARKS)}]")


def has_other_width(text: str) -> bool:
    return not text.isascii() and _ANY.search(text) is not None


def in_usual_width(text: str) -> str:
    return _WORD_OR_MARK.sub(_usual, text)


def with_narrow_letters(text: str) -> str:
    """Its punctuation stays."""
    return OTHER_WIDTH.sub(lambda own: narrowed(own[0]), text) if has_other_width(text) else text


def narrowed(word: str) -> str:
    return unicodedata.normalize("NFKC", word)


def _usual(found: re.Match[str]) -> str:
    is_in_number = found[0] == "．" and OTHER_WIDTH.match(found.string, found.start())
    return narrowed(found[0]) if is_in_number else _MARKS.get(found[0]) or narrowed(found[0])
