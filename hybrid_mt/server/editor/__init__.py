"""The post-editing page, and the routes behind it."""

from importlib.resources import files

from fastapi import FastAPI, Response

from hybrid_mt.server.editor.routes import document_routes
from hybrid_mt.server.refusal import Refusal
from hybrid_mt.server.service import Service

# A browser refuses a module of the wrong type, and the system's own table may have any.
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


def add_routes(app: FastAPI, service: Service) -> None:
    app.include_router(document_routes(service))
    page = {
        file.name: (file.read_bytes(), kind)
        for file in (files(__name__) / "page").iterdir()
        if (kind := _TYPES.get(file.name.rpartition(".")[2]))
    }

    @app.api_route("/page/{name}", methods=["GET", "HEAD"], include_in_schema=False)
    async def page_file(name: str) -> Response:
        if name not in page:
            raise Refusal(404, "the page has no such file")
        return Response(page[name][0], media_type=page[name][1])

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def index() -> Response:
        return await page_file("index.html")
