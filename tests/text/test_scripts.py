import pytest


@pytest.mark.parametrize("word", ["مُعَلِّم", "שָׁלוֹם", "हिन्दी", "น้ำ", "x\u0301y", "می\u200cروم", "❤️"])
def test_marks_stay_with_their_word(processor, word):
    assert processor().tokenise(f"({word})") == f"( {word} )"


def test_decomposed_accents_give_the_same_word(processor):
    assert processor("fr").tokenise("l'e\u0301te\u0301") == "l&apos; \xe9t\xe9"


@pytest.mark.parametrize(
    ("raw", "as_source", "as_target"),
    [
        ("مُعَلِّم", "معلم", "معلم"),
        ("جمـــيل", "جميل", "جميل"),
        ("\ufefb\ufe70 \ufedb\ufe98\ufe8e\ufe8f", "لا كتاب", "لا كتاب"),
        ("إلى أين آتي", "الي اين اتي", "إلى أين آتي"),
        ("\ufef7 ا\u0654", "لا ا", "لأ أ"),
        ("٢٠٢٤", "2024", "٢٠٢٤"),
        ("\u200fمدرسة\u202c", "مدرسة", "مدرسة"),
    ],
)
@pytest.mark.parametrize("tokenised", [False, True])
def test_arabic_normalisation(processor, raw, as_source, as_target, tokenised):
    assert processor("ar").tokenise(raw, tokenised=tokenised) == as_source
    assert processor("ar-EG", target=True).tokenise(raw, tokenised=tokenised) == as_target


def test_arabic_punctuation_is_split_off_and_joined_again(processor):
    arabic, line = processor("ar", target=True), "نعم، لا؛ لماذا؟"
    assert arabic.tokenise(line) == "نعم ، لا ؛ لماذا ؟"
    assert arabic.decode(arabic.encode(line)) == line
