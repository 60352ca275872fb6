"""Starting a server, and what it keeps over a restart."""

import os
import shutil
import socket
import subprocess
import sys
import threading
from itertools import count
from pathlib import Path

import pytest
import requests

from hybrid_mt import InputError, Memory, Server

PAIR = {"source_language": "en", "target_language": "fr"}


def translated(url, text, pair=PAIR):
    answer = requests.post(f"{url}/api/translate", json=pair | {"texts": [text]})
    return answer.json()["translations"][0]["translation"]


@pytest.fixture(autouse=True)
def no_key(monkeypatch):
    monkeypatch.delenv("HYBRID_MT_KEY", raising=False)


def test_a_port_in_use_is_one_line(cli, french_system):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = cli("serve", french_system, "--port", port, check=False)
    assert done.returncode == 1 and done.stderr.count("\n") == 1
    assert f"port {port}" in done.stderr and "in use" in done.stderr


@pytest.mark.parametrize("host", ["0.0.0.0", "::", ""])
def test_any_other_address_needs_a_key(cli_error, french_system, host):
    assert "--key-file" in cli_error("serve", french_system, "--host", host, "--port", 0)


def test_a_key_file_may_be_saved_on_windows_but_not_empty(french_system, tmp_path):
    (file := tmp_path / "key").write_bytes(b"\xef\xbb\xbfsesame\r\n")
    with Server(french_system, port=0, key_file=file, data=tmp_path / "data") as server:
        url = f"{server.url}/api/pairs"
        assert requests.get(url).status_code == 403
        assert requests.get(url, headers={"Authorization": "Bearer sesame"}).ok
    file.write_text("\n")
    with pytest.raises(InputError, match="one word"):
        Server(french_system, port=0, key_file=file)


def test_each_memory_and_glossary_goes_to_its_own_pair(french_system, system, tmp_path):
    german = {"source_language": "DE", "target_language": "en-GB"}
    for name, pair in {"en fr": ("Hello.", "Salut."), "de en": ("Hallo.", "Hi.")}.items():
        with Memory.create(tmp_path / name, *name.split()) as memory:
            memory.add(*pair)
    (terms := tmp_path / "terms.csv").write_text("en,fr\nfolder,classeur\n")
    memories = [tmp_path / "de en", tmp_path / "en fr"]
    with Server([french_system, system], memories=memories, glossaries=terms, port=0) as server:
        assert translated(server.url, "Hello.") == "Salut."
        assert translated(server.url, "Hallo.", german) == "Hi."
        assert translated(server.url, "Open the folder.") == "Ouvrir le classeur."
        assert [own["terms"] for own in requests.get(f"{server.url}/api/pairs").json()] == [1, 0]
    assert (tmp_path / "de en.server").stat().st_mode & 0o077 == 0


def test_what_is_ambiguous_is_refused(french_system, system, tmp_path):
    def refusal(*systems, **options):
        with pytest.raises(InputError) as caught:
            Server(systems, port=0, **{"data": tmp_path / "data"} | options)
        return str(caught.value)

    (terms := tmp_path / "terms.csv").write_text("folder,classeur\n")
    assert "name its languages" in refusal(french_system, system, glossaries=terms)
    memories = [Memory.create(tmp_path / name, "en", "fr").path for name in "ab"]
    assert "into fr too" in refusal(french_system, memories=memories)
    assert "no system is" in refusal(system, memories=memories[0])
    assert "second system" in refusal(system, shutil.copytree(system, tmp_path / "copy"))
    assert "holds other files" in refusal(system, data=tmp_path)


def test_a_newer_folder_is_refused(french_system, tmp_path):
    (tmp_path / "server.json").write_text('{"format": "hybrid-mt server folder", "version": 99}')
    with pytest.raises(InputError, match="upgrade hybrid-mt"):
        Server(french_system, port=0, data=tmp_path)


def test_a_folder_that_the_user_made_becomes_private(french_system, tmp_path):
    tmp_path.chmod(0o755)
    Server(french_system, port=0, data=tmp_path).close()
    assert tmp_path.stat().st_mode & 0o077 == 0


