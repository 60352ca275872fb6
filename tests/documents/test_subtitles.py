"""SRT and WebVTT, with pysubs2 as another reader."""

import html
import random
import re

import pysubs2
import pytest
from lxml import etree

from hybrid_mt import InputError
from tests.fixtures.documents import filled, shout, texts_like_syntax


def subtitles(kind, *cues, seconds=2):
    def time(at):
        return f"00:{at // 60:02}:{at % 60:02}{',' if kind == 'srt' else '.'}000"

    blocks = (
        f"{n + 1}\n{time(n * seconds)} --> {time(n * seconds + 1)}\n{cue}\n\n"
        for n, cue in enumerate(cues)
    )
    return "WEBVTT\n\n" * (kind == "vtt") + "".join(blocks)


def segments(text, kind="srt"):
    found = []
    filled(kind, text, lambda own: found.append(own.text) or own.parts)
    return found


@pytest.mark.parametrize(
    ("cues", "wanted"),
    [
        (
            ["I think that\nwe should", "go to", "Paris now.", "Yes."],
            ["I think that we should go to Paris now.", "Yes."],
        ),
        (["<i>It was</i>\n<i>a dark</i>", "{\\an8}<i>night.</i>"], ["It was a dark night."]),
        (["It was <b>very</b>\n<i>dark</i>"], ["It was <b>very</b> <i>dark</i>"]),
        (["- Who is it\n- It is", "only me."], ["Who is it", "It is only me."]),
        (
            ["I want to...", "...go home.", "Well...", "Go."],
            ["I want to go home.", "Well...", "Go."],
        ),
        (
            ["[door opens]\nJOHN: Come in", "♪ la la ♪"],
            ["[door opens]", "Come in", "la la", "JOHN"],
        ),
        (["Chapter one", "The end of the road."], ["Chapter one", "The end of the road."]),
        (["今日は\n天気が", "いいです。"], ["今日は天気がいいです。"]),
    ],
)
def test_a_sentence_is_translated_as_one(cues, wanted):
    assert segments(subtitles("srt", *cues)) == wanted


@pytest.mark.parametrize(
    ("cues", "wanted"),
    [
        (["CHAPTER ONE: THE HOUSE"], ["CHAPITRE UN: LA MAISON"]),
        (["WARNING:", "- <i>OLD MAN: Go.</i>"], ["ATTENTION:", "- <i>VIEIL HOMME: Va.</i>"]),
        (["Go.\nOLD MAN:\nGo."], ["Va.\nVIEIL HOMME:\nVa."]),
        (["<i>OLD MAN: Go</i> on."], ["<i>OLD MAN: Go</i> on."]),
        (["BILL: Go.", "Thanks, Bill."], ["BILL: Va.", "Thanks, Bill."]),
        (["BILL: Go.", "Pay the Bill."], ["FACTURE: Va.", "Pay the Bill."]),
        (["WALTER: Go.", "MR. BILL: Go."], ["WALTER: Va.", "MR. BILL: Va."]),
    ],
)
@pytest.mark.parametrize("kind", ["srt", "vtt"])
def test_a_label_is_a_text_of_its_own_and_a_name_stays(kind, cues, wanted):
    french = {
        "CHAPTER ONE": "CHAPITRE UN",
        "THE HOUSE": "LA MAISON",
        "WARNING": "ATTENTION :",
        "OLD MAN": "VIEIL HOMME",
        "BILL": "FACTURE",
        "MR. BILL": "M. FACTURE",
        "WALTER": "LES GENS DE WALTER",
        "Go.": "Va.",
    }

    def rewrite(own):
        return [french[own.text]] if own.text in french else own.parts

    assert filled(kind, subtitles(kind, *cues), rewrite) == subtitles(kind, *wanted)


@pytest.mark.parametrize("text", ["", "\n", "\ufeff"])
@pytest.mark.parametrize("kind", ["srt", "vtt"])
def test_an_empty_file_stays_empty(kind, text):
    assert filled(kind, text, shout) == text


def test_a_long_pause_or_another_voice_ends_a_sentence():
    assert segments(subtitles("srt", "so we", "went", seconds=9)) == ["so we", "went"]
    assert segments(subtitles("vtt", "<v A>so we", "<v B>went"), "vtt") == ["so we", "went"]
    assert segments(subtitles("vtt", "<v A>so we", "<v A>went"), "vtt") == ["so we went"]


