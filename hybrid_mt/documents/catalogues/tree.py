"""What JSON and YAML catalogues share: strings under keys, which are replaced where they stand."""

import logging
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from hybrid_mt.documents.catalogues.guarding import guarded, warn_of_copy
from hybrid_mt.documents.catalogues.messages import is_message, with_arguments
from hybrid_mt.documents.catalogues.plurals import CATEGORIES, PluralForms
from hybrid_mt.documents.catalogues.settings import is_setting
from hybrid_mt.documents.filler import Filler
from hybrid_mt.documents.locales import OtherLanguage, is_language, names_language
from hybrid_mt.documents.review import BY_PEOPLE
from hybrid_mt.documents.text_files import Edit, TextFile, edited
from hybrid_mt.text.segment import Segment

log = logging.getLogger(__name__)

MOST_LEVELS = 100
TOO_DEEP = f"a catalogue may have at most {MOST_LEVELS} levels"

_PLURAL_KEY = re.compile(rf"(?P<stem>.*_|)(?P<category>{'|'.join(CATEGORIES)})")
_LANGUAGE_KEYS = ("@@locale", "locale", "lang", "language")
_MOST_NAMED = 5


class Value(NamedTuple):
    text: str
    start: int
    end: int
    key: str  # Empty in a list.
    key_start: int
    parent: int  # Where its mapping or list starts.
    written: Callable[[str], str]  # Spells another text as this one is spelt.
    separator: str  # What would stand between another entry and this one's key.
    parent_key: str = ""


class TopKey(NamedTuple):
    text: str
    start: int
    end: int
    written: Callable[[str], str]
    holds_mapping: bool


class Tree(NamedTuple):
    file: TextFile
    values: list[Value]
    top_keys: list[TopKey]

    def own_name(self, language: str) -> TopKey | Value | None:
        """Where it says that all of it is in this language."""
        names: list[TopKey | Value] = [own for own in self.values if own.key == "@@locale"]
        if len(self.top_keys) == 1 and self.top_keys[0].holds_mapping:
            names.append(self.top_keys[0])
        return next((own for own in names if names_language(own.text, language)), None)


class _Job(NamedTuple):
    value: Value
    segment: Segment
    new_key: str = ""  # Of a plural form to add before the value.
    fellows: tuple[str, ...] = ()  # The forms of its plural.


def filled(tree: Tree, filler: Filler) -> tuple[bytes, int]:
    """Nothing is edited unless some message changed."""
    (source, target), file = filler.languages, tree.file
    _require_source_language(tree, source)
    labels = [own for own in tree.values if _is_label(own)]
    messages = [own for own in tree.values if not (_is_label(own) or _is_setting(own))]
    jobs = list(_jobs(messages, PluralForms(target)))
    drafts = filler.translated([job.segment for job in jobs])
    _report_settings(tree, {*labels, *(job.value for job in jobs)})
    reads_braces = file.path.suffix == ".arb" or any("{" in own.text for own in messages)
    # Rails and i18next would otherwise show these texts in place of the source language's.
    names = {tree.own_name(source), *labels[: len(labels) == 1]}
    edits: list[Edit] = [
        (own.start, own.end, own.written(target))
        for own in names
        if own and names_language(own.text, source)
    ]
    has_changed = False
    for (value, segment, new_key, fellows), draft in zip(jobs, drafts, strict=True):
        is_stored = draft.review.origin in BY_PEOPLE
        new = guarded(draft.segment.text, (segment.text, *fellows), reads_braces, is_stored)
        if new is None:
            warn_of_copy(file.path, segment.text, draft.segment.text)
            new = segment.text
        has_changed |= new != segment.text
        if new_key:
            before, _, after = file.text[value.key_start : value.start].rpartition("other")
            entry = before + new_key + after.partition("&")[0] + value.written(new)
            edits.append((value.key_start, value.key_start, entry + value.separator))
        elif new != value.text:
            edits.append((value.start, value.end, value.written(new)))
    return file.encoded(edited(file.text, edits if has_changed else [])), len(jobs)


def _require_source_language(tree: Tree, source: str) -> None:
    """A key such as `id` or `no` is a language's code too, so one among other keys is no sign."""
    codes = [own.text for own in tree.top_keys if own.holds_mapping and is_language(own.text)]
    has_source = any(names_language(own, source) for own in codes)
    if not has_source and (
        len(codes) < len(tree.top_keys) or names_language(tree.file.path.stem, source)
    ):
        codes = []
    codes = codes or [own.text for own in tree.values if own.key == "@@locale"]
    keys = dict.fromkeys(own.key for own in tree.values)
    if source in keys and all(map(is_language, keys)) and len(tree.values) > len(keys):
        codes = list(keys)  # Each message has its languages inside.
    if len(codes) > 1:
        cause = f"it holds several languages ({', '.join(codes[:_MOST_NAMED])})"
        raise OtherLanguage.at(tree.file.path, None, f"{cause}; give {source} in a file of its own")
    if codes and is_language(codes[0]) and not names_language(codes[0], source):
        cause = f"it is in {codes[0]}, but the system translates from {source}"
        raise OtherLanguage.at(tree.file.path, None, cause)


def _report_settings(tree: Tree, taken: set[Value]) -> None:
    kept = [own.text for own in tree.values if own not in taken and any(map(str.isalpha, own.text))]
    if kept:
        shown = ", ".join(repr(own[:30]) for own in list(dict.fromkeys(kept))[:_MOST_NAMED])
        log.info("%s: strings kept as settings: %s, such as %s", tree.file.path, len(kept), shown)


def _is_label(value: Value) -> bool:
    return value.key in _LANGUAGE_KEYS and is_language(value.text)


def _is_setting(value: Value) -> bool:
    return is_setting(value.text, value.key, value.parent_key)


def _jobs(values: Sequence[Value], plurals: PluralForms) -> Iterator[_Job]:
    groups = _plural_groups(values)
    for value in values:
        if group := groups.get(value.start):
            if value is group["other"]:
                given = {category: _segment(own) for category, own in group.items()}
                forms = tuple(own.text for own in group.values())
                for category, _, segment in plurals.of(given):
                    is_new = category not in group
                    yield _Job(group.get(category, value), segment, category * is_new, forms)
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
