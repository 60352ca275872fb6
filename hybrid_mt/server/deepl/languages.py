"""The lists of languages. They name sources and targets apart, so they cannot name pairs."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from hybrid_mt.corpus.languages import base_language, language_name
from hybrid_mt.server.fields import fields_of
from hybrid_mt.server.service import service_of

# DeepL's libraries refuse these two as targets, unless they name a region.
_WITH_REGIONS = {"en": ("en-GB", "en-US"), "pt": ("pt-BR", "pt-PT")}
_FEATURES = {
    "translate_text": ("auto_detection", "glossary", "tag_handling"),
    "translate_document": ("auto_detection", "glossary"),
    "glossary": (),
}
_RESOURCES = (*_FEATURES, "voice", "write", "style_rules", "translation_memory")


async def listed_v2(request: Request) -> Response:
    sources, targets = _sources_and_targets(request)
    if fields_of(request).choice("type", ("source", "target"), "source") == "source":
        return JSONResponse(
            [{"language": own.upper(), "name": language_name(own)} for own in sorted(sources)]
        )
    return JSONResponse(
        [
            {"language": code.upper(), "name": language_name(own), "supports_formality": False}
            for own in sorted(targets)
            for code in _WITH_REGIONS.get(own, [own])
            if code == own or code not in targets
        ]
    )


async def listed_v3(request: Request) -> Response:
    resource = fields_of(request).choice("resource", _RESOURCES, "translate_text")
    if resource not in _FEATURES:
        return JSONResponse([])
    sources, targets = _sources_and_targets(request)
    if resource == "glossary":
        targets = set(map(base_language, targets))
    return JSONResponse(
        [
            {
                "lang": code,
                "name": language_name(code),
                "usable_as_source": code in sources,
                "usable_as_target": code in targets,
                "status": "stable",
                "features": {name: {"status": "stable"} for name in _FEATURES[resource]},
            }
            for code in sorted(sources | targets)
        ]
    )


async def resources(_: Request) -> Response:
    return JSONResponse(
        [
            {"name": name, "features": [{"name": own} for own in features]}
            for name, features in _FEATURES.items()
        ]
    )


async def glossary_pairs(request: Request) -> Response:
    pairs = {tuple(map(base_language, own.languages)) for own in service_of(request).engines}
    listed = [{"source_lang": source, "target_lang": target} for source, target in sorted(pairs)]
    return JSONResponse({"supported_languages": listed})


def _sources_and_targets(request: Request) -> tuple[set[str], set[str]]:
    pairs = [engine.languages for engine in service_of(request).engines]
    return {base_language(own) for own, _ in pairs}, {own.replace("_", "-") for _, own in pairs}
