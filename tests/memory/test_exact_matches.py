"""What a memory was given comes back, in its own file and in others."""

import polib
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hybrid_mt import Memory
from tests.fixtures.memories import RUSSIAN, po, tmx, xliff

FILES = ("%d file", "%d files")
FORMS = ("%d файл", "%d файла", "%d файлов")
ENTRIES = [
    (FILES, FORMS),
    (("One tab", "%d tabs"), ("%d вкладка", "%d вкладки", "%d вкладок")),
    ("Open", "Открыть", "verb"),
    ("Open", "Открыта", "status"),
    ("Open", "Открытие"),
    ("Open ", "Открыть:  "),
    ("Usage:\n  -a  all\n", "Вызов:\n  -a  всё,\n      что есть\n"),
    ("Bell\x07 %5d%%", "Звонок\x07 %i"),
    ("%s {a,b} %*ld", "%3$*2$li %1$-5s (a,b)"),
    ("50% more", "На 50% больше"),
    ("Ribbon", " "),
]


def emptied(entries):
    return [(a, ("",) * len(b) if isinstance(b, tuple) else "", *rest) for a, b, *rest in entries]


@pytest.mark.parametrize("through_tmx", [False, True])
def test_a_catalogue_comes_back_as_it_was(new_desk, through_tmx):
    desk = new_desk("ru")
    desk.add(po(*ENTRIES, rule=RUSSIAN, date="2021-03-04 10:00+0300"))
    if through_tmx:
        desk.through_tmx()
    assert desk.fill(po(*emptied(ENTRIES), rule=RUSSIAN)) == [own[1] for own in ENTRIES]
    assert all("in context; match 100%; from 0.po; dated 2021-03-04" in own for own in desk.notes)
    warned = [e[0] for e, note in zip(ENTRIES, desk.notes, strict=True) if "warning: " in note]
    assert warned == ["%s {a,b} %*ld", "Ribbon"]
    assert desk.explain("Ribbon").translation == "‹Ribbon›"
    assert desk.fill(po(("Open", "", "verb")), exact_matches=False) == ["‹Open›"]


_TEXT = st.text(st.sampled_from('cd A5.\n\t\r\\"<&\x01\xa0é'), min_size=1, max_size=6)


@settings(max_examples=12)
@given(st.dictionaries(st.tuples(_TEXT.filter(str.strip), st.none() | _TEXT), _TEXT, min_size=1))
def test_any_catalogue_comes_back_through_tmx(new_desk, translations):
    desk = new_desk()
    entries = [(source, target, context) for (source, context), target in translations.items()]
    desk.add(file := po(*entries))
    first, second = desk.through_tmx(), desk.through_tmx()
    assert first.read_bytes() == second.read_bytes()
    assert desk.fill(po(*emptied(entries))) == [own.msgstr for own in polib.pofile(file[1])]


def test_plural_forms_follow_the_counts_that_they_serve(new_desk):
    desk = new_desk("ru")
    desk.add(po((FILES, FORMS), rule=RUSSIAN))
    backwards = "nplurals=3; plural=n%10==1 && n%100!=11 ? 2 : n%10>=2 && n%10<=4 && n%100/10!=1;"
    assert desk.fill(po((FILES, ("", "")), rule=backwards)) == [FORMS[::-1]]
    assert desk.explain("%d files").translation == FORMS[2]


def test_a_plain_pair_serves_only_the_ordinary_plural(new_desk):
    desk = new_desk("ru")
    desk.add(tmx((FILES[0], FORMS[0]), (FILES[1], FORMS[2]), languages=("en", "ru")))
    assert desk.fill(po((FILES, ("", "")), rule=RUSSIAN)) == [(FORMS[0], "‹%d files›", FORMS[2])]


def test_forms_beyond_the_headers_number_come_only_from_the_memory(desk):
    rule = "nplurals=1; plural=0;"
    desk.add(po((FILES, ("%d a", "%d b")), rule=rule))
    entries = (FILES, ("", "")), (("%d tab", "%d tabs"), ("", ""))
    assert desk.fill(po(*entries, rule=rule)) == [("%d a", "%d b"), ("‹%d tabs›",)]


