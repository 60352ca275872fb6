"""Which translation is the newest, and what TMX carries."""

from xml.etree import ElementTree

import pytest

from hybrid_mt import InputError
from tests.fixtures.memories import po, tmx, xliff


def dated(*years):
    return tmx(*(("Mail", f"de {year}", year) for year in years))


def undated(target):
    return "tsv", f"Mail\t{target}\n"


def newest(desk):
    """The same after an export and an import, which also exports the same."""
    found, memory = desk.memory.search("Mail")[0], desk.memory
    first = desk.through_tmx()
    assert vars(desk.memory.search("Mail")[0]) == vars(found)
    assert desk.through_tmx().read_bytes() == first.read_bytes()
    desk.memory = memory
    assert desk.explain("Mail").translation == found.target
    return found.target


@pytest.mark.parametrize("renew", [False, True])
@pytest.mark.parametrize("years", [(2024, 2009), (2009, 2024), (2999, 2998), (2999, 2009)])
def test_the_later_date_wins_in_one_file(desk, years, renew):
    desk.add(dated(*years), renew=renew)
    assert newest(desk) == f"de {max(years)}"
    assert desk.memory.search("Mail")[0].date == f"{max(years)}-01-01T00:00:00Z"


def test_an_undated_translation_beats_those_before_it(desk):
    steps = [
        (undated("a"), "a"),
        (dated(2010), "de 2010"),
        (undated("b"), "b"),
        (dated(2005), "b"),
        (dated(2010), "b"),
        (dated(2020), "de 2020"),
        (tmx(("Mail", "de 2005", 2021)), "de 2005"),
    ]
    for file, expected in steps:
        desk.add(file)
        assert newest(desk) == expected


def test_only_a_new_translation_or_renewing_undoes_a_correction(desk):
    desk.add(dated(2999), po(("Mail", "Mél"), date="2020-01-01 00:00+0000"), xliff(("Mail", "Mél")))
    desk.memory.add("Mail", "Courriel")
    revised = po(("Mail", "Mél"), date="2990-01-01 00:00+0000")
    desk.add(dated(2999, 2009), revised, xliff(("Mail", "Mél", "another id")))
    assert newest(desk) == "Courriel" and desk.memory.search("Mail")[0].correction
    desk.add(dated(2009), renew=True)
    assert newest(desk) == "de 2009"
    desk.add(undated("Poste"))
    assert newest(desk) == "Poste"


def test_a_pair_that_gains_its_date_is_no_newer_for_it(desk):
    desk.add(undated("de 2024"), undated("de 2009"))
    desk.add(dated(2024, 2009))
    assert newest(desk) == "de 2024"
    desk.memory.remove("Mail")
    desk.add(undated("de 2009"), undated("later"))
    desk.add(dated(2009))
    assert newest(desk) == "later"


FOREIGN = """<tmx version="1.4"><header creationdate="20010101T000000Z"/><body>
<tu tuid="7" creationid="jo" usagecount="3" changedate="20200101T000000Z">
<note>Checked &amp; fine</note><prop type="client">Acme</prop>
<tuv xml:lang="de"><seg>Post</seg></tuv><tuv xml:lang="en"><seg>Mail <ph x="1">%s</ph></seg></tuv>
<tuv xml:lang="fr" changeid="al" changedate="20150101T000000Z"><note>Québec</note>
<seg>Courriel <ph x="1" type="name">%s</ph></seg></tuv></tu>
<tu><tuv xml:lang="en"><seg>Post</seg></tuv><tuv xml:lang="fr"><seg>Poste</seg></tuv></tu>
</body></tmx>"""


def test_another_tools_remarks_and_codes_are_exported_again(desk):
    desk.add(("tmx", FOREIGN))
    desk.through_tmx()
    assert [desk.memory.search(own)[0].date[:4] for own in ("Mail", "Post")] == ["2015", "2001"]
    given, found = (
        root.find("body/tu")
        for root in (ElementTree.fromstring(FOREIGN), ElementTree.parse(desk.through_tmx()))
    )
    given.remove(given.find("tuv"))
    found.remove(found.find("prop[@type='x-hybrid-mt']"))
    assert [(own.tag, own.attrib, (own.text or "").strip()) for own in found.iter()] == [
        (own.tag, own.attrib, (own.text or "").strip()) for own in given.iter()
    ]


@pytest.mark.parametrize(
    "ours", ["{", "[]", '{"since": "x"}', '{"plural": [1]}', '{"origin": "\\ud800"}']
)
def test_a_damaged_property_is_an_error(desk, ours):
    text = dated(2009)[1].replace("<tuv", f'<prop type="x-hybrid-mt">{ours}</prop><tuv', 1)
    with pytest.raises(InputError, match=r"0\.tmx, line 1: .* property is damaged"):
        desk.add(("tmx", text))


def test_what_tmx_does_not_allow_is_not_exported(desk):
    code = '<ph id="2">x</ph> <bpt>b</bpt>k<ept>e</ept>'
    text = tmx((f"A {code}", f"B {code}"))[1].replace("<tuv ", '<tuv tuid="3" ')
    desk.add(("tmx", text.replace("<tu>", '<tu segtype="word"><prop a="1">x<b>y</b></prop>')))
    first = desk.through_tmx()
    unit = ElementTree.parse(first).find("body/tu")
    assert {(own.tag, *own.attrib) for own in unit.iter() if own.tag != "tuv"} == {
        *[("tu",), ("prop", "type"), ("seg",), ("ph", "x"), ("bpt", "i", "x"), ("ept", "i")]
    }
    assert unit.find("prop").text == "xy" and "tuid" not in unit.find("tuv").attrib
    assert desk.through_tmx().read_bytes() == first.read_bytes()
