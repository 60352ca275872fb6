"""The post-editing page, in a real browser."""

import random
import shutil
from contextlib import contextmanager

import polib
import pytest

import hybrid_mt
from tests.fixtures.toy_french import sentence

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=20_000)

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
]
ARABIC = {"open": "افتح", "delete": "احذف", "file": "الملف", "window": "النافذة"}


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on the PATH")
    with playwright.sync_playwright() as driver:
        yield (started := driver.chromium.launch(executable_path=path, args=QUIET))
        started.close()


@pytest.fixture(scope="module")
def server(serve_module, french_system):
    return serve_module(french_system)


@contextmanager
def visit(browser, server, failures=(), width=1280):
    """Fails on a request to elsewhere, and on any error in the console but the named failures."""
    page, addresses, errors = browser.new_page(viewport={"width": width, "height": 720}), [], []
    page.on("request", lambda request: addresses.append(request.url))
    page.on("console", lambda own: own.type == "error" and errors.append(own.text))
    page.on("pageerror", lambda error: errors.append(str(error)))
    try:
        page.goto(server.url)
        yield page
    finally:
        page.close()
    assert [own for own in addresses if not own.startswith(f"{server.url}/")] == []
    assert [own for own in errors if not any(known in own for known in failures)] == []


def paste(page, *lines):
    page.get_by_label("Text to translate").fill("\n".join(lines))
    page.keyboard.press("Control+Enter")
    expect(page.locator(".field")).not_to_be_empty()


def upload(page, name, text):
    expect(page.locator("#home")).to_be_visible()
    page.set_input_files("#file", {"name": name, "mimeType": "", "buffer": text.encode()})


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def write(page, text):
    press(page, "Control+a")
    page.keyboard.type(text)


def row(page, place):
    return page.locator(f".row[data-place='{place}']")


def downloaded(page):
    with page.expect_download() as download:
        press(page, "Control+s")
    return download.value.suggested_filename, download.value.path().read_text()


def test_a_pasted_text_is_edited_by_keyboard(browser, server):
    repeated = "Copy the green cassette."
    with visit(browser, server) as page:
        paste(page, f"{repeated} {repeated}", "Copy the black cassette.", "Zork <img src=x> blorb.")
        field = page.locator(".field")
        expect(row(page, 2)).to_contain_text("Copier la cassette noire.")
        press(page, "Control+d")
        expect(page.locator(".row").first).to_have_attribute("data-place", "3")
        expect(page.locator("#evidence .warning").first).to_contain_text("Unknown word")
        press(page, "Control+d", "Alt+ArrowUp", "Alt+ArrowUp", "Alt+ArrowUp")
        write(page, "Copier la bande verte.")
        press(page, "Enter")
        expect(row(page, 1)).to_contain_text("Copier la bande verte.Repeat")
        expect(field).to_have_text("Copier la bande noire.")
        expect(page.locator("#evidence del").first).to_have_text("green")
        press(page, "Control+1")
        expect(field).to_have_text("Copier la bande verte.")
        press(page, "Control+z")
        expect(field).to_have_text("Copier la bande noire.")
        press(page, "Enter", "Control+i")
        page.keyboard.type("  <b>!")
        expect(page.locator("#count")).to_have_text("3 of 4 confirmed")
        assert downloaded(page) == (
            "Copy the green cassette Copy.fr.txt",
            "Copier la bande verte. Copier la bande verte.\nCopier la bande noire.\n"
            "Zork <img src=x> blorb.  <b>!",
        )
        assert page.locator("#segments img, #segments b").count() == 0
        press(page, "F1")
        expect(page.get_by_role("dialog")).to_contain_text("Copy the source")


def test_tags_and_placeholders_are_protected(browser, server):
    with visit(browser, server, ["400"]) as page:
        upload(page, "a.pdf", "%PDF-1.4")
        expect(page.locator("#new-fault")).to_contain_text("PDF")
        upload(page, "a.html", "<p>Open <b>the drawer</b>.</p>")
        expect(page.locator(".field .tag")).to_have_count(2)
        write(page, "Ouvrez <1> ceci")
        press(page, "Enter")
        expect(page.locator("#segment-fault")).to_have_text("Tag 1 is missing.")
        press(page, *["Shift+ArrowLeft"] * 4, "F9")
        page.keyboard.type(" vite")
        press(page, *["Backspace"] * 6)
        expect(page.locator(".field .tag")).to_have_count(1)
        press(page, "F9", "Control+a", "Control+x", "Control+v", "Enter")
        assert downloaded(page) == ("a.fr.html", "<p>Ouvrez &lt;1&gt; <b>ceci</b></p>")

        page.get_by_role("link", name="All documents").click()
        upload(page, "a.po", '#, c-format\nmsgid "Open %s"\nmsgstr ""\n\nmsgid "Add"\nmsgstr ""\n')
        expect(page.locator(".field")).to_contain_text("%s")
        expect(page.locator("#evidence")).to_contain_text("Terms")
        write(page, "Voir ")
        press(page, "Enter")
        expect(page.locator("#segment-fault")).to_contain_text("placeholders")
        press(page, "F9", "Shift+Enter")
        page.keyboard.type("ici")
        press(page, "Enter")
        (entry, _) = polib.pofile(downloaded(page)[1])
        assert (entry.msgstr, entry.flags) == ("Voir %s\nici", ["c-format"])


def test_an_entry_that_awaits_review_shows_the_files_text(browser, server):
    with visit(browser, server) as page:
        upload(page, "a.po", '#, fuzzy\nmsgid "Wibble"\nmsgstr "Ancien"\n')
        expect(page.locator(".field")).to_have_text("Ancien")
        expect(row(page, 0).locator(".status")).to_have_text("To review")
        press(page, "Enter")
        assert downloaded(page)[1] == 'msgid "Wibble"\nmsgstr "Ancien"\n'