def test_another_context_serves_where_nothing_better_does(desk):
    desk.add(po(("Open", "Ouvrir", "verb")))
    assert desk.fill(po(("Open", "", "status"))) == ["Ouvrir"]
    assert (
        "; exact match; " in desk.notes[0]
        and "other context: it was stored for 'verb'" in desk.notes[0]
    )
    desk.add(tmx(("Open", "Ouverture", 2001)))
    assert desk.fill(po(("Open", "", "status"), ("Open", "", "verb"))) == ["Ouverture", "Ouvrir"]
    found = [desk.memory.search("Open", context=own)[0] for own in ("verb", None)]
    assert [(own.target, own.in_context) for own in found] == [
        ("Ouvrir", True),
        ("Ouverture", False),
    ]


def test_a_correction_holds_in_every_context_unless_they_disagree(desk):
    entries = ("Open", "Ouvrir", "verb"), ("Open", "Ouvert", "status"), ("Mail", "Mél", "menu")
    desk.add(po(*entries))
    desk.memory.add("Open", "Ouverture")
    desk.memory.add("Mail", "Courriel")
    assert desk.fill(po(*emptied(entries))) == ["Ouvrir", "Ouvert", "Courriel"]
    desk.memory.add("Open", "En cours", context="status")
    assert desk.fill(po(*emptied(entries))) == ["Ouvrir", "En cours", "Courriel"]
    assert desk.memory.remove("Open", context="status") == 2


UNITS = [
    ("Open", "Ouvrir"),
    ("Open", " Ouvert\n  déjà "),
    ('A <g id="1">red</g> <g id="2">car</g>', 'Une <g id="2">auto</g> <g id="1">rouge</g>'),
    ('Hi <x id="a" equiv-text="new"/>', 'Salut <x id="a" equiv-text="old"/>'),
    ("1st", '1<g id="9">er</g>'),
    ('<x id="a"/> <x id="b"/>', '<x id="b"/>, <x id="a"/>'),
    (
        'See <ph id="1">&lt;a t="<sub>it</sub>"&gt;</ph>',
        'Voir <ph id="1">&lt;a t="<sub>ça</sub>"&gt;</ph>',
    ),
]


@pytest.mark.parametrize("through_tmx", [False, True])
def test_xliff_units_come_back_as_they_were(desk, through_tmx):
    desk.add(xliff(*UNITS))
    if through_tmx:
        desk.through_tmx()
    assert desk.fill(xliff(*((source, None) for source, _ in UNITS))) == [b for _, b in UNITS]


def test_a_control_character_is_text(desk):
    one, two = ('One<cp hex="000B"/>two', 'Un<cp hex="000B"/>deux'), ('A<cp hex="0001"/>b', None)
    desk.add(xliff(one, version=2))
    desk.through_tmx()
    assert desk.fill(xliff((one[0], None), two, version=2)) == [one[1], '‹A<cp hex="0001"/>b›']
    assert list(desk.memory) == [("One two", "Un deux")]


_DIALECTS = {
    "g": ('<g id="{0}">', "</g>", '<x id="{0}"/>'),
    "bx": ('<bx id="{0}" rid="r{0}"/>', '<ex id="e{0}" rid="r{0}"/>', '<ph id="{0}">%s</ph>'),
    "angular": ('<x id="START_B{0}"/>', '<x id="CLOSE_B{0}"/>', '<x id="VALUE_{0}"/>'),
    "pc": ('<pc id="{0}">', "</pc>", '<ph id="{0}"/>'),
    "sc": ('<sc id="{0}"/>', '<ec startRef="{0}"/>', '<ph id="{0}" dataRef="d{0}"/>'),
    "tmx": ('<bpt i="{0}" x="{0}">b</bpt>', '<ept i="{0}">/b</ept>', '<ph x="{0}">v</ph>'),
    "bare tmx": ('<bpt i="{0}">b{0}</bpt>', '<ept i="{0}">/b</ept>', "<ph>v{0}</ph>"),
}


