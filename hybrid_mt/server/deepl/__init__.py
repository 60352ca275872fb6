"""DeepL's protocol."""

from collections.abc import Awaitable, Callable

from fastapi import FastAPI
from starlette.requests import Request
from starlette.responses import Response

from hybrid_mt.server.deepl import languages
from hybrid_mt.server.deepl.glossary_routes import GlossariesV2, GlossariesV3
from hybrid_mt.server.deepl.glossary_store import GlossaryStore
from hybrid_mt.server.deepl.translation_routes import TranslationRoutes
from hybrid_mt.server.service import Service

_Route = Callable[[Request], Awaitable[Response] | Response]


def add_routes(app: FastAPI, service: Service) -> None:
    store = GlossaryStore(service.state)
    translating = TranslationRoutes(service, store)
    v2, v3 = GlossariesV2(store), GlossariesV3(store)
    routes: list[tuple[str, str, _Route]] = [
        ("GET POST", "/v2/translate", translating.texts),
        ("GET POST", "/v2/usage", translating.usage),
        ("POST", "/v2/document", translating.upload),
        ("GET POST", "/v2/document/{id}", translating.status),
        ("POST", "/v2/document/{id}/result", translating.result),
        ("GET POST", "/v2/languages", languages.listed_v2),
        ("GET", "/v2/glossary-language-pairs", languages.glossary_pairs),
        ("GET", "/v3/languages", languages.listed_v3),
        ("GET", "/v3/languages/resources", languages.resources),
        ("POST", "/v2/glossaries", v2.create),
        ("GET", "/v2/glossaries", v2.listed),
        ("GET", "/v2/glossaries/{id}", v2.show),
        ("DELETE", "/v2/glossaries/{id}", v3.delete),
        ("GET", "/v2/glossaries/{id}/entries", v2.entries),
        ("POST", "/v3/glossaries", v3.create),
        ("GET", "/v3/glossaries", v3.listed),
        ("GET", "/v3/glossaries/{id}", v3.show),
        ("PATCH", "/v3/glossaries/{id}", v3.edit),
        ("DELETE", "/v3/glossaries/{id}", v3.delete),
        ("GET", "/v3/glossaries/{id}/entries", v3.entries),
        ("PUT", "/v3/glossaries/{id}/dictionaries", v3.replace_dictionary),
        ("DELETE", "/v3/glossaries/{id}/dictionaries", v3.delete_dictionary),
    ]
    for methods, path, route in routes:
        app.add_route(path, route, methods.split(), include_in_schema=False)
