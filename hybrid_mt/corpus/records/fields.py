"""The fields of a nested record, and which of them hold the texts."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from hybrid_mt.corpus.columns import columns_titled
from hybrid_mt.corpus.languages import closeness
from hybrid_mt.corpus.records.settings import ColumnChoice
from hybrid_mt.corpus.titles import read_title
from hybrid_mt.errors import StrPath

Field = tuple[str | int, ...]  # The keys that lead to a value. A number is a place in a list.
Record = dict[str, Any]

_LONE_TEXTS = ("text", "sentence", "content")
_MOST_ITEMS = 8  # Of a list, such as the messages of a chat.


def dotted(field: Field) -> str:
    return ".".join(map(str, field))


def usual_fields(languages: Sequence[str]) -> tuple[Field, ...]:
    """Where Hugging Face's training scripts look for the texts."""
    return (("text",),) if len(languages) == 1 else tuple(("translation", own) for own in languages)


def leaves(value: Any, field: Field = (), into_lists: bool = True) -> Iterator[tuple[Field, Any]]:
    if isinstance(value, dict) and (value or not field):
        for key, inner in value.items():
            yield from leaves(inner, (*field, key), into_lists)
    elif into_lists and isinstance(value, list) and value and isinstance(value[0], dict | str):
        for place, inner in enumerate(value[:_MOST_ITEMS]):
            yield from leaves(inner, (*field, place))
    else:
        yield field, value


def value_at(record: Any, field: Field) -> Any:
    """Raises LookupError or TypeError if there is none."""
    for key in field:
        if record is None:
            break
        if isinstance(record, str):
            raise TypeError
        record = record[key]
    return record


def move(record: Record, old: Sequence[Field], new: Sequence[Field], texts: Sequence[str]) -> None:
    """Puts the texts under other keys."""
    for field in old:
        _remove(record, field)
    for field, text in zip(new, texts, strict=True):
        inner = record
        for key in map(str, field[:-1]):
            if not isinstance(inner.get(key), dict):
                inner[key] = {}
            inner = inner[key]
        inner[str(field[-1])] = text


def text_fields(
    path: StrPath, examples: Mapping[Field, Any], languages: Sequence[str], choice: ColumnChoice
) -> tuple[Field, ...]:
    """`examples` has a value for each of the file's fields."""
    by_name = {dotted(field): field for field in examples}
    numbered = {str(number): field for number, field in enumerate(examples, 1)}
    known = numbered | by_name if choice.is_binding else by_name
    missing = next((name for name in choice.names if name not in known), None)
    if choice.names and missing is None:
        return tuple(known[name] for name in choice.names)
    if choice.names and choice.is_binding:
        raise choice.refusal(path, languages, list(by_name), missing)
    texts = {own: value or "" for own, value in examples.items() if isinstance(value, str | None)}
    fields = list(texts)
    for names in [dotted(own) for own in fields], [str(own[-1]) for own in fields]:
        if len(languages) == 1:
            places = lone_column(names, languages[0], choice)
            if not places and len(fields) == 1 and not choice.needs_language:
                places = () if read_title(names[0], languages[0], languages[0]).language else (0,)
        else:
            places = columns_titled(names, list(texts.values()), *languages) or ()
            # Beside a "text", a "source" may well say where that is from.
            if places and "text" in names and "source" in (names[own] for own in places):
                break
        if places:
            return tuple(fields[place] for place in places)
    raise choice.refusal(path, languages, list(by_name), None)


def lone_column(names: Sequence[str], language: str, choice: ColumnChoice) -> tuple[int, ...]:
    """The place of the one that is named for the language or for text, or none."""
    titles = [read_title(name, language, language) for name in names]
    places = [
        place
        for place, own in enumerate(titles)
        if own.language and not own.is_doubtful and closeness(own.language, language)
    ]
    if not places and not choice.needs_language:
        places = [place for place, name in enumerate(names) if name.lower() in _LONE_TEXTS]
    return tuple(places) if len(places) == 1 else ()


def _remove(record: Any, field: Field) -> None:
    if isinstance(record, dict) and field[0] in record:
        if len(field) > 1:
            _remove(record[field[0]], field[1:])
        if len(field) == 1 or record[field[0]] == {}:
            del record[field[0]]
