import random

import pytest

import hybrid_mt
from hybrid_mt.nnjm import JointModelSettings

NOUNS = {"Katze": "cat", "Maus": "mouse", "Frau": "woman", "Tür": "door", "Uhr": "clock"}
NOUNS |= {"Blume": "flower", "Lampe": "lamp", "Tasse": "cup", "Gabel": "fork", "Kiste": "box"}
ADJECTIVES = {"rote": "red", "kleine": "small", "alte": "old", "neue": "new", "gute": "good"}
VERBS = {"gesehen": "seen", "gefunden": "found", "gekauft": "bought", "gemalt": "painted"}


def _toy_pairs(count, seed, nouns=NOUNS):
    """A sliver of German, whose participle moves to the end."""
    rng = random.Random(seed)

    def noun_phrase():
        words = [("die", "the")]
        words += rng.sample(sorted(ADJECTIVES.items()), rng.randint(0, 1))
        words.append(rng.choice(sorted(nouns.items())))
        return [" ".join(side) for side in zip(*words, strict=True)]

    pairs = []
    for _ in range(count):
        subject, thing, verb = noun_phrase(), noun_phrase(), rng.choice(sorted(VERBS.items()))
        german = f"D{subject[0][1:]} hat {thing[0]} {verb[0]}."
        pairs.append((german, f"T{subject[1][1:]} has {verb[1]} {thing[1]}."))
    return pairs


def _write_corpus(prefix, pairs):
    for language, lines in zip(("de", "en"), zip(*pairs, strict=True), strict=True):
        prefix.with_suffix(f".{language}").write_text("".join(f"{line}\n" for line in lines))
    return prefix


@pytest.fixture(scope="session")
def toy_pairs():
    return _toy_pairs


@pytest.fixture(scope="session")
def write_corpus():
    return _write_corpus


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    syntax = [("Drücke [ok] oder a|b ||| <s>", "Press [ok] or a|b ||| <s>")] * 5
    # Translators drop and swap placeholders; a system must not learn to.
    placeholders = [("Die %s hat die Uhr gesehen.", "The %d has seen the clock.")] * 5
    folder = tmp_path_factory.mktemp("corpus")
    return _write_corpus(folder / "train", _toy_pairs(700, 0) + syntax + placeholders)


@pytest.fixture(scope="session")
def system(tmp_path_factory, corpus):
    out = tmp_path_factory.mktemp("trained") / "system"
    settings = JointModelSettings(embedding=16, hidden=32, epochs=3)
    hybrid_mt.train(
        "de", "en", in_domain=corpus, out=out, nnjm_settings=settings, tuning_iterations=3
    )
    return out
