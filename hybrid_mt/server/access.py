"""Who may ask: never a page of another site, and only with the key if there is one."""

import hmac
import ipaddress
from urllib.parse import urlsplit

from starlette.datastructures import Headers

from hybrid_mt.server.fields import Fields
from hybrid_mt.server.refusal import Refusal

# These hold none of a user's text. LibreTranslate's clients ask for them with no key.
_OPEN_PATHS = frozenset(("/", "/health", "/languages", "/frontend/settings", "/openapi.json"))
# The page's own files, and translated files, whose addresses are secrets themselves.
_OPEN_FOLDERS = ("/page/", "/download_file/")
_KEY_FIELDS = ("api_key", "auth_key")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def require_own_site(path: str, headers: Headers, has_key: bool) -> None:
    host = headers.get("host", "")
    # Another site can point its own name at this machine. It still would not know a key.
    if not has_key and not is_loopback(_name_in(host)):
        raise Refusal(403, "with no key, the server answers only as localhost or 127.0.0.1")
    origins = {f"{scheme}://{host.lower()}" for scheme in ("http", "https")}
    is_foreign = any(own.lower() not in origins for own in headers.getlist("origin"))
    # A browser sends no Origin when a page embeds an address, as for an image.
    if headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
        is_foreign |= path != "/"  # A link from anywhere may lead to the page.
    if is_foreign:
        raise Refusal(403, "pages of other sites may not use this server")


def needs_key(method: str, path: str) -> bool:
    is_open = path in _OPEN_PATHS or path.startswith(_OPEN_FOLDERS)
    return not (is_open and method in ("GET", "HEAD"))


def require_key(key: str, headers: Headers, fields: Fields) -> None:
    given = [headers.get("authorization", "").partition(" ")[2]]
    given += (own for name in _KEY_FIELDS if isinstance(own := fields.values.get(name), str))
    if not any(hmac.compare_digest(own.strip().encode(), key.encode()) for own in given):
        raise Refusal(403, "the key is wrong" if any(given) else "this server needs a key")


def _name_in(host: str) -> str:
    try:
        return "" if "@" in host else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""
