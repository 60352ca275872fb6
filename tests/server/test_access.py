"""Who may use a server, and how much."""

import socket
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest

from hybrid_mt.server import limits

PAIR = {"source_language": "en", "target_language": "fr"}
WANTED = PAIR | {"texts": ["Open the file."]}
KEY = "open-sesame"


@pytest.fixture(scope="module")
def server(plain_server):
    return plain_server


@pytest.fixture(scope="module")
def locked(serve_module, french_system):
    return serve_module(french_system, key=KEY)


def connection(server):
    return socket.create_connection(("127.0.0.1", urlsplit(server.url).port), timeout=30)


def test_it_listens_on_loopback(server):
    assert server.url.startswith("http://127.0.0.1:")


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Host": "other.example"},
        {"Host": "other.example", "Origin": "http://other.example"},
        {"Host": "localhost.other.example"},
        {"Host": "127.0.0.1.other.example"},
        {"Host": "other.example@localhost"},
        {"Host": "["},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_can_neither_read_nor_write(server, headers):
    entry = PAIR | {"source": "Open the file.", "target": "Piégé."}
    for answer in (
        server.get("/api/pairs", headers=headers),
        server.post("/api/memory", json=entry, headers=headers),
        server.request("OPTIONS", "/api/memory", headers=headers),
    ):
        assert answer.status_code == 403 and answer.json()["error"]
        assert not any(name.lower().startswith("access-control") for name in answer.headers)
    assert server.get("/api/pairs").json()[0]["memory_entries"] == 0


@pytest.mark.parametrize("host", ["localhost:9", "LOCALHOST", "127.0.0.1:9", "[::1]:9"])
def test_its_own_page_may_ask_under_any_name_for_loopback(server, host):
    headers = {"Host": host, "Origin": f"http://{host}", "Sec-Fetch-Site": "same-origin"}
    assert server.post("/api/translate", json=WANTED, headers=headers).ok


def test_no_site_may_frame_the_page(server):
    assert "frame-ancestors 'none'" in server.get("/").headers["Content-Security-Policy"]


def test_every_described_route_needs_the_key(locked):
    paths = locked.get("/openapi.json").json()["paths"]
    routes = [(method, path) for path in paths for method in paths[path]]
    assert len(routes) >= 8
    for method, path in routes:
        for headers in {}, {"Authorization": "Bearer wrong"}, {"Authorization": "Bearer é"}:
            assert locked.request(method, path, headers=headers).status_code == 403, path


def test_the_key_opens_it_under_any_name_but_not_to_another_site(locked):
    headers = {"Authorization": f"Bearer {KEY}", "Host": "translator.example"}
    assert locked.post("/api/translate", json=WANTED, headers=headers).ok
    headers["Origin"] = "https://other.example"
    assert locked.post("/api/translate", json=WANTED, headers=headers).status_code == 403


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'{"texts": [', "not valid JSON"),
        (b"[]", "JSON object"),
        (b'{"texts": ["\\ud800"]}', "Unicode"),
        (b'{"texts": ["\xff"]}', "Unicode"),
        (b'{"texts": NaN}', "not valid JSON"),
        (b'{"texts": ' + b"[" * 100_000, "nested"),
        (b'{"source_language": "en", "target_language": "fr", "texts": 3}', "'texts'"),
        (b'{"source_language": "en", "target_language": "xx", "texts": []}', "en into fr"),
        (b"", "body"),
    ],
    ids=range(9),
)
def test_a_malformed_body_gets_its_cause(server, body, cause):
    answer = server.post("/api/translate", data=body, headers={"Content-Type": "application/json"})
    assert answer.status_code == 400 and cause in answer.json()["error"]


def test_too_much_text_is_refused(server):
    for texts in ["a"] * (limits.MOST_TEXTS + 1), ["a" * (limits.MOST_CHARACTERS + 1)]:
        answer = server.post("/api/translate", json=PAIR | {"texts": texts})
        assert answer.status_code == 400 and "at most" in answer.json()["error"]


def test_a_large_body_is_refused_with_or_without_its_length(server):
    large = b"a" * (limits.MOST_BODY_BYTES + 1)
    assert server.post("/api/translate", data=large).status_code == 413
    assert server.post("/api/translate", data=iter([large])).status_code == 413
    assert "at most" in server.post("/v2/translate", params={"text": large}).json()["message"]


def test_an_endless_header_is_cut_off(server):
    with connection(server) as client, pytest.raises(ConnectionError):
        client.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\nLong: ")
        for _ in range(100):
            client.sendall(b"a" * 1_000_000)
    assert server.get("/api/pairs").ok


def test_overload_gets_429_and_passes(server):
    head = b"POST /api/translate HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n"
    with ExitStack() as waiting:
        clients = [waiting.enter_context(connection(server)) for _ in range(limits.MOST_REQUESTS)]
        for client in clients:
            client.sendall(head + b"Expect: 100-continue\r\n\r\n")
            assert b" 100 " in client.recv(100)
        answer = server.post("/api/translate", json=WANTED)
        assert answer.status_code == 429 and answer.headers["Retry-After"]
        for client in clients:
            client.sendall(b"{}")
            assert b" 400 " in client.recv(1000)
    assert server.post("/api/translate", json=WANTED).ok


def test_no_text_and_no_key_reaches_the_log(locked):
    secret, key = "Zanzibar", {"api_key": KEY}
    catalogue = f'msgid "{secret} %s"\nmsgstr ""\n'
    fields = key | {"source": "en", "target": "fr"}
    assert locked.post("/translate", params=fields | {"q": secret}).ok
    assert locked.post("/suggest", data=fields | {"q": secret, "s": secret}).ok
    assert locked.post("/translate_file", data=fields, files={"file": ("a.po", catalogue)}).ok
    assert not locked.post("/translate_file", data=fields, files={"file": ("a.po", secret)}).ok
    assert not locked.post(f"/{secret}", params=key).ok
    assert "corrections go to" in locked.log()
    assert secret not in locked.log() and KEY not in locked.log()
