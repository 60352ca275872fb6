import pytest

import hybrid_mt

HEAD = """title = "Toys"
source = "de"
target = "en"
seeds = [1]
tuning_iterations = 1

[corpora]
in_domain = ["own/train"]
out_domain = ["*/train"]
dev = ["own/dev"]
test = ["own/test"]

[systems]
"""


class Study:
    """A folder with corpora and a study's file, whose results and work go there too."""

    def __init__(self, folder):
        self.folder, self.file, self.results = folder, folder / "toys.toml", folder / "results"

    def write(self, systems, *changes):
        """Each change replaces a piece of the file."""
        text = HEAD + systems
        for old, new in changes:
            assert old in text
            text = text.replace(old, new)
        self.file.write_text(text, encoding="utf-8")
        return self

    def run(self, **options):
        places = {"data": self.folder, "results": self.results, "work": self.folder / "work"}
        return hybrid_mt.study(self.file, **places | {"threads": 1, "device": "cpu"} | options)

    def error(self, **options):
        """What is refused must change nothing."""
        before = self.stored()
        with pytest.raises(hybrid_mt.InputError) as refusal:
            self.run(**options)
        assert self.stored() == before
        return str(refusal.value)

    def stored(self):
        return {path.name: path.read_bytes() for path in self.results.glob("*")}

    def lines(self, name):
        return (self.folder / name).read_text(encoding="utf-8").removesuffix("\n").split("\n")

    def save(self, name, lines):
        (self.folder / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


@pytest.fixture(scope="session")
def new_study(tmp_path_factory, toy_pairs, write_corpus):
    """Three domains. In `own`, two nouns have other translations than in `near` and `far`."""

    def make():
        folder, used = tmp_path_factory.mktemp("study"), set()
        own = {"Katze": "lamp", "Uhr": "fork", "Tür": "door"}
        for number, domain in enumerate(["own", "near", "far"]):
            (folder / domain).mkdir()
            sizes = {"train": 60 if domain == "own" else 150, "dev": 20, "test": 30}
            for seed, (split, size) in enumerate(sizes.items(), 3 * number):
                drawn = toy_pairs(400, seed, own) if domain == "own" else toy_pairs(400, seed)
                pairs = [pair for pair in dict.fromkeys(drawn) if used.isdisjoint(pair)][:size]
                used.update(*pairs)
                write_corpus(folder / domain / split, pairs)
        return Study(folder)

    return make


@pytest.fixture
def study(new_study):
    return new_study()


@pytest.fixture
def two_engines(study):
    """A study that trains nothing: one engine is right, and the other drops the adjectives."""
    right = study.lines("own/test.en")
    study.save("right.en", right)
    adjectives = {"red", "small", "old", "new", "good"}
    terse = (" ".join(word for word in line.split() if word not in adjectives) for line in right)
    study.save("terse.en", terse)
    return study.write("""right = { translations = "right.en" }
terse = { translations = "terse.en" }

[[comparisons]]
title = "Engines"
baseline = "terse"
systems = ["right"]
""")
