"""What the server offers."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from hybrid_mt.corpus.languages import language_name
from hybrid_mt.documents.kinds import KINDS
from hybrid_mt.server import limits
from hybrid_mt.server.service import service_of

# The kinds list no suffixes for these.
_OTHER_SUFFIXES = (".po", ".pot", ".xlf", ".xliff", ".xml")
_TYPING_PAUSE_MILLISECONDS = 500


async def languages(request: Request) -> Response:
    """A language that is only a target is listed too, since Weblate looks for both here."""
    pairs = [tuple(map(_code, engine.languages)) for engine in service_of(request).engines]
    codes = sorted({code for pair in pairs for code in pair})
    return JSONResponse(
        [
            _language(code) | {"targets": sorted(to for own, to in pairs if own == code)}
            for code in codes
        ]
    )


async def settings(request: Request) -> Response:
    service = service_of(request)
    source, target = next(iter(service.engines)).languages
    suffixes = (suffix for kind in KINDS.values() for suffix in kind.suffixes)
    return JSONResponse(
        {
            "charLimit": limits.MOST_CHARACTERS,
            "frontendTimeout": _TYPING_PAUSE_MILLISECONDS,
            "apiKeys": service.has_key,
            "keyRequired": service.has_key,
            "suggestions": True,
            "filesTranslation": True,
            "supportedFilesFormat": sorted((*suffixes, *_OTHER_SUFFIXES)),
            "language": {"source": _language(source), "target": _language(target)},
        }
    )


async def health(_: Request) -> Response:
    return JSONResponse({"status": "ok"})


def _language(code: str) -> dict[str, object]:
    return {"code": _code(code), "name": language_name(code)}


def _code(code: str) -> str:
    return code.replace("_", "-")
