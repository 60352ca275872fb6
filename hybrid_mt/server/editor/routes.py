"""The routes behind the post-editing page."""

from typing import Any

from fastapi import APIRouter, Request, Response

from hybrid_mt.documents.kinds import KINDS
from hybrid_mt.server.editor.desk import Desk
from hybrid_mt.server.editor.drafts import knowledge_of
from hybrid_mt.server.editor.lanes import Lane
from hybrid_mt.server.editor.models import (
    DocumentSummary,
    Edit,
    Evidence,
    OpenDocument,
    Places,
    SegmentSource,
    SegmentWork,
)
from hybrid_mt.server.editor.store import SCHEMA, Store, Work
from hybrid_mt.server.fields import fields_of
from hybrid_mt.server.service import Service
from hybrid_mt.server.uploads import Document, download

_ALTERNATIVES = 4
_STRING: dict[str, Any] = {"type": "string"}
_FILE = _STRING | {"format": "binary"}
_UPLOAD = {
    "type": "object",
    "properties": {
        "file": _FILE,
        "source_language": _STRING,
        "target_language": _STRING,
        "format": _STRING | {"enum": list(KINDS), "description": "By default, its name tells."},
    },
    "required": ["file", "source_language", "target_language"],
}
_TAKES_FILE = {"requestBody": {"content": {"multipart/form-data": {"schema": _UPLOAD}}}}
_GIVES_FILE: dict[int | str, dict[str, Any]] = {
    200: {"content": {"application/octet-stream": {"schema": _FILE}}}
}


def document_routes(service: Service) -> APIRouter:
    router = APIRouter(prefix="/api/documents", tags=["post-editing"])
    desk = Desk(Store(service.state.database("editor", SCHEMA)), service.engines)
    files = Lane("documents", threads=2, most=8)
    downloads = Lane("downloads", threads=2, most=8)  # One may have to draft a whole document.
    drafting = Lane("drafts", threads=4, most=32)
    edits = Lane("edits", threads=4, most=64)
    for lane in files, downloads, drafting, edits:
        service.on_close.callback(lane.close)

    def shown(id: str, works: list[Work]) -> list[SegmentWork]:
        knowledge = knowledge_of(desk.engine(id))
        return [SegmentWork.of(own, knowledge) for own in works]

    @router.get("", summary="List the documents, the latest first")
    async def list_documents() -> list[DocumentSummary]:
        return list(map(DocumentSummary.of, await edits.run(desk.store.summaries)))

    @router.post("", status_code=201, summary="Add a document", openapi_extra=_TAKES_FILE)
    async def add_document(request: Request) -> DocumentSummary:
        fields = fields_of(request)
        upload, languages = fields.upload("file"), ("source_language", "target_language")
        engine = service.engines.require(*map(fields.text, languages))
        format = fields.choice("format", list(KINDS), "") or None

        def add() -> DocumentSummary:
            document = Document.of(upload, format)
            return DocumentSummary.of(desk.store.summary(desk.add(document, engine)))

        return await files.run(add)

    @router.get("/{id}", summary="Give a document's segments, and the work on them")
    async def open_document(id: str) -> OpenDocument:
        def read() -> OpenDocument:
            layout = desk.layout(id)
            return OpenDocument(
                summary=DocumentSummary.of(desk.store.summary(id)),
                download_name=layout.document.name_in(layout.languages[1]),
                takes_line_breaks=layout.has_entries,
                sources=[SegmentSource.of(own, layout) for own in layout.sources],
                work=shown(id, desk.store.work(id)),
            )

        return await files.run(read)

    @router.delete("/{id}", status_code=204, summary="Delete a document, but not what it taught")
    async def delete_document(id: str) -> None:
        await edits.run(lambda: desk.delete(id))

    @router.get("/{id}/edits", summary="Give the segments that anybody has edited or confirmed")
    async def list_edits(id: str) -> list[SegmentWork]:
        return await files.run(lambda: shown(id, desk.store.edits(id)))

    @router.post("/{id}/drafts", summary="Draft segments, with all that has been learnt by now")
    async def draft_segments(id: str, wanted: Places) -> list[SegmentWork]:
        return await drafting.run(lambda: shown(id, desk.redraft(id, wanted.places)))

    @router.put("/{id}/segments/{place}", summary="Save or confirm; gives all that changed")
    async def edit_segment(id: str, place: int, edit: Edit) -> list[SegmentWork]:
        return await edits.run(lambda: shown(id, desk.edit(id, place, edit.text, edit.confirm)))

    @router.get("/{id}/segments/{place}", summary="Give a segment's matches, terms and choices")
    async def evidence_for(id: str, place: int) -> Evidence:
        def find() -> Evidence:
            source, engine = desk.source(id, place), desk.engine(id)
            future = engine.submit([source.segment], alternatives=_ALTERNATIVES, confidence=True)
            return Evidence.of(engine, source, future.result()[0])

        return await drafting.run(find)

    @router.get(
        "/{id}/file", summary="Download the result", response_class=Response, responses=_GIVES_FILE
    )
    async def download_document(id: str) -> Response:
        def write() -> Response:
            layout = desk.layout(id)
            return download(layout.document.name_in(layout.languages[1]), desk.written(id))

        return await downloads.run(write)

    return router
