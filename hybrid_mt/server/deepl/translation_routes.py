"""Translating texts and documents, and counting their characters."""

import threading
from pathlib import PurePosixPath

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from hybrid_mt.corpus.languages import base_language
from hybrid_mt.server import weblate
from hybrid_mt.server.deepl.glossary_store import GlossaryStore
from hybrid_mt.server.deepl.options import document_wishes, glossary_ids, text_wishes
from hybrid_mt.server.fields import fields_of
from hybrid_mt.server.files.jobs import Job, Jobs
from hybrid_mt.server.refusal import Refusal
from hybrid_mt.server.service import Service
from hybrid_mt.server.translating import Wishes, translated
from hybrid_mt.server.uploads import download

_NO_LIMIT = 10**12  # Clients want a number.
_ID_LENGTH = 32  # A document's id is the start of its job's secret, and its key is the rest.


class TranslationRoutes:
    def __init__(self, service: Service, glossaries: GlossaryStore) -> None:
        self._engines, self._glossaries, self._jobs = service.engines, glossaries, Jobs(service)
        self._characters, self._counting = 0, threading.Lock()

    async def texts(self, request: Request) -> Response:
        fields = fields_of(request)
        texts, wishes = fields.texts("text"), text_wishes(fields)
        if not texts:
            raise Refusal(400, "the field 'text' is an empty list")
        is_check = weblate.is_settings_check(texts, wishes.source or "", wishes.target)
        is_check &= fields.values.get("ignore_tags") == ["x"]  # Weblate's placeholders.
        if is_check and not self._engines.find("en", "de"):
            empty = [_translation("", "en", 0)]
            return JSONResponse({"translations": empty, "notice": weblate.CHECK_NOTICE})
        if ids := glossary_ids(fields):
            wishes = await run_in_threadpool(self._with_glossaries, wishes, ids)
        results = await translated(self._engines, texts, wishes)
        self._count(sum(map(len, texts)))
        translations = [
            _translation(own.texts[0], own.source.language, len(text))
            for text, own in zip(texts, results, strict=True)
        ]
        return JSONResponse({"translations": translations})

    async def usage(self, _: Request) -> Response:
        return JSONResponse({"character_count": self._characters, "character_limit": _NO_LIMIT})

    def upload(self, request: Request) -> Response:
        fields = fields_of(request)
        upload, wishes = fields.upload("file"), document_wishes(fields)
        upload = upload._replace(name=fields.text("filename", "") or upload.name)
        wanted = fields.text("output_format", "").lower().lstrip(".")
        if wanted and f".{wanted}" != PurePosixPath(upload.name).suffix.lower():
            raise Refusal(400, "'output_format' must be the file's own, since nothing is converted")
        if ids := glossary_ids(fields):
            wishes = self._with_glossaries(wishes, ids)
        job, _ = self._jobs.add(upload, wishes)
        return JSONResponse(
            {"document_id": job.secret[:_ID_LENGTH], "document_key": job.secret[_ID_LENGTH:]}
        )

    def status(self, request: Request) -> Response:
        status = (job := self._job(request)).status
        answer: dict[str, object] = {"document_id": request.path_params["id"], "status": status}
        if status == "done":
            answer["billed_characters"] = job.characters
        elif status == "error":
            answer["error_message"] = job.failure[1]
        return JSONResponse(answer)

    def result(self, request: Request) -> Response:
        """As with DeepL, it can be fetched once."""
        (job := self._job(request)).require_success()
        if job.status != "done":
            raise Refusal(503, "the document is not translated yet")
        content = self._jobs.fetch(job)
        self._jobs.remove(job)
        self._count(job.characters)
        return download(job.name, content)

    def _job(self, request: Request) -> Job:
        return self._jobs.find(request.path_params["id"] + fields_of(request).text("document_key"))

    def _with_glossaries(self, wishes: Wishes, ids: list[str]) -> Wishes:
        engine = self._engines.require(wishes.source or "", wishes.target)
        return wishes._replace(glossary=self._glossaries.combined(ids, engine))

    def _count(self, characters: int) -> None:
        with self._counting:
            self._characters += characters


def _translation(text: str, source: str, characters: int) -> dict[str, object]:
    return {
        "detected_source_language": base_language(source).upper(),
        "text": text,
        "billed_characters": characters,
    }
