import pytest

from hybrid_mt import Memory, Translator
from hybrid_mt.text import TextProcessor, TextSettings
from hybrid_mt.text.capitals import capitalised, is_all_capitals, upper
from hybrid_mt.text.codes.accelerators import without_accelerators
from hybrid_mt.text.codes.finding import with_codes
from hybrid_mt.text.codes.layout import with_wraps
from hybrid_mt.text.segment import Segment
from hybrid_mt.text.sentences import split_sentences
from hybrid_mt.text.typography import Typography
from hybrid_mt.translation.checks import CHECKS, Translated

PAIRS = [
    ("ja", "Open file.", "ファイルを開く。"),
    ("ja", "Save image. Print page.", "画像を保存。ページを印刷。"),
    ("ja", "Save image, then save page.", "画像を保存、次にページを保存。"),
    ("ja", "Delete gzip.", "gzipを削除。"),
    ("ja", "Open PNG", "PNGを開く"),
    ("ja", "Image (page)", "画像（ページ）"),
    ("ja", "Window: %s", "ウィンドウ：%s"),
    ("ja", "Open <b>file</b>.", "<b>ファイル</b>を開く。"),
    ("ja", 'Delete "%s".', "「%s」を削除。"),
    ("ja", "_Open file...", "ファイルを開く(_O)..."),
    ("ja", "Sa&ve", "保存(&V)"),
    ("zh", 'Open "file". Save page.', "打开“文件”。保存页面。"),
    ("zh", "Open file, then open image.", "打开文件，然后打开图像。"),
    ("zh", "Print settings.json.", "打印settings.json。"),
    ("zh", "Open https://example.org/a.", "打开https://example.org/a。"),
]


@pytest.mark.parametrize(("language", "english", "other"), PAIRS)
def test_each_side_gets_its_own_spaces_punctuation_and_accelerators(
    labels, language, english, other
):
    assert labels("en", language).translate(english) == other
    assert labels(language, "en").translate(other) == english


def test_thai_gets_a_space_between_clauses_only(labels):
    line = "Open file, then open image."
    assert labels("en", "th").translate(line) == "เปิดแฟ้ม แล้วเปิดภาพ"


def test_full_width_input_is_translated_as_plain_input_is(labels):
    translate = labels("ja", "en").translate
    assert translate("ＰＮＧを開く。") == "Open PNG."
    assert translate("ページ：１２．５") == translate("ページ: 12.5") == "Page: 12.5"


def test_a_wrapped_sentence_is_wrapped_between_words():
    source = with_codes(Segment(("Open window, then\nopen image.",)), ("en", "zh"))
    first, second = with_wraps(Segment(("打开窗口，然后打开图像。",)), source).text.split("\n")
    assert first + second == "打开窗口，然后打开图像。" and second[:2] in ("然后", "打开")


def test_terms_are_used_in_both_directions(labels):
    assert (
        labels("en", "ja").translate("Open file.", glossary={"file": "電子書類"})
        == "電子書類を開く。"
    )
    assert labels("zh", "en").translate("打开文件。", glossary={"文件": "record"}) == "Open record."


def test_a_long_line_without_spaces_is_cut_up(labels):
    assert labels("zh", "en").translate("打开文件" * 400).lower().count("file") == 400


def test_a_domain_keeps_its_own_habits():
    lines = ["サイズ: 5 です", "形式 (PNG) を GIMP で開く", "はい，そうです。"] * 5
    japanese = TextProcessor.create("ja", target=True)
    japanese.learn_typography(lines)
    assert japanese.detokenise("形式 ( 大 ) : GIMP で , 開く .") == "形式(大): GIMP で，開く。"
    assert (
        Typography.learnt("xx", ["打开文件"]).is_wide and not Typography.learnt("xx", ["a"]).is_wide
    )


@pytest.mark.parametrize(
    ("line", "codes"),
    [
        ("请修改settings.json文件", ["settings.json"]),
        ("每天服用5mg的药", ["5mg"]),
        ("使用--force选项和file_name参数", ["--force", "file_name"]),
        ("3月100個", ["3", "100"]),
        ("打开/home/用户/a.txt文件", ["/home/用户/a.txt"]),
        (
            "请访问https://zh.wikipedia.org/wiki/北京大学。",
            ["https://zh.wikipedia.org/wiki/北京大学"],
        ),
        ("请访问https://example.org/了解更多。", ["https://example.org/"]),
        ("运行`ls -l`命令", ["`ls -l`"]),
        ("这是*重要*的", ["*", "*"]),
    ],
)
def test_codes_are_found_where_words_touch_them(line, codes):
    assert [own.text for own in with_codes(Segment((line,)), ("zh", "en")).codes] == codes


