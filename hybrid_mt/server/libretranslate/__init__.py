"""LibreTranslate's protocol."""

from fastapi import FastAPI

from hybrid_mt.server.libretranslate import about, texts
from hybrid_mt.server.libretranslate.files import FileRoutes
from hybrid_mt.server.service import Service


def add_routes(app: FastAPI, service: Service) -> None:
    files = FileRoutes(service)
    for method, path, route in (
        ("POST", "/translate", texts.translate),
        ("POST", "/detect", texts.detect),
        ("POST", "/suggest", texts.suggest),
        ("POST", "/translate_file", files.translate),
        ("GET", "/download_file/{secret}/{name}", files.download),
        ("GET", "/languages", about.languages),
        ("GET", "/frontend/settings", about.settings),
        ("GET", "/health", about.health),
    ):
        app.add_route(path, route, [method], include_in_schema=False)