def _pair(dialect, first):
    a, b, c, d = ([form.format(first + n) for form in _DIALECTS[dialect]] for n in range(4))
    return (
        f"{c[2]} sent a {a[0]}red{a[1]} {b[0]}car{b[1]} to {d[2]}",
        f"{d[2]} a reçu une {b[0]}auto{b[1]} {a[0]}rouge{a[1]} de {c[2]}",
    )


@pytest.mark.parametrize("stored", _DIALECTS)
def test_codes_of_any_format_come_back_as_the_new_sources(desk, stored):
    desk.add(tmx(_pair(stored, 1)) if "tmx" in stored else xliff(_pair(stored, 1)))
    pairs = [_pair(dialect, 5) for dialect in _DIALECTS if "tmx" not in dialect]
    for _ in range(2):
        assert desk.fill(xliff(*((a, None) for a, _ in pairs))) == [b for _, b in pairs]
        desk.through_tmx()
    line = "{who} sent a <b>red</b> <i>car</i> to {you}"
    assert desk.explain(line).translation == "{you} a reçu une <i>auto</i> <b>rouge</b> de {who}"
    assert list(desk.memory) == [("sent a red car to", "a reçu une auto rouge de")]


@pytest.mark.parametrize(
    ("stored", "source", "target"),
    [
        (("Save it", "Gardez-le"), '<g id="1">Save it</g>', '<g id="1">Gardez-le</g>'),
        (("Save it", "Gardez-le"), '<g id="1">Save</g> it', '‹<g id="1">Save</g> it›'),
        (("<hi>Save</hi> it<ph>&lt;br></ph>", "<hi>Gardez</hi>-le"), "Save it", "Gardez-le"),
        (("Save <ph>%s</ph>", "<ph>%s</ph> à garder"), "Save", "‹Save›"),
        (("Save <ph>%s</ph>", "Garder"), 'Save <x id="1"/>', '‹Save <x id="1"/>›'),
        (
            ("<hi>Save</hi> it", "<hi>Gardez</hi>-le"),
            "&lt;b>Save&lt;/b> it",
            "&lt;b&gt;Gardez&lt;/b&gt;-le",
        ),
        (("Save %s", "%s à garder"), 'Save <x id="1"/>', '<x id="1"/> à garder'),
        (("a <ph>1</ph>b<ph>2</ph>", "<ph>2</ph>c<ph>1</ph>"), "a <g>b</g>", "‹a <g>b</g>›"),
        (("Stop <ph/>.", "<ph/> fin."), 'Go. Stop <x id="1"/>.', '‹Go.› <x id="1"/> fin.'),
    ],
)
def test_codes_that_differ(desk, stored, source, target):
    desk.add(tmx(stored))
    assert desk.fill(xliff((source, None))) == [target]


def test_only_the_memory_fills_a_target_that_may_be_empty_on_purpose(desk):
    desk.add(xliff(("Open", "Ouvrir")))
    kind, text = xliff(("Open", None), ("Close", None), ('<x id="1"/>', None))
    text = text.replace("e</source>", 'e</source><target state="translated"></target>')
    text = text.replace("n</source>", 'n</source><target state="translated"></target>')
    assert desk.fill((kind, text)) == ["Ouvrir", ""]


def test_an_export_serves_the_other_direction(new_desk, tmp_path):
    desk = new_desk("ru")
    desk.add(po((FILES, FORMS), rule=RUSSIAN))
    with Memory.create(tmp_path / "back", "ru", "en", desk.through_tmx()) as back:
        assert [back.search(own)[0].target for own in FORMS] == [FILES[0], FILES[1], FILES[1]]


def test_a_stored_code_gets_the_files_prefix(desk):
    desk.add(xliff(("1st", '1<g id="9">er</g>')))
    unit = '<x:trans-unit id="0"><x:source>1st</x:source></x:trans-unit>'
    file = "xlf", f'<x:xliff xmlns:x="urn:x"><x:file>{unit}</x:file></x:xliff>'
    assert desk.fill(file) == ['1<x:g id="9">er</x:g>']


