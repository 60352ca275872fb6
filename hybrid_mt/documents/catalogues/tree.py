"""What JSON and YAML catalogues share: strings under keys, which are replaced where they stand."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from hybrid_mt.corpus.languages import closeness
from hybrid_mt.documents.catalogues.messages import is_message, with_arguments
from hybrid_mt.documents.catalogues.plurals import CATEGORIES, PluralForms
from hybrid_mt.documents.filler import Filler
from hybrid_mt.documents.text_files import Edit
from hybrid_mt.text.segment import Segment

MOST_LEVELS = 100
TOO_DEEP = f"a catalogue may have at most {MOST_LEVELS} levels"

_PLURAL_KEY = re.compile(rf"(?P<stem>.*_|)(?P<category>{'|'.join(CATEGORIES)})")
_LANGUAGE_KEYS = ("@@locale", "locale", "lang", "language")
# Under such a key, one small word is a setting: "type": "primary".
_SETTING_KEY = re.compile(r"id|key|slug|type|icon|colou?r|class|variant|href|src|layout|round_mode")
_SETTING = re.compile(r"[a-z][a-z0-9_-]*")
_DATE_ORDER = frozenset(("year", "month", "day"))  # Rails lists these, and reads them itself.
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(?:[-_][A-Za-z]{2,4}){0,2}")


class Value(NamedTuple):
    text: str
    start: int
    end: int
    key: str  # Empty in a list.
    key_start: int
    parent: int  # Where its mapping or list starts.
    written: Callable[[str], str]  # Spells another text as this one is spelt.
    separator: str  # What would stand between another entry and this one's key.


class _Job(NamedTuple):
    value: Value
    segment: Segment
    new_key: str = ""  # Of a plural form to add before the value.


def translated(text: str, values: Sequence[Value], filler: Filler) -> tuple[list[Edit], int]:
    """There are no edits unless some message changed."""
    source, target = filler.languages
    labels = [own for own in values if _is_label(own)]
    messages = [own for own in values if not (_is_label(own) or _is_setting(own))]
    jobs = list(_jobs(messages, PluralForms(target)))
    drafts = filler.translated([job.segment for job in jobs])
    edits: list[Edit] = []
    has_changed = False
    if len(labels) == 1 and names_language((label := labels[0]).text, source):
        edits.append((label.start, label.end, label.written(target)))
    for (value, segment, new_key), draft in zip(jobs, drafts, strict=True):
        new = draft.segment.text
        has_changed |= new != segment.text
        if new_key:
            before, _, after = text[value.key_start : value.start].rpartition("other")
            entry = before + new_key + after.partition("&")[0] + value.written(new)
            edits.append((value.key_start, value.key_start, entry + value.separator))
        elif new != value.text:
            edits.append((value.start, value.end, value.written(new)))
    return edits if has_changed else [], len(jobs)


def names_language(text: str, language: str) -> bool:
    return bool(_LANGUAGE_CODE.fullmatch(text) and closeness(text, language))


def _is_label(value: Value) -> bool:
    return value.key in _LANGUAGE_KEYS and bool(_LANGUAGE_CODE.fullmatch(value.text))


def _is_setting(value: Value) -> bool:
    if not value.key:
        return value.text in _DATE_ORDER
    return bool(_SETTING_KEY.fullmatch(value.key) and _SETTING.fullmatch(value.text))


def _jobs(values: Sequence[Value], plurals: PluralForms) -> Iterator[_Job]:
    groups = _plural_groups(values)
    for value in values:
        if group := groups.get(value.start):
            if value is group["other"]:
                given = {category: _segment(own) for category, own in group.items()}
                for category, _, segment in plurals.of(given):
                    is_new = category not in group
                    yield _Job(group.get(category, value), segment, category * is_new)
        elif is_message(value.text):
            yield _Job(value, _segment(value))


def _plural_groups(values: Sequence[Value]) -> dict[int, dict[str, Value]]:
    """For each form of a plural, such as `files_one` or `files: {one: ...}`, all its forms."""
    groups = defaultdict[tuple[int, str], dict[str, Value]](dict)
    with_other_keys = set()
    for value in values:
        found = _PLURAL_KEY.fullmatch(value.key)
        if found and not found["stem"].endswith("_ordinal_"):
            groups[value.parent, found["stem"]][found["category"]] = value
        if value.key not in CATEGORIES:
            with_other_keys.add((value.parent, ""))
    return {
        value.start: group
        for place, group in groups.items()
        if "other" in group and group["other"].text and place not in with_other_keys
        if "one" in group or "count" in group["other"].text.partition("{")[2]
        for value in group.values()
    }


def _segment(value: Value) -> Segment:
    return with_arguments(Segment.of([value.text]))