def test_a_read_only_memory_is_followed_and_never_named(french_system, tmp_path, monkeypatch):
    with Memory.create(tmp_path / "memory", "en", "fr") as memory:
        memory.add("Hello.", "Salut.")
    access = os.access  # Nothing is read-only to root.
    monkeypatch.setattr(
        os, "access", lambda path, *a, **k: path != memory.path and access(path, *a, **k)
    )
    with Server(french_system, memories=memory.path, port=0) as server:
        assert translated(server.url, "Hello.") == "Salut."
        fields = {"source": "en", "target": "fr", "q": "Hello.", "s": "Bonjour."}
        error = requests.post(f"{server.url}/suggest", data=fields).json()["error"]
        assert "read-only" in error and "/" not in error
        url = f"{server.url}/api/documents"
        id = requests.post(url, PAIR, files={"file": ("a.txt", "Hello.")}).json()["id"]
        edit = {"text": ["Bonjour."], "confirm": True}
        assert requests.put(f"{url}/{id}/segments/0", json=edit).json()[0]["state"] == "confirmed"


def test_a_folder_of_version_1_still_opens(french_system, tmp_path):
    data = shutil.copytree(Path(__file__).parents[1] / "stored/server-version-1", tmp_path / "data")
    with Server(french_system, port=0, data=data) as server:
        assert translated(server.url, "Open the folder.") == "Ouvrir le classeur."
        assert translated(server.url, "Wug two.") == "Deux."
        (glossary,) = requests.get(f"{server.url}/v2/glossaries").json()["glossaries"]
        fields = {"text": "Open the tool.", "source_lang": "en", "target_lang": "fr"}
        answer = requests.post(f"{server.url}/v2/translate", json=glossary | fields).json()
        assert answer["translations"][0]["text"] == "Ouvrir l'engin."
        url = f"{server.url}/api/documents"
        ids = {own["name"]: own["id"] for own in requests.get(url).json()}
        work = requests.get(f"{url}/{ids['a.html']}").json()["work"]
        assert [own["state"] for own in work] == ["confirmed", "confirmed", "edited", "draft"]
        page, catalogue = (requests.get(f"{url}/{ids[own]}/file").text for own in sorted(ids))
        assert page == "<p><b>Un</b> truc. Deux.</p><p>Troi</p><p>Ouvrir le fichier.</p>"
        assert catalogue == 'msgctxt "verb"\nmsgid "Quux"\nmsgstr "Nouveau"\n'


_NEVER_DONE = """
import time
from hybrid_mt.cli import main, serve
from hybrid_mt.translation.pipeline import Pipeline

def together(self, call, segments, usual=Pipeline.together):
    if segments[0].text == "Wait":
        print("busy", flush=True)
        time.sleep(600)
    return usual(self, call, segments)

Pipeline.together, serve._STOP_SECONDS = together, 0.5
main()
"""


def test_it_stops_without_waiting_for_a_slow_batch(french_system, tmp_path):
    arguments = "serve", french_system, "--port", "0", "--data", tmp_path
    command = sys.executable, "-c", _NEVER_DONE, *arguments
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().split()[2]
            fields = {"source_lang": "en", "target_lang": "fr"}
            requests.post(f"{url}/v2/document", fields, files={"file": ("a.txt", "Wait")})
            assert process.stdout.readline() == "busy\n"
            process.terminate()
            assert process.wait(30) == 143
        finally:
            process.kill()


def test_every_acknowledged_correction_outlasts_a_kill(serve, french_system):
    server, acknowledged, enough = serve(french_system), [], threading.Event()

    def correct(client):
        for number in count():
            source, target = f"Note {client}{number}x", f"Mot {client}{number}x"
            fields = {"source": "en", "target": "fr", "q": source, "s": target}
            try:
                requests.post(f"{server.url}/translate", data=fields).raise_for_status()
                requests.post(f"{server.url}/suggest", data=fields).raise_for_status()
            except requests.RequestException:
                return
            acknowledged.append((source, target))
            if len(acknowledged) >= 30:
                enough.set()

    clients = [threading.Thread(target=correct, args=[name]) for name in "abcd"]
    for client in clients:
        client.start()
    assert enough.wait(60) and all(client.is_alive() for client in clients)
    server.kill()
    for client in clients:
        client.join()
    server.start()
    assert [(own, translated(server.url, own)) for own, _ in acknowledged] == acknowledged
