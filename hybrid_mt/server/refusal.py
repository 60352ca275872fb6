"""Saying no to a request, in the words of its protocol."""

import logging
import re
import traceback

from starlette.responses import JSONResponse

from hybrid_mt.errors import InputError

log = logging.getLogger(__name__)

_RETRY_SECONDS = "2"
_ARGUMENT = "\ufdd0"
# The clause that names an argument, and all that follows it.
_ADVICE = re.compile(rf"(?:[;,]| or)(?:(?![;,]| or ).)*{_ARGUMENT}.*", re.S)
_FOLDER = re.compile(r"\A/(?:(?!: ).)*/")


class Refusal(Exception):
    """The client gets its status and its cause."""

    def __init__(self, status: int, cause: str) -> None:
        super().__init__(cause)
        self.status = status


def overload(cause: str) -> Refusal:
    return Refusal(429, f"the server is busy: {cause}; try again shortly")


def as_refusal(error: BaseException) -> Refusal:
    """What a client is told of any error."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, InputError):
        # No client can pass the library's arguments, and none should learn the server's folders.
        cause = _ADVICE.sub("", error.spelled(lambda _: _ARGUMENT))
        return Refusal(400, _FOLDER.sub("", cause.replace(_ARGUMENT, "")))
    # Its message may quote a user's text, so only its place is logged.
    place = "".join(traceback.format_tb(error.__traceback__))
    log.error("a request failed with %s, which is a fault in hybrid-mt:\n%s", type(error), place)
    return Refusal(500, "the server failed on this request; its log says where")


def refusal_response(path: str, error: Refusal) -> JSONResponse:
    field = "message" if path.startswith(("/v2/", "/v3/")) else "error"
    cause = str(error).encode(errors="replace").decode()
    headers = {"Retry-After": _RETRY_SECONDS} if error.status == 429 else None
    return JSONResponse({field: cause}, error.status, headers)
