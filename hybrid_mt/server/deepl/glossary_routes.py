"""A glossary has one language pair in v2, and a dictionary for each of several in v3."""

from collections.abc import Sequence

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from hybrid_mt.server.deepl.dictionaries import Dictionary, languages_of
from hybrid_mt.server.deepl.glossary_store import GlossaryStore, StoredGlossary
from hybrid_mt.server.fields import Fields, fields_of
from hybrid_mt.server.refusal import Refusal
from hybrid_mt.server.service import service_of
from hybrid_mt.server.terms import CONTROL, Languages

_LONGEST_NAME = 1024


class GlossariesV2:
    def __init__(self, store: GlossaryStore) -> None:
        self._store = store

    def create(self, request: Request) -> Response:
        created = self._store.create(_name(fields_of(request)), [_dictionary(request)])
        return JSONResponse(_as_v2(created), 201)

    def listed(self, _: Request) -> Response:
        glossaries = (own for own in self._store.listed() if len(own.dictionaries) == 1)
        return JSONResponse({"glossaries": list(map(_as_v2, glossaries))})

    def show(self, request: Request) -> Response:
        return JSONResponse(_as_v2(self._find(request)))

    def entries(self, request: Request) -> Response:
        glossary = self._find(request)
        entries = self._store.entries(glossary.id, glossary.dictionaries[0].languages)
        return Response(entries, media_type="text/tab-separated-values")

    def _find(self, request: Request) -> StoredGlossary:
        glossary = self._store.find(request.path_params["id"])
        if len(glossary.dictionaries) != 1:
            raise Refusal(400, "only a glossary with one dictionary suits v2; use /v3/glossaries")
        return glossary


class GlossariesV3:
    def __init__(self, store: GlossaryStore) -> None:
        self._store = store

    def create(self, request: Request) -> Response:
        name = _name(fields_of(request))
        if not (dictionaries := _dictionaries(request)):
            raise Refusal(400, "the field 'dictionaries' must hold at least one dictionary")
        return JSONResponse(_as_v3(self._store.create(name, dictionaries)), 201)

    def listed(self, _: Request) -> Response:
        return JSONResponse({"glossaries": list(map(_as_v3, self._store.listed()))})

    def show(self, request: Request) -> Response:
        return JSONResponse(_as_v3(self._store.find(request.path_params["id"])))

    def edit(self, request: Request) -> Response:
        fields = fields_of(request)
        name = None if fields.values.get("name") is None else _name(fields)
        edited = self._store.edit(request.path_params["id"], name, _dictionaries(request))
        return JSONResponse(_as_v3(edited))

    def delete(self, request: Request) -> Response:
        self._store.delete(request.path_params["id"])
        return Response(status_code=204)

    def entries(self, request: Request) -> Response:
        languages = languages_of(fields_of(request))
        entries = self._store.entries(request.path_params["id"], languages)
        dictionary = _pair(languages) | {"entries": entries, "entries_format": "tsv"}
        return JSONResponse({"dictionaries": [dictionary]})

    def replace_dictionary(self, request: Request) -> Response:
        self._store.replace_dictionary(request.path_params["id"], own := _dictionary(request))
        return JSONResponse(_pair(own.languages) | {"entry_count": len(own.entries)})

    def delete_dictionary(self, request: Request) -> Response:
        self._store.delete_dictionary(request.path_params["id"], languages_of(fields_of(request)))
        return Response(status_code=204)


def _name(fields: Fields) -> str:
    name = fields.text("name")
    if not name.strip() or len(name) > _LONGEST_NAME or CONTROL.search(name):
        raise Refusal(400, f"the field 'name' must be one line of 1 to {_LONGEST_NAME} characters")
    return name


def _dictionary(request: Request) -> Dictionary:
    return Dictionary.of(fields_of(request), service_of(request).engines)


def _dictionaries(request: Request) -> Sequence[Dictionary]:
    if (given := fields_of(request).values.get("dictionaries")) is None:
        return []
    if not isinstance(given, list) or not all(isinstance(own, dict) for own in given):
        raise Refusal(400, "the field 'dictionaries' must be a list of JSON objects")
    dictionaries = [Dictionary.of(Fields(own), service_of(request).engines) for own in given]
    if len({own.languages for own in dictionaries}) < len(dictionaries):
        raise Refusal(400, "two of the dictionaries have the same languages")
    return dictionaries


def _as_v2(glossary: StoredGlossary) -> dict[str, object]:
    (own,) = glossary.dictionaries
    return _head(glossary) | _pair(own.languages) | {"ready": True, "entry_count": own.size}


def _as_v3(glossary: StoredGlossary) -> dict[str, object]:
    listed = [_pair(own.languages) | {"entry_count": own.size} for own in glossary.dictionaries]
    return _head(glossary) | {"dictionaries": listed}


def _head(glossary: StoredGlossary) -> dict[str, object]:
    return {"glossary_id": glossary.id, "name": glossary.name, "creation_time": glossary.created}


def _pair(languages: Languages) -> dict[str, object]:
    return {"source_lang": languages[0], "target_lang": languages[1]}
