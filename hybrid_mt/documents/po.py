"""Filling in a PO file, line by line."""

import logging
from dataclasses import replace
from io import BytesIO
from pathlib import Path

from hybrid_mt.corpus.languages import fit, other_direction
from hybrid_mt.documents.filler import Draft, Filler
from hybrid_mt.documents.locales import OtherLanguage
from hybrid_mt.documents.po_plurals import PluralForm, PluralForms
from hybrid_mt.documents.review import AUTHOR, BY_MACHINE, EXACT_MATCHES, Origin, Review, weakest
from hybrid_mt.documents.text_files import decoded
from hybrid_mt.formats.po import Entry, parse_entries
from hybrid_mt.formats.po_editing import Filled, filled_text, in_utf8
from hybrid_mt.formats.po_header import (
    Header,
    declared_charset,
    declaring_plural_forms,
    declaring_utf8,
    usual_plural_forms,
)
from hybrid_mt.text.russian_counts import has_one_plural
from hybrid_mt.text.segment import Segment

log = logging.getLogger(__name__)

_SAME_FORMS = "same plural forms: the system may not know how these words change with the count"


def fill_po(path: Path, content: bytes, filler: Filler) -> tuple[bytes, int]:
    declared = declared_charset(path, (line.decode("latin-1") for line in BytesIO(content)))
    file = decoded(path, content, filler, declared)
    entries = list(parse_entries(path, file.text.split("\n"), declared or filler.encoding))
    header = Header.among(entries)
    if not fit(header.languages, *filler.languages):
        raise OtherLanguage.at(path, None, other_direction(header.languages, filler.languages))
    gaps = [own for own in entries if _is_untranslated(own) or (filler.reopens and _is_open(own))]
    if rule := _missing_rule(header, entries, filler.languages[1]):
        header = Header(header.fields | {"Plural-Forms": rule})
    plurals = PluralForms(header, filler.languages[1])
    sources = [_forms(plurals, gap, filler) for gap in gaps]
    drafts = iter(filler.translated([form.segment for forms in sources for form in forms]))
    filled = [
        own
        for gap, forms in zip(gaps, sources, strict=True)
        if (own := _filled(gap, [(form, next(drafts)) for form in forms], header.form_count))
    ]
    if doubtful := sum(_SAME_FORMS in note for own in filled for note in own.comments[:1]):
        log.info("%s: %s entries have the warning %s", path, f"{doubtful:,}", _SAME_FORMS)
    charset, original = file.encoding, file.text

    def edited(text: str) -> str:
        text = filled_text(text, filled, AUTHOR)
        return declaring_plural_forms(text, rule) if rule else text

    text = edited(original)
    if filled and not declared and charset == "utf-8":
        text = declaring_utf8(text)  # A template says CHARSET.
    try:
        return file.mark + text.encode(charset), len(gaps)
    except UnicodeEncodeError:
        log.warning("%s: %s cannot hold the translations, so the output is UTF-8", path, charset)
        return edited(in_utf8(original, entries)).encode(), len(gaps)


def _is_untranslated(entry: Entry) -> bool:
    return bool(entry.source) and not entry.obsolete and not any(entry.translations.values())


def _is_open(entry: Entry) -> bool:
    """Whether it awaits review. One whose forms skip a number could not be written again."""
    is_whole = max(entry.translations) < len(entry.translations)
    return bool(entry.source) and not entry.obsolete and entry.is_fuzzy and is_whole


def _forms(plurals: PluralForms, entry: Entry, filler: Filler) -> list[PluralForm]:
    forms = plurals.for_filling(entry, filler.has_memory or not _is_untranslated(entry))
    for at, form in enumerate(forms):
        if text := entry.translations.get(at):
            forms[at] = form._replace(segment=replace(form.segment, earlier=Segment((text,))))
    return forms


def _restored(form: PluralForm, draft: Draft, entry: Entry) -> tuple[str, Review]:
    """The file's own text stays if nobody has changed it, or if the new one is no valid format."""
    earlier = form.segment.earlier
    if earlier is None or draft.review.origin is not Origin.IN_FILE:
        text, review = form.string.restored(draft, entry)
        if earlier is None or review.origin is not Origin.COPY:
            return text, review
    return earlier.text, Review(Origin.IN_FILE, 0.0)


def _filled(
    entry: Entry, drafts: list[tuple[PluralForm, Draft]], size: int | None
) -> Filled | None:
    """Forms beyond the header's number stay only if the memory or the file has them."""
    spares = drafts[size:] if size else []
    is_guessed = any(draft.review.origin not in EXACT_MATCHES for _, draft in spares)
    if is_guessed and not any(form.segment.earlier for form, _ in spares):
        drafts = drafts[:size]
    texts, reviews = zip(*(_restored(form, own, entry) for form, own in drafts), strict=True)
    if all(own.origin is Origin.IN_FILE for own in reviews):
        return None
    review = weakest(reviews)
    if review.origin is Origin.CONFIRMED:
        return Filled(entry, texts, [], is_fuzzy=False)
    guessed = [
        text
        for (form, draft), text, own in zip(drafts, texts, reviews, strict=True)
        if form.count_at is not None
        and form.segment.text == entry.plural_source
        and own.origin in BY_MACHINE
        and not has_one_plural(draft.segment)
    ]
    if len(set(guessed)) < len(guessed):
        review = replace(review, warnings=(*review.warnings, _SAME_FORMS))
    comments = [review.note()]
    if (match := review.shown_match) and review.origin in BY_MACHINE:
        comments.append(f'closest in the memory: "{match.source}" = "{match.target}"')
    return Filled(entry, texts, comments)


def _missing_rule(header: Header, entries: list[Entry], language: str) -> str | None:
    """The language's Plural-Forms, for a template. gettext refuses plural forms without one."""
    plurals = [own for own in entries if own.plural_source is not None and not own.obsolete]
    if header.form_count or not header.fields or not plurals:
        return None
    return usual_plural_forms(language) if all(map(_is_untranslated, plurals)) else None
