"""Puts the routes together."""

from functools import partial

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from hybrid_mt import __version__
from hybrid_mt.server import api, deepl, editor, libretranslate
from hybrid_mt.server.gate import Gate
from hybrid_mt.server.refusal import Refusal, refusal_response
from hybrid_mt.server.service import Service


def make_app(service: Service, key: str | None) -> FastAPI:
    app = FastAPI(
        title="hybrid-mt",
        version=__version__,
        # These two pages load their scripts from elsewhere.
        docs_url=None,
        redoc_url=None,
        # FastAPI would give query strings and errors to any collector that the process has.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers={HTTPException: _no_route, RequestValidationError: _invalid},
    )
    app.state.service = service
    for part in libretranslate, deepl, api, editor:
        part.add_routes(app, service)
    app.openapi = partial(api.description_of, app)  # type: ignore[method-assign]
    app.add_middleware(Gate, key=key)
    return app


async def _no_route(request: Request, error: HTTPException) -> Response:
    response = refusal_response(request.scope["path"], Refusal(error.status_code, error.detail))
    response.headers.update(error.headers or {})
    return response


async def _invalid(request: Request, error: RequestValidationError) -> Response:
    first = error.errors()[0]
    name = ".".join(map(str, first["loc"][1:]))
    place = f"the field '{name}'" if name else "the body, which must be application/json"
    return refusal_response(request.scope["path"], Refusal(400, f"{place}: {first['msg']}"))
