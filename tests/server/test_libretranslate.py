"""LibreTranslate's protocol, through its real clients and as translators' tools speak it."""

import io
from urllib.error import HTTPError

import docx
import pytest
from deep_translator import LibreTranslator
from libretranslatepy import LibreTranslateAPI

KEY = "a-key"
ENGLISH = "Unable to open the green folder. The size of this window. Unable to copy the picture."
GERMAN = "Die kleine Katze hat die alte Maus gesehen. Die Frau hat die neue Lampe gekauft."
FRENCH = "Nous avons ouvert la fenêtre, parce qu'il faisait trop chaud dans cette petite chambre."
SPANISH = "Esta mañana hemos abierto todas las ventanas, porque hacía mucho calor en la habitación."


@pytest.fixture(scope="module")
def server(serve_module, french_system, system):
    return serve_module(french_system, system, key=KEY)


def post(server, path="/translate", **fields):
    return server.post(path, json={"source": "en", "target": "fr", "api_key": KEY} | fields)


def send_file(server, name, content, **fields):
    fields = {"source": "en", "target": "fr", "api_key": KEY} | fields
    return server.post("/translate_file", data=fields, files={"file": (name, content)})


def test_libretranslatepy(server):
    client = LibreTranslateAPI(server.url, KEY)
    assert client.translate("Open the green folder.", "EN", "fr") == "Ouvrir le dossier vert."
    assert client.detect(GERMAN)[0]["language"] == "de"
    assert 50 < client.detect(FRENCH)[0]["confidence"] <= 100
    assert client.languages() == [
        {"code": "de", "name": "German", "targets": ["en"]},
        {"code": "en", "name": "English", "targets": ["fr"]},
        {"code": "fr", "name": "French", "targets": []},
    ]
    with pytest.raises(HTTPError, match="403") as refused:
        LibreTranslateAPI(server.url, "wrong").translate("Open the file.", "en", "fr")
    refused.value.close()


def test_deep_translator(server):
    client = LibreTranslator("en", "fr", api_key=KEY, custom_url=f"{server.url}/")
    texts = ["Open the file.", "Copy a window."]
    assert client.translate_batch(texts) == ["Ouvrir le fichier.", "Copier une fenêtre."]


def test_omegat_sends_a_form_with_its_own_tags(server):
    # Its plug-in has no setting for a key, so the key is in the address.
    form = {"q": "Open the <f0>green</f0> folder.", "source": "en", "target": "fr"}
    answer = server.post(f"/translate?api_key={KEY}", data=form).json()
    assert answer == {"translatedText": "Ouvrir le dossier <f0>vert</f0>."}


def test_mastodon_sends_a_list_of_html_in_no_named_language(server):
    emoji = '<span translate="no">:open:</span>'
    texts = [f"<p>{ENGLISH}</p><p>Open the <b>green</b> folder. {emoji}</p>", "Copy a file.", ""]
    answer = post(server, q=texts, source="auto", format="html").json()
    first, *rest = answer["translatedText"]
    assert first.startswith("<p>Impossible d")
    assert first.endswith(f"</p><p>Ouvrir le dossier <b>vert</b>. {emoji}</p>")
    assert rest == ["Copier un fichier.", ""]
    assert [own["language"] for own in answer["detectedLanguage"]] == ["en"] * 3


def test_lines_and_their_spaces_stay(server):
    answer = post(server, q=" Open the file.\r\n\nCopy a window.\n").json()
    assert answer == {"translatedText": " Ouvrir le fichier.\r\n\nCopier une fenêtre.\n"}


def test_alternatives_leave_out_the_best(server):
    one = post(server, q="Open the green folder.", alternatives=2).json()
    assert len({one["translatedText"], *one["alternatives"]}) == 3
    listed = post(server, q=["Open the green folder."], alternatives="2").json()
    assert listed == {name: [value] for name, value in one.items()}


