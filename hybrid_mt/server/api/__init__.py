"""Our own routes, for what the other protocols lack."""

from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from hybrid_mt.server.api import memory, terms, translating
from hybrid_mt.server.service import Service

_CAUSE = {"type": "object", "properties": {"error": {"type": "string"}}, "required": ["error"]}
_REFUSAL = {"description": "The cause.", "content": {"application/json": {"schema": _CAUSE}}}


def add_routes(app: FastAPI, service: Service) -> None:
    for part in translating, memory, terms:
        app.include_router(part.router, prefix="/api")


def description_of(app: FastAPI) -> dict[str, Any]:
    """In OpenAPI. FastAPI knows neither of the gate's key nor of our form of error."""
    document = get_openapi(title=app.title, version=app.version, routes=app.routes)
    for route in document["paths"].values():
        for operation in route.values():
            operation["responses"].pop("422", None)
            operation["responses"]["4XX"] = _REFUSAL
    components = document["components"]
    for name in "HTTPValidationError", "ValidationError":
        components["schemas"].pop(name, None)
    components["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    return document | {"security": [{"key": []}, {}]}
