"""A term's article, in systems whose only phrase for its source brings a wrong one."""

import pytest

import hybrid_mt
from hybrid_mt import Glossary, Term


@pytest.fixture(scope="module")
def translate(tmp_path_factory):
    def translated(language, pairs, line, term):
        folder = tmp_path_factory.mktemp(language)
        for suffix, lines in zip(("en", language), zip(*pairs * 5, strict=True), strict=True):
            (folder / f"train.{suffix}").write_text("".join(f"{own}\n" for own in lines))
        options = {"nnjm": "none", "tuning_iterations": 0, "threads": 1, "clean": False}
        hybrid_mt.train("en", language, in_domain=folder / "train", out=folder / "out", **options)
        with hybrid_mt.Translator(folder / "out", threads=1) as translator:
            glossary = Glossary([term], "en", language)
            return translator.translate(line), translator.translate(line, glossary=glossary)

    return translated


@pytest.mark.parametrize(
    ("language", "usual", "term", "plural"),
    [
        ("fr", "les tiroirs", "casier", "casiers"),
        ("fr", "des tiroirs", "casier", "casiers"),
        ("es", "de los cajones", "casillero", "casilleros"),
        ("it", "i cassetti", "armadio", "armadi"),
        ("pt", "as gavetas", "caixa", "caixas"),
        ("de", "die Schubladen", "Ablage", "Ablagen"),
        ("nl", "de laden", "kast", "kasten"),
    ],
)
def test_a_counted_term_takes_no_article(translate, language, usual, term, plural):
    pairs = [("%d drawers", f"%d {usual}")]
    found = translate(language, pairs, "%d drawers", Term("drawer", term, part_of_speech="noun"))
    assert found == (f"%d {usual}", f"%d {plural}")


@pytest.mark.parametrize(
    ("source", "usual", "wanted"),
    [
        ("12 drawers", "12 les tiroirs", "12 casiers"),
        ("1 drawer", "1 du tiroir", "1 casier"),
        ("{count} drawers", "{count} les tiroirs", "{count} casiers"),
        ("%(count)s drawers", "%(count)s les tiroirs", "%(count)s casiers"),
        ("12 green drawers", "12 les tiroirs verts", "12 casiers verts"),
        # Each of these articles is right.
        ("at line 12 drawers", "à la ligne 12 les tiroirs", "à la ligne 12 les casiers"),
        ("12 of the drawers", "12 des tiroirs", "12 des casiers"),
        ("12 of drawers", "12 des tiroirs", "12 des casiers"),
        ("50% drawers", "50 % des tiroirs", "50 % des casiers"),
        ("in 2020 drawers", "en 2020 les tiroirs", "en 2020 les casiers"),
        ("give %s drawers", "donner à %s les tiroirs", "donner à %s les casiers"),
        ("in Acme 12 drawers", "dans Acme 12 les tiroirs", "dans Acme 12 les casiers"),
    ],
)
def test_only_a_count_takes_the_article_away(translate, source, usual, wanted):
    pairs = [(source, usual), ("drawers", "tiroirs"), ("drawer", "tiroir"), ("green", "verts")]
    found = translate("fr", pairs, source, Term("drawer", "casier"))
    assert found == (usual, wanted)


@pytest.mark.parametrize(
    ("language", "source", "usual", "term", "wanted"),
    [
        ("fr", "drawer", "les tiroir", "casier", "le casier"),
        ("fr", "drawer", "aux tiroir", "armoire:f", "à l'armoire"),
        ("fr", "drawers", "de la tiroirs", "casier", "des casiers"),
        ("es", "drawer", "los cajón", "casillero", "el casillero"),
        ("es", "drawer", "de los cajón", "casillero", "del casillero"),
        ("es", "drawers", "al cajones", "caja:f", "a las cajas"),
        ("it", "drawer", "nei cassetto", "scatola:f", "nella scatola"),
        ("it", "drawer", "i cassetto", "scomparto", "lo scomparto"),
        ("it", "drawers", "i cassetti", "scomparto", "gli scomparti"),
        ("pt", "drawer", "das gaveta", "armário", "do armário"),
        ("pt", "drawers", "na gavetas", "caixa:f", "nas caixas"),
        # Each of these must keep its number.
        ("fr", "drawer", "les tiroir", "châssis", "les châssis"),
        ("fr", "drawer and key", "les tiroir et clé", "casier", "les casier et clé"),
        ("it", "drawers", "i cassetti", "computer", "i computer"),
        ("pt", "drawers", "a gavetas", "caixa:f", "a caixas"),
    ],
)
def test_an_article_has_its_terms_number(translate, language, source, usual, term, wanted):
    target, _, is_feminine = term.partition(":")
    entry = Term("drawer", target, gender="feminine" if is_feminine else "masculine")
    pairs = [(f"the {source}", usual), (source.split()[0], usual.split(" et ")[0].split()[-1])]
    assert translate(language, pairs, f"the {source}", entry) == (usual, wanted)