def test_detection_keeps_the_target_language_and_names_one_that_is_not_served(server):
    answer = post(server, q=[FRENCH, ENGLISH], source="auto").json()
    assert answer["translatedText"][0] == FRENCH
    assert answer["translatedText"][1].startswith("Impossible")
    assert [own["language"] for own in answer["detectedLanguage"]] == ["fr", "en"]
    assert "The woman" in post(server, q=GERMAN, source="auto", target="en").text
    refused = post(server, q=SPANISH, source="auto")
    assert refused.status_code == 400 and "is in Spanish" in refused.json()["error"]


def test_a_suggestion_is_used_line_by_line_from_the_next_request(server):
    text, better = "Add a blue tool.\nAdd a black tool.", "Un outil azur !\nUn outil d'ébène !"
    assert server.post("/suggest", data={"q": text, "s": better}).status_code == 403
    assert post(server, "/suggest", q=text, s="Deux outils.").status_code == 400
    assert post(server, q=text).json()["translatedText"].startswith("Ajouter")
    assert post(server, "/suggest", q=text, s=better).json() == {"success": True}
    assert post(server, q=text).json()["translatedText"] == better
    assert "blue tool" not in server.log() and "azur" not in server.log()


def test_a_file_is_fetched_from_a_secret_address(server):
    document, content = docx.Document(), io.BytesIO()
    document.add_paragraph("Open the green folder.")
    document.save(content)
    url = send_file(server, "../é #1.docx", content.getvalue()).json()["translatedFileUrl"]
    start, secret, name = url.rsplit("/", 2)
    assert (start, name) == (f"{server.url}/download_file", "%C3%A9%20%231.fr.docx")
    fetched = server.http.get(url)
    assert fetched.headers["content-disposition"].startswith("attachment")
    paragraphs = docx.Document(io.BytesIO(fetched.content)).paragraphs
    assert [own.text for own in paragraphs] == ["Ouvrir le dossier vert."]
    assert server.http.get(url.replace(secret, secret[:-1])).status_code == 404


def test_a_files_language_is_detected(server):
    def translated(text, target):
        sent = send_file(server, "a.html", f"<p>{text}</p>", source="auto", target=target)
        return server.http.get(sent.json()["translatedFileUrl"]).content.decode()

    assert translated(GERMAN, "en").startswith("<p>The small cat")
    assert translated(FRENCH, "fr") == f"<p>{FRENCH}</p>"
    assert "is in Spanish" in send_file(server, "a.txt", SPANISH, source="auto").json()["error"]


def test_settings_and_health_need_no_key(server):
    settings = server.get("/frontend/settings").json()
    assert settings["keyRequired"] and settings["language"]["target"]["code"] == "fr"
    assert {".docx", ".po", ".txt"} < set(settings["supportedFilesFormat"])
    assert server.get("/health").json() == {"status": "ok"}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({}, "'q' is missing"),
        ({"q": []}, "empty list"),
        ({"q": [["a"]]}, "list of strings"),
        ({"q": "a", "target": "ja"}, "it translates en into fr, de into en"),
        ({"q": "a", "format": "pdf"}, "text, html"),
        ({"q": "a", "alternatives": -1}, "from 0 to 20"),
        ({"q": "a" * 100_001, "format": "html"}, "100,000 characters"),
        ({"q": "<b>" * 600, "format": "html"}, "nested at most"),
    ],
)
def test_a_bad_request_gets_its_cause(server, fields, cause):
    refused = post(server, **fields)
    assert refused.status_code == 400 and cause in refused.json()["error"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (
            "a.txt",
            b"caf\xe9",
            "a.txt, line 1: byte 0xe9 is not valid UTF-8; save the file as UTF-8",
        ),
        ("a.txt", b'{"a": "Open it."}', "a.txt: this looks like JSON, not prose"),
    ],
)
def test_a_bad_file_gets_no_advice_that_is_for_python(server, name, content, cause):
    refused = send_file(server, name, content)
    assert (refused.status_code, refused.json()) == (400, {"error": cause})