def test_a_second_tab_catches_up(browser, server):
    with visit(browser, server) as first, visit(browser, server) as second:
        paste(first, "Wobble one.", "Wobble two.")
        second.goto(first.url)
        expect(row(second, 1)).to_contain_text("MT")
        for place, text in enumerate(["Premier.", "Second."]):
            write(first, text)
            press(first, "Enter")
            expect(first.locator("#activity")).to_have_text("Saved")
            if place == 0:
                second.evaluate("dispatchEvent(new Event('focus'))")
                expect(second.locator(".field")).to_have_text(text)
        assert downloaded(second)[1] == "Premier.\nSecond."
        expect(row(second, 1)).to_contain_text("Second.Confirmed")


def test_terms_entries_and_documents_are_added_and_removed(browser, server):
    with visit(browser, server) as page:
        paste(page, "Delete the screen.", "Add the screen.")
        write(page, "Mon texte")
        press(page, "Control+k")
        for label, text in ("Source term", "screen"), ("Target term", "moniteur"):
            page.get_by_label(label).fill(text)
        press(page, "Enter")
        expect(row(page, 1)).to_contain_text("moniteur")
        for label, text in ("Source sentence", "Add the screen."), ("Its translation", "Voilà."):
            page.get_by_label(label).fill(text)
        press(page, "Enter")
        expect(row(page, 1)).to_contain_text("Voilà.Exact")
        for query, name in ("Add the screen", "the entry Voilà."), ("scr", "the term moniteur"):
            page.locator("#query").fill(query)
            page.get_by_role("button", name=name).click()
            with page.expect_response("**/api/memory?*"):  # The same list must not undo the press.
                page.locator("#query").dispatch_event("input")
            page.get_by_role("button", name=f"Really remove {name}").click()
            expect(page.get_by_role("button", name=name)).to_have_count(0)
        expect(row(page, 1)).to_contain_text("écran")
        press(page, "Escape")
        expect(page.locator(".field")).to_be_focused()
        expect(page.locator(".field")).to_have_text("Mon texte")
        page.go_back()
        page.get_by_role("button", name="Delete Delete the screen").click()
        page.get_by_role("dialog").get_by_role("button", name="Delete").click()
        expect(page.get_by_role("link", name="Delete the screen")).to_have_count(0)
    assert "Delete the screen" not in server.get("/api/documents").text


def test_typing_outlasts_a_reload_and_a_kill_behind_a_key(browser, serve, french_system):
    server = serve(french_system, key="a-long-enough-key-for-a-test")
    with visit(browser, server, ["403", "net::ERR_"]) as page:
        for key in "wrong", server.key:
            page.get_by_label("Key", exact=True).fill(key)
            press(page, "Enter")
            expect(page.locator("#key-fault" if key == "wrong" else "#home")).to_be_visible()
        paste(page, "Open the file.", "Open the label.")
        write(page, "Avant")
        page.reload()
        expect(page.locator(".field")).to_have_text("Avant")
        expect(page.locator("#activity")).to_have_text("Saved")
        server.kill()
        press(page, "Alt+ArrowDown")
        write(page, "Pendant")
        press(page, "Enter")
        expect(page.locator("#offline")).to_be_visible()
        server.start()
        expect(page.locator("#offline")).to_be_hidden()
        assert downloaded(page)[1] == "Avant\nPendant"


def test_a_long_document_draws_only_what_is_near(browser, server):
    rng = random.Random(0)
    with visit(browser, server) as page:
        upload(page, "long.txt", "\n".join(sentence(rng)[0] for _ in range(3000)) + "\nAdd a tool.")
        expect(page.locator(".field")).not_to_be_empty()
        page.locator("#segments").evaluate("list => list.scrollTo(0, list.scrollHeight)")
        expect(row(page, 3000)).to_contain_text("Ajouter un outil.")
        assert page.locator(".row").count() < 200


@pytest.fixture(scope="module")
def arabic_systems(tmp_path_factory):
    folder = tmp_path_factory.mktemp("arabic")
    words = [(verb, noun) for verb in ("open", "delete") for noun in ("file", "window")] * 20
    (folder / "train.en").write_text("".join(f"{a.title()} the {b}.\n" for a, b in words))
    (folder / "train.ar").write_text("".join(f"{ARABIC[a]} {ARABIC[b]}.\n" for a, b in words))
    options = {"in_domain": folder / "train", "nnjm": "none", "tuning_iterations": 0, "threads": 1}
    for pair in ("en", "ar"), ("ar", "en"):
        hybrid_mt.train(*pair, out=folder / pair[0], **options)
    return folder / "en", folder / "ar"


def test_right_to_left_text_in_a_narrow_window(browser, serve, arabic_systems):
    with visit(browser, serve(*arabic_systems), width=380) as page:
        for pair, text, directions in [
            ("English → Arabic", "Open the file.", ("ltr", "rtl")),
            ("Arabic → English", "افتح الملف.", ("rtl", "ltr")),
        ]:
            page.get_by_label("Languages").select_option(pair)
            paste(page, text, "x" * 200)
            for side, direction in zip((".source .text", ".field"), directions, strict=True):
                expect(row(page, 0).locator(side)).to_have_css("direction", direction)
            for part in "html", "#segments", "#evidence":
                assert page.locator(part).evaluate("own => own.scrollWidth <= own.clientWidth")
            expect(page.get_by_role("button", name="Download")).to_be_in_viewport(ratio=1)
            page.go_back()
