"""What every request passes first: who asks, how much, and the answer if anything goes wrong."""

import asyncio

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hybrid_mt.server import limits
from hybrid_mt.server.access import needs_key, require_key, require_own_site
from hybrid_mt.server.fields import Fields
from hybrid_mt.server.refusal import Refusal, as_refusal, overload, refusal_response

_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    b"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_SAFE_HEADERS = [
    (b"content-security-policy", _POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
]


class Gate:
    """ASGI middleware. Only the event loop's thread touches its counts."""

    def __init__(self, app: ASGIApp, key: str | None) -> None:
        self._app, self._key = app, key
        self._requests = self._held_bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        has_started = False

        async def send_safely(message: Message) -> None:
            nonlocal has_started
            if message["type"] == "http.response.start":
                has_started = True
                message["headers"] = [*message.get("headers", ()), *_SAFE_HEADERS]
            await send(message)

        body = bytearray()
        self._requests += 1
        try:
            await self._admit(Request(scope, receive), body)
            await self._app(scope, _replaying(body, receive), send_safely)
        except ClientDisconnect:
            pass
        except Exception as error:
            refusal = as_refusal(error)
            if not has_started:
                await refusal_response(scope["path"], refusal)(scope, receive, send_safely)
        finally:
            self._requests -= 1
            self._held_bytes -= len(body)

    async def _admit(self, request: Request, body: bytearray) -> None:
        scope, headers = request.scope, request.headers
        require_own_site(scope["path"], headers, self._key is not None)
        if self._requests > limits.MOST_REQUESTS:
            raise overload(f"it has {limits.MOST_REQUESTS} requests already")
        if len(scope["query_string"]) > limits.MOST_BODY_BYTES:
            raise _too_large(limits.MOST_BODY_BYTES)
        most = _most_bytes(headers)
        if int(headers.get("content-length", 0)) > most:
            raise _too_large(most)
        try:
            async with asyncio.timeout(limits.BODY_SECONDS):
                async for chunk in request.stream():
                    body += chunk
                    self._held_bytes += len(chunk)
                    if len(body) > most:
                        raise _too_large(most)
                    if (
                        self._held_bytes > limits.MOST_HELD_BYTES
                        and len(body) > limits.MOST_BODY_BYTES
                    ):
                        raise overload("it holds too many uploads")
        except TimeoutError:
            raise Refusal(408, f"the request took over {limits.BODY_SECONDS} s to arrive") from None
        scope["fields"] = await Fields.read(headers, scope["query_string"], bytes(body))
        if self._key is not None and needs_key(scope["method"], scope["path"]):
            require_key(self._key, headers, scope["fields"])


def _most_bytes(headers: Headers) -> int:
    is_upload = headers.get("content-type", "").lower().startswith("multipart/form-data")
    return limits.MOST_UPLOAD_BYTES if is_upload else limits.MOST_BODY_BYTES


def _too_large(most: int) -> Refusal:
    return Refusal(413, f"this request may have at most {most // 10**6} MB")


def _replaying(body: bytearray, receive: Receive) -> Receive:
    is_read = False

    async def replay() -> Message:
        nonlocal is_read
        if is_read:
            return await receive()
        is_read = True
        return {"type": "http.request", "body": bytes(body)}

    return replay
