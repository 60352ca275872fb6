"""A request's fields. Clients send them as JSON, as a form, as multipart or in the query string."""

import json
from collections import defaultdict
from collections.abc import AsyncGenerator, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self
from urllib.parse import parse_qsl

from starlette.datastructures import Headers
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import Request

from hybrid_mt.server import limits
from hybrid_mt.server.refusal import Refusal

_MOST_FIELDS = 2 * limits.MOST_TEXTS
_FLAGS = {"1": True, "true": True, "0": False, "false": False}


class Upload(NamedTuple):
    name: str  # As the client gave it.
    content: bytes


@dataclass(frozen=True)
class Fields:
    """Each accessor refuses a value of the wrong type by name. A null counts as absent."""

    values: dict[str, Any]  # JSON's values. A form's are strings, or lists where a name repeats.

    @classmethod
    async def read(cls, headers: Headers, query: bytes, body: bytes) -> Self:
        kind = headers.get("content-type", "").partition(";")[0].strip().lower()
        given: dict[str, Any] = {}
        if body and kind == "multipart/form-data":
            given = await _multipart(headers, body)
        elif body and (kind == "application/json" or body.lstrip().startswith(b"{")):
            given = _json(body)  # curl calls JSON a form, unless it is told otherwise.
        elif body:
            given = _form(body)
        return cls(_form(query) | given)

    def text(self, name: str, default: str | None = None) -> str:
        """Without a default, the field is required."""
        if not isinstance(value := self._value(name, default), str):
            raise Refusal(400, f"the field '{name}' must be one string")
        return value

    def texts(self, name: str, default: Sequence[str] | None = None) -> list[str]:
        """One string counts as a list of one."""
        value = self._value(name, default)
        values = list(value) if isinstance(value, list | tuple) else [value]
        if not all(isinstance(own, str) for own in values):
            raise Refusal(400, f"the field '{name}' must be a string or a list of strings")
        return values

    def number(self, name: str, default: int, most: int) -> int:
        digits = str(self._value(name, default)) or str(default)
        if not (digits.isdecimal() and len(digits) < 20 and int(digits) <= most):
            raise Refusal(400, f"the field '{name}' must be a whole number from 0 to {most:,}")
        return int(digits)

    def flag(self, name: str, default: bool = False) -> bool:
        if (value := _FLAGS.get(str(self._value(name, default)).lower())) is None:
            raise Refusal(400, f"the field '{name}' must be true or false")
        return value

    def choice(self, name: str, choices: Sequence[str], default: str) -> str:
        """Case is ignored, and an empty value means the default."""
        value = self.text(name, default).lower() or default
        if value != default and value not in choices:
            raise Refusal(400, f"the field '{name}' must be one of {', '.join(choices)}")
        return value

    def upload(self, name: str) -> Upload:
        if not isinstance(value := self._value(name, None), Upload):
            raise Refusal(400, f"the field '{name}' must be one file, sent as multipart/form-data")
        return value

    def _value(self, name: str, default: object) -> Any:
        value = self.values.get(name)
        if value is None and default is None:
            raise Refusal(400, f"the field '{name}' is missing")
        return default if value is None else value


def fields_of(request: Request) -> Fields:
    """The gate has read them already, to find the key."""
    fields: Fields = request.scope["fields"]
    return fields


def _json(body: bytes) -> dict[str, Any]:
    try:
        values = json.loads(body)
        json.dumps(values, ensure_ascii=False, allow_nan=False).encode()
    except UnicodeError:
        raise Refusal(400, "the body is not valid Unicode") from None
    except ValueError as error:
        raise Refusal(400, f"the body is not valid JSON: {error}") from None
    except RecursionError:
        raise Refusal(400, "the body's JSON is nested too deeply") from None
    if not isinstance(values, dict):
        raise Refusal(400, "the body must be a JSON object")
    return values


def _form(encoded: bytes) -> dict[str, Any]:
    try:
        pairs = parse_qsl(
            encoded.decode(), keep_blank_values=True, errors="strict", max_num_fields=_MOST_FIELDS
        )
    except UnicodeError:
        raise Refusal(400, "the fields are not in UTF-8") from None
    except ValueError:
        raise Refusal(400, f"a request may have at most {_MOST_FIELDS:,} fields") from None
    return _grouped(pairs)


async def _multipart(headers: Headers, body: bytes) -> dict[str, Any]:
    async def stream() -> AsyncGenerator[bytes, None]:
        yield body

    parser = MultiPartParser(
        headers,
        stream(),
        max_files=1,
        max_fields=_MOST_FIELDS,
        max_part_size=limits.MOST_BODY_BYTES,
    )
    try:
        form = await parser.parse()
    except (MultiPartException, ValueError) as error:
        raise Refusal(400, f"the multipart body cannot be read: {error}") from None
    try:
        return _grouped(
            [
                (
                    name,
                    own if isinstance(own, str) else Upload(own.filename or "", await own.read()),
                )
                for name, own in form.multi_items()
            ]
        )
    finally:
        await form.close()


def _grouped(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    lists = defaultdict(list)
    for name, value in pairs:
        lists[name].append(value)
    return {name: own if len(own) > 1 else own[0] for name, own in lists.items()}