@pytest.mark.parametrize(
    ("cues", "translation", "wanted"),
    [
        (
            ["If you want,", "we can go now."],
            "Si tu le veux bien, partons !",
            ["Si tu le veux bien,", "partons !"],
        ),
        (
            ["I want to...", "...go home."],
            "Je veux bien rentrer.",
            ["Je veux bien...", "...rentrer."],
        ),
        (["<i>thank</i>\n<i>you</i>", "so much"], "merci", ["<i>merci</i><i></i>", "merci"]),
        (["Today the", "sun shines."], "今日は、太陽が輝く。", ["今日は、", "太陽が輝く。"]),
    ],
)
def test_a_translation_is_shared_out(cues, translation, wanted):
    assert filled("srt", subtitles("srt", *cues), lambda _: [translation]) == subtitles(
        "srt", *wanted
    )


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_webvtt_changes_only_in_its_speech(line_end):
    text = (
        "WEBVTT - a title\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nNOTE a --> b\nmore\n\n"
        "a name\n00:01.000 --> 00:02.000 align:start\n<v.loud Ann>word &amp; <c.red>word</c>.</v>\n"
        "<v Bob>- word <00:01.500>word\n\n00:03.000 --> 00:04.000\n\n"
        '00:05.000 --> 00:06.000\n{"data": 1}\n\n00:07.000 --> 00:08.000\n \nword'
    ).replace("\n", line_end)
    assert filled("vtt", text, shout) == text.replace("word", "WORD")


def test_srt_as_people_save_it():
    text = (
        "\n00:00:01.5 --> 0:00:02,000 X1:1\nword.\n\nword.\n2\n00:00:03,000-->00:00:04,000\n7 word "
    )
    assert filled("srt", text, shout) == text.replace("word", "WORD")


@pytest.mark.parametrize("kind", ["srt", "vtt"])
def test_any_translation_stays_the_text_of_its_cues(kind):
    text = subtitles(kind, "-MAN: one two\nthree four", "five six.", "7")
    times = [(own.start, own.end) for own in pysubs2.SSAFile.from_string(text, kind)]
    for translation in texts_like_syntax(300):
        found = filled(kind, text, lambda own, t=translation: [t] if own.text != "7" else own.parts)
        assert [(own.start, own.end) for own in pysubs2.SSAFile.from_string(found, kind)] == times
        assert found.count("-->") == 3 and len(re.findall(r"\n\s*\n", found)) == text.count("\n\n")
        assert "<b>" not in found and (kind == "vtt" or "{\\an8}" not in found)
        if kind == "vtt":
            assert all(own in html.unescape(found) for own in re.findall("&amp;|<b>", translation))


def test_styles_stay_on_their_words_wherever_the_cuts_fall():
    chance = random.Random(2)
    text = subtitles("vtt", "one <b>two <i>three</i></b>\nfour", "five <u>six</u> seven.")

    def rewrite(segment):
        style = []
        for part in segment.parts:
            if isinstance(part, str):
                word = "x" + "".join(style)
                yield re.sub(r"\w+", " ".join([word] * chance.randint(1, 5)), part)
            else:
                style = style[:-1] if "/" in part.text else [*style, part.text[1]]
                yield part

    for _ in range(50):
        for cue in re.findall(r"000\n(.*?)\n\n", filled("vtt", text, rewrite), re.S):
            for run in etree.fromstring(f"<p>{cue}</p>").xpath("//text()"):
                holder = run.getparent().getparent() if run.is_tail else run.getparent()
                style = "".join(own.tag for own in holder.xpath("ancestor-or-self::*")[1:])
                assert set(re.findall(r"\w+", run)) <= {f"x{style}"}


@pytest.mark.parametrize(
    ("kind", "text", "error"),
    [
        ("srt", "Only prose.", "line 1: this is not SRT"),
        ("srt", subtitles("srt", "a") + "2\n00:00:0x,000 --> 00:", "line 6: damaged SRT"),
        ("srt", subtitles("srt", "a") + "2\n00:00:03,000 --> 00", "line 6: damaged SRT"),
        ("vtt", subtitles("srt", "a"), "line 1: this is not WebVTT"),
        ("vtt", "WEBVTT\n\n00:01.000 --> soon\na", "line 3: damaged WebVTT"),
    ],
    ids=range(5),
)
def test_damage_is_refused_with_its_place(kind, text, error):
    with pytest.raises(InputError, match=error):
        filled(kind, text, shout)
