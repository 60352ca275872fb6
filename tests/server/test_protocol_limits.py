"""The bounds on files and glossaries, made small enough to reach."""

import threading

import pytest

from hybrid_mt.glossary.term import Term
from hybrid_mt.server.deepl import glossary_store
from hybrid_mt.server.deepl.dictionaries import Dictionary
from hybrid_mt.server.fields import Upload
from hybrid_mt.server.files import jobs
from hybrid_mt.server.markup.html import translated_html
from hybrid_mt.server.markup.xml import XmlRules
from hybrid_mt.server.refusal import Refusal
from hybrid_mt.server.service import Service
from hybrid_mt.server.translating import Wishes

UPLOAD, WISHES = Upload("a.txt", b"Open a file.\n"), Wishes("en", "fr")


@pytest.fixture
def service(french_system, tmp_path):
    service = Service([french_system], [], [], tmp_path / "data", 1, False)
    yield service
    service.close()
    assert not [own for own in threading.enumerate() if own.name.startswith(("file", "sweeper"))]


def finished(queue):
    job, ended = queue.add(UPLOAD, WISHES)
    ended.result()
    return job


def status_of(function, *arguments):
    with pytest.raises(Refusal) as refused:
        function(*arguments)
    return refused.value.status


def test_a_full_queue_refuses_until_it_moves(service, monkeypatch):
    may_go_on, filled, queue = threading.Event(), jobs.filled, jobs.Jobs(service)
    monkeypatch.setattr(jobs, "filled", lambda *given: may_go_on.wait(30) and filled(*given))
    waiting = [queue.add(UPLOAD, WISHES) for _ in range(jobs.MOST_UNFINISHED)]
    assert status_of(queue.add, UPLOAD, WISHES) == 429
    assert sum(job.status == "translating" for job, _ in waiting) <= jobs.THREADS
    may_go_on.set()
    waiting[-1][1].result()
    assert queue.fetch(finished(queue)) == b"Ouvrir un fichier.\n"


@pytest.mark.parametrize(("limit", "value"), [("MOST_FILES", 2), ("MOST_BYTES", 45)])
def test_only_a_fetched_file_makes_room(service, monkeypatch, limit, value):
    monkeypatch.setattr(jobs, limit, value)
    queue = jobs.Jobs(service)
    first, second = finished(queue), finished(queue)
    assert status_of(queue.add, UPLOAD, WISHES) == 429
    queue.fetch(second)
    finished(queue)
    assert queue.find(first.secret) is first and status_of(queue.find, second.secret) == 404


def test_an_old_file_goes(service, monkeypatch):
    job = finished(queue := jobs.Jobs(service))
    monkeypatch.setattr(jobs, "KEPT_SECONDS", 0)
    assert status_of(queue.find, job.secret) == 404 and job.file.closed


def test_glossaries_are_bounded(service, monkeypatch):
    monkeypatch.setattr(glossary_store, "MOST_GLOSSARIES", 1)
    monkeypatch.setattr(glossary_store, "MOST_DICTIONARY_BYTES", 10)
    store, own = glossary_store.GlossaryStore(service.state), Dictionary(("en", "fr"), {"a": "b"})
    id = store.create("first", [own]).id
    assert status_of(store.create, "second", [own]) == 456
    assert status_of(store.edit, id, "renamed", [own._replace(entries={"file": "bac"})]) == 413
    assert [own.name for own in store.listed()] == ["first"]


def test_a_glossary_is_indexed_again_only_when_terms_change(service):
    store, (engine,) = glossary_store.GlossaryStore(service.state), service.engines
    ids = [store.create("a", [Dictionary(("en", "fr"), {"file": "bac"})]).id]
    assert store.combined(ids, engine) is store.combined(ids, engine)
    engine.terms.add(Term("folder", "sac"))
    assert {own.target for own in store.combined(ids, engine).terms} == {"bac", "sac"}


@pytest.mark.parametrize("markup", [translated_html, XmlRules().translated])
def test_a_list_of_markup_is_one_order(service, monkeypatch, markup):
    (engine,), orders = service.engines, []
    submit = engine.submit
    monkeypatch.setattr(engine, "submit", lambda own, **_: orders.append(own) or submit(own))
    texts = markup(["<p>Open a file.</p>", "<p>Copy a file.</p>"], engine.filler())
    assert texts == ["<p>Ouvrir un fichier.</p>", "<p>Copier un fichier.</p>"]
    assert len(orders) == 1


def test_an_endless_paragraph_is_refused(service):
    job, ended = jobs.Jobs(service).add(Upload("a.txt", b"a" * 100_001), WISHES)
    ended.result()
    with pytest.raises(Refusal, match="at most 100,000 characters"):
        job.require_success()
