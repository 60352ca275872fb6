"""Translating texts, telling their language, and taking a better translation."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from hybrid_mt.server import limits, weblate
from hybrid_mt.server.choosing import choices
from hybrid_mt.server.fields import Fields, fields_of
from hybrid_mt.server.markup.html import translated_html
from hybrid_mt.server.refusal import Refusal
from hybrid_mt.server.service import service_of
from hybrid_mt.server.texts import TextLines, require_few
from hybrid_mt.server.translating import Wishes, translated
from hybrid_mt.text.identifying import Identified


async def translate(request: Request) -> Response:
    engines, fields = service_of(request).engines, fields_of(request)
    texts, (source, target) = _texts(fields), languages_of(fields)
    is_html = fields.choice("format", ("text", "html"), "text") == "html"
    count = fields.number("alternatives", 0, limits.MOST_ALTERNATIVES)
    # Weblate sends a list, and its key even if that is empty.
    is_check = weblate.is_settings_check(fields.values["q"], source or "", target)
    if is_check and "api_key" in fields.values and not engines.find("en", "de"):
        return JSONResponse({"translatedText": [""], "notice": weblate.CHECK_NOTICE})
    wishes = Wishes(source, target, translated_html if is_html else None, count)
    results = await translated(engines, texts, wishes)
    answer: dict[str, list[object]] = {"translatedText": [own.texts[0] for own in results]}
    if source is None:
        answer["detectedLanguage"] = [_detected(own.source) for own in results]
    if count:
        answer["alternatives"] = [list(dict.fromkeys(own.texts))[1:] for own in results]
    is_list = isinstance(fields.values["q"], list)
    return JSONResponse(answer if is_list else {name: own[0] for name, own in answer.items()})


async def detect(request: Request) -> Response:
    require_few(texts := _texts(fields_of(request)))
    return JSONResponse([_detected(service_of(request).engines.detect("\n".join(texts)))])


def suggest(request: Request) -> Response:
    """Lines are translated apart, so each of them is corrected apart."""
    fields = fields_of(request)
    text, better = fields.text("q"), fields.text("s")
    if max(len(text), len(better)) > (most := limits.MOST_CORRECTION_CHARACTERS):
        raise Refusal(400, f"a suggestion may have at most {most:,} characters on each side")
    sources, targets = TextLines.of(text).segments, TextLines.of(better).segments
    if not sources or not targets:
        raise Refusal(400, "a suggestion needs text in both 'q' and 's'")
    if len(sources) != len(targets):
        counts = f"'q' has {len(sources):,} and 's' has {len(targets):,}"
        raise Refusal(400, f"a suggestion needs as many lines as its source, but {counts}")
    (choice,) = choices(service_of(request).engines, [text], *languages_of(fields))
    if not choice.engine:
        raise Refusal(400, "the text in 'q' is in the target language already")
    for source, target in zip(sources, targets, strict=True):
        choice.engine.correct(source.text, target.text)
    return JSONResponse({"success": True})


def languages_of(fields: Fields) -> tuple[str | None, str]:
    source = fields.text("source")
    return None if source.lower() == "auto" else source, fields.text("target")


def _texts(fields: Fields) -> list[str]:
    if not (texts := fields.texts("q")):
        raise Refusal(400, "the field 'q' is an empty list")
    return texts


def _detected(found: Identified) -> dict[str, object]:
    language = found.language.replace("_", "-")
    return {"confidence": float(round(100 * found.share)), "language": language}