@pytest.mark.parametrize(
    ("language", "first", "second"),
    [
        ("ja", "雨だ。", "gzipを使う。"),
        ("ja", "「雨だ。」と言った。", "家に帰る。"),
        ("ja", "雨だ．", "家に帰る．"),
        ("ja", "雨ですか?", "家に帰る。"),
        ("zh", "他说：“下雨了。”", "我们回家。"),
        ("el", "Τι είναι; ", "Αυτό είναι."),
        ("km", "ផ្លែ។ល។ ហើយ។", "យើងទៅផ្ទះ។"),
        ("hi", "बारिश हो रही है। ", "हम घर जाते हैं।"),
        ("ur", "بارش ہو رہی ہے۔ ", "ہم گھر جاتے ہیں۔"),
        ("hy", "Անձրև է գալիս։ ", "Մենք տուն ենք գնում։"),
        ("am", "ዝናብ እየዘነበ ነው። ", "ወደ ቤት እንሄዳለን።"),
        ("km", "ភ្លៀងហើយ។", "យើងទៅផ្ទះ។"),
        ("my", "မိုးရွာတယ်။ ", "အိမ်ပြန်မယ်။"),
        ("xx", "ዝናብ እየዘነበ ነው። ", "ወደ ቤት እንሄዳለን።"),
    ],
)
def test_sentences_end_at_each_scripts_own_stop(language, first, second):
    segment = with_codes(Segment((first + second,)), (language, "en"))
    assert [own.text for own in split_sentences(segment, language)[::2]] == [first.strip(), second]


@pytest.mark.parametrize(
    "kept",
    [
        *("(~8)", "(_1)", "報告書.docx", "太郎@example.com"),
        *("https://ja.wikipedia.org/wiki/あいさつ", "https://example.com/2020年/report.html"),
        "C:\\Users\\太郎\\data2020年度.xlsx",
    ],
)
def test_east_asian_rules_leave_a_european_sentence_alone(system, kept):
    found = Translator(system).translate(f"Die alte Katze hat die kleine Kiste {kept} gesehen.")
    assert f" {kept}" in found


def test_a_stored_translation_takes_a_full_width_number(labels, tmp_path):
    with Memory.create(tmp_path / "memory", "ja", "en") as memory:
        memory.add("古い画像を25個削除", "Delete 25 old images")
        found = labels("ja", "en").explain("古い画像を３７個削除", memory=memory)
    assert (found.action, found.translation) == ("replaced", "Delete 37 old images")


@pytest.mark.parametrize(
    ("source", "translation", "language", "kinds"),
    [
        ("ファイルを開けません。", "Open files.", "ja", ["doubtful polarity"]),
        ("ファイルを開けません。", "Cannot open the file.", "ja", []),
        ("无法打开文件", "Unable to open the file", "zh", []),
        ("فلا تذهب.", "So go.", "ar", ["doubtful polarity"]),
        ("اذهب.", "Do not go.", "ar", ["doubtful polarity"]),
        ("フォルダーのメタデータ", "Folder metadata", "ja", []),
    ],
)
def test_checks_suit_the_script(source, translation, language, kinds):
    sentence = Translated(Segment((source,)), Segment((translation,)), (language, "en"), True)
    assert [own.partition(":")[0] for check in CHECKS for own in check(sentence)] == kinds


def test_casing_follows_the_language():
    turkish = TextProcessor.create("tr", TextSettings(lowercase=True))
    assert turkish.encode("IŞIK İzmir ISI") == "ışık izmir ısı"
    assert TextProcessor.create("tr").decode("isim") == "İsim"
    assert TextProcessor.create("en", TextSettings(lowercase=True)).encode("IS İ") == "is i̇"
    assert capitalised("ijs", "nl") == "IJs"
    assert upper("καλημέρα café", "el") == "ΚΑΛΗΜΕΡΑ CAFÉ"
    assert not is_all_capitals("HTMLを保存") and not is_all_capitals("ملف HTML")


@pytest.mark.parametrize(
    ("pair", "bare"),
    [
        (("Cu_t", "切り取り (_T)"), ("Cut", "切り取り")),
        (("切り取り(&T)", "Cu&t"), ("切り取り", "Cut")),
        (("_Open", "Ö_ffnen"), ("Open", "Öffnen")),
        (("Set file_name (~8)", "Größe (~8) file_name"), None),
        (("_Open it", "_a_b öffnen"), None),
    ],
)
def test_training_pairs_lose_their_accelerators(pair, bare):
    assert without_accelerators(*pair) == (bare or pair)


@pytest.mark.parametrize(
    ("source", "translation", "languages", "warnings"),
    [
        ("جاء سامي", "سامي came", ("ar", "en"), ["other script: سامي"]),
        ("Пришёл Иван", "Иванが来た", ("ru", "ja"), ["other script: Иван"]),
        ("Пришёл Иван", "Прийшов Иван", ("ru", "uk"), []),
        ("東京", "東京へ", ("zh", "ja"), []),
        ("Der Wert α", "The value α", ("de", "en"), []),
    ],
)
def test_a_word_in_the_sources_script_is_warned_of(source, translation, languages, warnings):
    sentence = Translated(Segment((source,)), Segment((translation,)), languages, True)
    assert [own for check in CHECKS for own in check(sentence) if "script" in own] == warnings
