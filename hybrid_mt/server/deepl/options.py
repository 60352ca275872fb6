"""The options of a translation. One that insists on what no system here can do is refused."""

from hybrid_mt.server.fields import Fields
from hybrid_mt.server.markup import Markup
from hybrid_mt.server.markup.html import translated_html
from hybrid_mt.server.markup.xml import XmlRules
from hybrid_mt.server.refusal import Refusal
from hybrid_mt.server.translating import Wishes

_MOST_GLOSSARIES = 5
_FORMALITIES = ("default", "more", "less", "prefer_more", "prefer_less")
_MODELS = ("quality_optimized", "prefer_quality_optimized", "latency_optimized")


def document_wishes(fields: Fields) -> Wishes:
    if fields.choice("formality", _FORMALITIES, "default") in ("more", "less"):
        cause = "'formality' is not supported for this 'target_lang'"
        raise Refusal(400, f"{cause}; prefer_more and prefer_less are accepted, and do nothing")
    for name in "style_id", "translation_memory_id":
        if fields.text(name, ""):
            raise Refusal(404, f"this server has nothing with that '{name}'")
    if any(fields.texts("custom_instructions", ())):
        raise Refusal(400, "'custom_instructions' is not supported by this server")
    return Wishes(fields.text("source_lang", "") or None, fields.text("target_lang"))


def text_wishes(fields: Fields) -> Wishes:
    # These change nothing here, but a client should still hear of a mistake in one.
    fields.text("context", "")
    fields.flag("preserve_formatting")
    fields.choice("model_type", _MODELS, "")
    fields.choice("tag_handling_version", ("v1", "v2"), "")
    joins_lines = _joins_lines(fields)
    return document_wishes(fields)._replace(
        markup=_markup(fields, joins_lines), joins_lines=joins_lines
    )


def glossary_ids(fields: Fields) -> list[str]:
    one, several = fields.text("glossary_id", ""), _names(fields, "glossary_ids")
    if one and several:
        raise Refusal(400, "give 'glossary_id' or 'glossary_ids', and not both")
    if len(several) > _MOST_GLOSSARIES:
        raise Refusal(400, f"'glossary_ids' may name at most {_MOST_GLOSSARIES} glossaries")
    if (one or several) and not fields.text("source_lang", ""):
        raise Refusal(400, "a glossary needs 'source_lang'")
    return [one] if one else several


def _joins_lines(fields: Fields) -> bool:
    if isinstance(fields.values.get("split_sentences"), int):
        return not fields.flag("split_sentences")
    return fields.choice("split_sentences", ("0", "1", "nonewlines"), "1") != "1"


def _markup(fields: Fields, joins_lines: bool) -> Markup | None:
    kind = fields.choice("tag_handling", ("xml", "html"), "")
    if kind != "xml":
        return translated_html if kind else None
    return XmlRules(
        frozenset(_names(fields, "ignore_tags")),
        frozenset(_names(fields, "splitting_tags")),
        frozenset(_names(fields, "non_splitting_tags")),
        fields.flag("outline_detection", True),
        joins_lines,
    ).translated


def _names(fields: Fields, name: str) -> list[str]:
    """JSON has a list, and a form has commas."""
    return " ".join(fields.texts(name, ())).replace(",", " ").split()
