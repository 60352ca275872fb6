"""Each family against transformers' own tokenizer and search."""

from functools import partial

import ctranslate2
import pytest
import torch
import transformers

from hybrid_mt.pretrained.converting import convert
from hybrid_mt.pretrained.fetching import fetch
from hybrid_mt.pretrained.language_codes import closest_code
from hybrid_mt.pretrained.model import Model
from tests.fixtures.pretrained import make_m2m, make_marian, make_nllb, make_t5

PAIRS = [("The cat sees.", "Le chat voit."), ("A dog, 3?", "Un cœur, 3 ?"), ("œ wolf", "loup")]
NLLB = {"src_lang": "eng_Latn", "tgt_lang": "fra_Latn"}
# The maker, the text that the documentation puts before a sentence, and the tokenizer's settings.
FAMILIES = {
    "marian": (make_marian, "", {}),
    "marian, several targets": (
        partial(make_marian, source="tc-big-en", target="roa", tokens=[">>spa<<", ">>fra<<"]),
        ">>fra<< ",
        {},
    ),
    "marian, two vocabularies": (partial(make_marian, separate=True), "", {}),
    "m2m": (make_m2m, "", {"src_lang": "en", "tgt_lang": "fr"}),
    "nllb": (make_nllb, "", NLLB),
    "t5": (make_t5, "translate English to French: ", {}),
}


@pytest.fixture(scope="module", params=FAMILIES)
def family(request, tmp_path_factory):
    make, prefix, settings = FAMILIES[request.param]
    folder = make(tmp_path_factory.mktemp("family"))
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **settings)
    return fetch(folder, "en-GB", "fr"), prefix, tokenizer


def test_the_ids_of_both_sides_are_the_tokenizers(family):
    checkpoint, prefix, tokenizer = family
    subwords = checkpoint.subwords
    for source, target in PAIRS:
        expected = tokenizer(prefix + source, text_target=target)
        read = subwords.framed_source(subwords.source.split(source))
        written = subwords.framed_target(subwords.target.split(target))
        assert [subwords.source.ids[own] for own in read] == expected["input_ids"]
        assert [subwords.target.ids[own] for own in written] == expected["labels"]


def test_text_and_scores_are_those_of_generate(family, tmp_path, monkeypatch):
    checkpoint, prefix, tokenizer = family
    convert(checkpoint, tmp_path)
    # Rounding the activations as well would send a random network down other paths.
    engine = ctranslate2.Translator
    in_float32 = lambda path, **own: engine(path, **own | {"compute_type": "float32"})  # noqa: E731
    monkeypatch.setattr(ctranslate2, "Translator", in_float32)
    sources = [source for source, _ in PAIRS[:2]]
    outputs = Model(tmp_path, 1, beam=1).translate(sources)

    network = transformers.AutoModelForSeq2SeqLM.from_pretrained(checkpoint.folder)
    *start, _ = tokenizer(text_target="")["input_ids"]
    start = [network.config.decoder_start_token_id, *start]
    is_marian = network.config.model_type == "marian"
    for source, (output,) in zip(sources, outputs, strict=True):
        found = network.generate(
            **tokenizer(prefix + source, return_tensors="pt"),
            decoder_input_ids=torch.tensor([start]),
            max_new_tokens=output.length + (not output.is_cut),
            bad_words_ids=[start] if is_marian else None,
            output_scores=True,
            return_dict_in_generate=True,
        )
        ids = found.sequences[0, len(start) :]
        scores = torch.cat(found.scores).log_softmax(-1).gather(1, ids[:, None])
        side = checkpoint.subwords.target
        assert output.length == len(ids)
        assert output.text == side.join([side.tokens[at] for at in ids])
        assert output.log_probability == pytest.approx(scores.sum().item(), abs=0.05)


def test_a_users_text_is_never_a_control_token(family):
    side = family[0].subwords.source
    controls = ["</s>", "<pad>", "<extra_id_0>", ">>spa<<", "__de__", "deu_Latn"]
    for text in controls:
        pieces = side.split(text)
        assert not set(pieces) & set(controls)
        assert side.join(pieces) == text.replace("<<", "<").replace("<", "\ufffd")


def test_an_nllb_model_may_want_its_source_language_last(tmp_path):
    folder = make_nllb(tmp_path, legacy_behaviour=True)
    subwords = fetch(folder, "en", "fr").subwords
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **NLLB)
    read = subwords.framed_source(subwords.source.split("The cat."))
    assert [subwords.source.ids[own] for own in read] == tokenizer("The cat.")["input_ids"]


@pytest.mark.parametrize(
    ("wanted", "codes", "expected"),
    [
        ("pt-BR", "por pob", "pob"),
        ("pt", "por pob", "por"),
        ("pt_BR.UTF-8", "es pt pt_PT", "pt"),
        ("zh", "cmn cmn_Hans cmn_Hant yue", "cmn_Hans"),
        ("zh-TW", "cmn cmn_Hans cmn_Hant yue", "cmn_Hant"),
        ("sr@latin", "srp_Cyrl srp_Latn", "srp_Latn"),
        ("sr-Latn", "srp_Cyrl", None),
        ("ar", "ara ara_Latn arz", "ara"),
        ("nb", "nl no", "no"),
        ("fr", "frm_Latn frp", None),
    ],
)
def test_the_closest_code(wanted, codes, expected):
    assert closest_code(wanted, codes.split()) == expected


def test_nllbs_codes_are_found_by_two_letters():
    from transformers.models.nllb.tokenization_nllb import FAIRSEQ_LANGUAGE_CODES as CODES

    expected = {"ar": "arb_Arab", "fa": "pes_Arab", "lv": "lvs_Latn", "ms": "zsm_Latn"}
    expected |= {"ja": "jpn_Jpan", "ko": "kor_Hang", "no": "nob_Latn", "zh-HK": "zho_Hant"}
    assert {code: closest_code(code, CODES) for code in expected} == expected
