import json

import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

from hybrid_mt import Glossary, Memory, evaluate
from hybrid_mt._native import Lines
from hybrid_mt.corpus.batches import Batch
from hybrid_mt.pools.words import in_words, splitter
from hybrid_mt.text import TextProcessor
from hybrid_mt.text.segment import Segment

WORDS = {
    "zh": "我们 喜欢 学习 中文",
    "ja": "私 は 東京 の 大学 に 行く",
    "th": "ฉัน ชอบ กิน ข้าว",
    "lo": "ຂ້ອຍ ຮັກ ພາສາ ລາວ",
    "km": "ខ្ញុំ ស្រលាញ់ អ្នក",
    "my": "ကျွန်တော် မြန်မာ စကားပြော တယ်",
}


@pytest.mark.parametrize("gap", ["", " ", "\u3000", "\u200b"])
@pytest.mark.parametrize("script", WORDS)
@pytest.mark.parametrize("code", [None, "en", "xx"])
def test_any_spacing_and_any_language_code_give_the_same_words(script, gap, code):
    line = WORDS[script].replace(" ", gap)
    for target in False, True:
        assert TextProcessor.create(code or script, target=target).tokenise(line) == WORDS[script]


@given(st.lists(st.sampled_from([*" ".join(WORDS.values()).split(), *"。、，（）a5 ー", "%s"])))
def test_segmented_text_is_segmented_alike_and_loses_no_letter(pieces):
    line, japanese = "".join(pieces), TextProcessor.create("ja")
    tokens = japanese.tokenise(line)
    assert japanese.tokenise(tokens) == tokens
    assert [*filter(str.isalnum, tokens)] == [*filter(str.isalnum, line)]


@pytest.mark.parametrize(
    ("odd", "plain"),
    [
        ("ＰＤＦを１２．５％に", "PDFを12.5%に"),
        ("ﾃﾞｰﾀを保存｡", "データを保存。"),
        ("１，０００円（税込）", "1,000円 (税込)"),
        ("時刻：１２：３０", "時刻: 12:30"),
    ],
)
def test_other_widths_give_the_same_words(odd, plain):
    japanese = TextProcessor.create("ja")
    assert japanese.tokenise(odd) == japanese.tokenise(plain)


@pytest.mark.parametrize(
    ("line", "tokens"),
    [
        (
            '<a title="東京の大学">大学</a>',
            "&lt;a&#32;title=&quot;東京の大学&quot;&gt; 大学 &lt;/a&gt;",
        ),
        ("ดูhttps://example.orgก่อน", "ดู https://example.org ก่อน"),
        ("用GIMP打开%s文件", "用 GIMP 打开 %s 文件"),
    ],
)
def test_protected_tokens_and_latin_words_stay_whole(line, tokens):
    assert TextProcessor.create("zh").tokenise(line) == tokens


def test_thai_keeps_the_spaces_between_its_phrases():
    thai, line = TextProcessor.create("th", target=True), "ฉันชอบกินข้าว เขาชอบดื่มน้ำ"
    assert thai.decode(thai.encode(line)) == line


def test_a_memory_finds_a_sentence_that_differs_in_a_word(tmp_path):
    with Memory.create(tmp_path / "memory", "zh", "en") as memory:
        memory.add("我们喜欢在家里学习中文", "We like to study Chinese at home")
        memory.add("他们不去学校", "They do not go to school")
        (match,) = memory.search("我们喜欢在家里学习历史")
    assert match.target.startswith("We like") and match.similarity > 0.6


@pytest.mark.parametrize(
    ("term", "line", "count"),
    [
        ("京都", "東京都に行く", 0),
        ("京都", "京都に行く", 1),
        ("ログ", "ダイアログのログ", 1),
        ("ウィンドウ", "ウィンドウサイズ", 1),
        ("ＣＰＵ", "CPUを開く", 1),
    ],
)
def test_a_term_is_not_found_inside_a_word(term, line, count):
    assert len(Glossary.of({term: "x"}, "ja", "en").demands(Segment((line,))).uses) == count


def test_selection_reads_the_same_words():
    text = "".join(f"{own.replace(' ', '')}\n" for own in WORDS.values())
    (lines,) = in_words(Batch((Lines(text),))).sides
    assert splitter().word_counts(lines).tolist() == [len(own.split()) for own in WORDS.values()]


@pytest.mark.parametrize("is_named", [True, False])
@pytest.mark.parametrize(("language", "tokeniser"), [("zh", "zh"), ("ja", "char"), ("th", "char")])
def test_scores_use_the_targets_tokeniser(tmp_path, cli, language, tokeniser, is_named):
    words = WORDS[language].split()
    reference, output = "".join(words), "".join(words[:-1])
    for name, line in ("reference", reference), ("output", output):
        (tmp_path / name).write_text(line + "\n", encoding="utf-8")
    files = tmp_path / "reference", tmp_path / "output"
    if is_named:
        found = json.loads(cli("evaluate", "-t", language, "--json", "-r", *files).stdout)
    else:
        found = list(map(vars, evaluate(files[1], references=files[0])))
    bleu, _, ter = (own["score"] for own in found)
    assert 0 < bleu == sacrebleu.corpus_bleu([output], [[reference]], tokenize=tokeniser).score
    assert ter == pytest.approx(100 / len(words))
