"""Saying no to a request, in the words of its protocol."""

from starlette.responses import JSONResponse

from hybrid_mt.errors import InputError

_RETRY_SECONDS = "2"


class Refusal(Exception):
    """The client gets its status and its cause. An `InputError` gets 400."""

    def __init__(self, status: int, cause: str) -> None:
        super().__init__(cause)
        self.status = status


def overload(cause: str) -> Refusal:
    return Refusal(429, f"the server is busy: {cause}; try again shortly")


def refusal_response(path: str, error: Refusal | InputError) -> JSONResponse:
    status = error.status if isinstance(error, Refusal) else 400
    field = "message" if path.startswith(("/v2/", "/v3/")) else "error"
    cause = str(error).encode(errors="replace").decode()
    headers = {"Retry-After": _RETRY_SECONDS} if status == 429 else None
    return JSONResponse({field: cause}, status, headers)