def test_line_breaks_follow_the_new_source(desk):
    source = "This sentence is so long that the catalogue has to\nwrap it."
    desk.add(po(("One\ntwo\n", "Un\ndeux\n")), xliff(("Short", "\n  Très\n  court\n")))
    desk.memory.add(
        source.replace("\n", " "), "Cette phrase est si longue que le catalogue la coupe."
    )
    desk.memory.add("Sure? It is final.", "Sûr ? C'est définitif.")
    assert desk.explain(" One two").translation == " Un deux"
    sources = "One\ntwo", "Short\n", source, "Sure?\n\nIt is final."
    assert desk.fill(po(*((own, "") for own in sources))) == [
        "Un\ndeux",
        "Très court\n",
        "Cette phrase est si longue que le catalogue la\ncoupe.",
        "Sûr ? C'est définitif.",
    ]
    assert ["different line breaks" in own for own in desk.notes] == [False, False, False, True]


@pytest.mark.parametrize(
    ("source", "target", "fits"),
    [
        ("%s has %d", "%2$d à %1$s", True),
        ("%s has %d", "%d à %s", False),
        ("Hi {name}", "Salut {nom}", False),
        ("Hi {{ name }}", "Salut {{name}}", True),
        ("Hi %(name)s", "Salut", False),
        ("Hi", "Salut %1.", False),
        ("<b>Hi</b> <file>", "<b>Salut</b> <fichier>", True),
        ("<b>Hi</b>", "Salut", False),
        ("By 1%", "%1 kadar", True),
        ("50% sure", "sûr à 50 %", True),
    ],
)
def test_placeholders_that_do_not_fit_get_a_warning(desk, source, target, fits):
    desk.memory.add(source, target)
    answer = desk.explain(source)
    assert answer.translation == target
    assert [own.partition(":")[0] for own in answer.warnings] == ["different placeholders"] * (
        not fits
    )


def test_a_format_that_would_break_the_program_is_not_used(desk):
    desk.add(po(("%s has %d", "%d à %s"), ("Hi %s", "Salut")), xliff(('Hi <x id="1"/>', "Salut")))
    assert desk.fill(po(("%s has %d", ""), ("Hi %s", ""))) == ["%s has %d", "Hi %s"]
    assert all("warning: not translated" in own for own in desk.notes)
    assert desk.fill(xliff(('Hi <x id="1"/>', None))) == ["Salut"]
    assert "warning: different placeholders" in desk.notes[0]


def test_a_cell_keeps_its_line_breaks(desk):
    desk.add(("csv", 'en,fr\r\n"One\r\ntwo three","Un deux\r\ntrois"\r\n'))
    assert desk.fill(po(("One\ntwo three", ""))) == ["Un deux\ntrois"]
    assert list(desk.memory) == [("One two three", "Un deux trois")]


@pytest.mark.parametrize("version", [1, 2])
def test_ids_that_disagree_make_a_match_doubtful(desk, version):
    desk.add(xliff(("Open", "Ouvrir", "a"), ("Open", "Ouvert", "b"), ("Go", "Va", "c")))
    desk.add(xliff(("Go", "Va", "d"), ("Stop", "Halte", "e")), xliff(("Stop", "Arrêt", "e")))
    units = ("Open", None, "x"), ("Open", None, "a"), ("Go", None, "y"), ("Stop", None, "z")
    desk.fill(xliff(*units, version=version))
    assert ["other context" in own for own in desk.notes] == [True, False, False, False]
    desk.fill(po(("Open", "")))
    assert "other context" in desk.notes[0]


@pytest.mark.parametrize(("version", "code"), [(1, '<x id="1"/>'), (2, '<ph id="1"/>')])
def test_a_stored_match_is_not_offered_without_its_codes(desk, version, code):
    desk.add(xliff(('Copy <x id="1"/>', 'Copier <x id="1"/>'), ("Go", "Va")))
    given = xliff((f"Copy {code}", None), ("Go", None), version=version)
    assert desk.fill(given) == [f"Copier {code}", "Va"]
    written = "".join(own.read_text() for own in desk.folder.glob("*.xlf"))
    assert "{}" not in written and written.count('origin="hybrid-mt"') == 1
