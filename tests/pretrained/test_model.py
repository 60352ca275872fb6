import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from hybrid_mt import InputError
from hybrid_mt.pretrained.folder import files
from hybrid_mt.pretrained.holes import restored
from hybrid_mt.pretrained.model import Model
from tests.fixtures.pretrained import PAIRS


@pytest.fixture(scope="module")
def t5(t5_small):
    return Model(t5_small, 1)


def texts(lists):
    return [[own.text for own in outputs] for outputs in lists]


def test_the_folder_is_self_contained(tiny_converted, tiny_checkpoint):
    assert sorted(files(tiny_converted)) == sorted(tiny_converted.iterdir())
    for path in files(tiny_converted):
        assert not path.is_symlink()
        assert str(tiny_checkpoint.parent).encode() not in path.read_bytes()


def test_each_damaged_file_is_named(tiny_converted, tmp_path):
    for path in files(shutil.copytree(tiny_converted, tmp_path / "copy")):
        content = path.read_bytes()
        middle = content.index(b"fr") if path.name == "system.json" else len(content) // 2
        for damaged in (content[:middle], content[:middle] + b"X" + content[middle + 1 :], None):
            path.write_bytes(damaged) if damaged else path.unlink()
            with pytest.raises(InputError, match=path.name):
                Model(path.parent, 1)
        path.write_bytes(content)


def test_neighbours_and_threads_do_not_change_a_translation(t5_small):
    model = Model(t5_small, 2)
    sentences = ["Thank you.", "The committee will meet again next week to discuss the budget."]
    sentences += ["", "Thank you.", "Good morning."]
    together = model.translate(sentences)
    with ThreadPoolExecutor(2) as pool:
        alone = [own for (own,) in pool.map(model.translate, ([own] for own in sentences))]
    assert texts(together) == texts(alone)
    assert together[2] == [] and "merci" in together[0][0].text


def test_lists_are_ordered_by_the_mean_score(tiny_converted):
    for outputs in Model(tiny_converted, 1).translate([own for own, _ in PAIRS[:3]], 6):
        means = [own.log_probability / own.length for own in outputs]
        assert len(means) == 6 and means == sorted(means, reverse=True)


def test_a_loop_ends_soon_and_long_input_is_not_cut(tiny_converted):
    model, long = Model(tiny_converted, 1), "The cat sees the dog. " * 30
    assert model.fits("The cat.") and not model.fits(long)
    (looping,), too_long = model.translate(["The cat.", long])
    assert (looping.is_cut, looping.length, too_long) == (True, 36, [])


def test_translating_loads_neither_torch_nor_the_hub(tiny_converted):
    script = (
        "import sys; from hybrid_mt.pretrained.model import Model\n"
        "assert Model(sys.argv[1], 1).translate(['The cat.'])[0]\n"
        "assert not {'torch', 'transformers', 'huggingface_hub'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, tiny_converted], check=True)


@pytest.mark.parametrize(
    ("source", "translation", "expected"),
    [
        ("Copy {0} to {1}.", "Vers ¤1¤, copier ¤0¤.", "Vers {1}, copier {0}."),
        ("{0}{1} <b>x</b>", "¤0¤1¤ ¤b>x¤/b>", "{0}{1} <b>x</b>"),
        ("Hello {name}, hi", "Bonjour ¤nom¤ et salut", "Bonjour {nom} et salut"),
        ("The Œuvre of Łukasz", "L'¤uvre de ¤ukasz", "L'Œuvre de Łukasz"),
        ("At last 東京 won", "¤ la fin ¤ a gagné", "¤ la fin 東京 a gagné"),
        ("At last 東京 won", "¤ la fin il a gagné", "¤ la fin il a gagné"),
        ("The heart of {0}", "Le c¤ur de ¤0¤", "Le c¤ur de {0}"),
        ("The heart {x}", "Le c¤ur", "Le c¤ur"),
        ("if ≥5 or ≤ 10", "si ¤ 10 ou ¤ 5", "si ≤ 10 ou ≥ 5"),
        ("from 東京 to 大阪 now", "depuis ¤ maintenant", "depuis ¤ maintenant"),
    ],
)
def test_holes_are_filled_only_where_the_source_shows_how(source, translation, expected):
    found = restored(translation.replace("¤", "\ufffd"), source, lambda c: c in "{}<ŒŁ東京大阪≥≤")
    assert found == expected.replace("¤", "\ufffd")


def test_t5_gets_back_what_it_cannot_write(t5):
    sentences = ["Delete {0} of {1} files in <b>bold</b>.", "At the end, the heart of the work."]
    sentences += ["Łukasz took 5 µg in 東京.", "The tag </s> ends it."]
    (codes,), (letters,), (names,), (tag,) = texts(t5.translate(sentences))
    assert all(own in codes for own in ("{0}", "{1}", "<b>", "</b>"))
    assert letters.startswith("\ufffd la fin, le c\ufffdur ")
    assert all(own in names for own in ("Łukasz", "5 µg", "東京"))
    assert "</s>" in tag


def test_t5s_unwritable_letters(t5):
    assert set("œŒÀÇ") <= set(t5.unwritable_letters)
    assert not set("éèàçÉAz") & set(t5.unwritable_letters)
