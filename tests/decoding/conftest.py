import random

import pytest

from hybrid_mt.lm import train_lm

INI = """\
[input-factors]
0
[mapping]
0 T 0
[distortion-limit]
{distortion_limit}
[feature]
UnknownWordPenalty
WordPenalty
PhrasePenalty
PhraseDictionaryMemory name=TM num-features=2 path=table table-limit=0
LexicalReordering name=LR num-features=6 type=wbe-msd-bidirectional-fe-allff path=reordering
Distortion
KENLM name=LM0 path=lm0.arpa
KENLM name=LM1 path=lm1.arpa
[weight]
WordPenalty0= -0.9
PhrasePenalty0= 0.15
TM= 0.21 0.37
LR= 0.31 0.22 0.27 0.18 0.25 0.33
Distortion0= 0.08
LM0= 0.5
LM1= 0.2
"""


class ToyModel:
    """Random tables over the source words a to d, and the moses.ini that runs them."""

    def __init__(self, folder, seed, distortion_limit=3):
        rng = random.Random(seed)

        def phrase(words, longest):
            return " ".join(rng.choices(words, k=rng.randint(1, longest)))

        def probabilities(count):
            return [round(rng.uniform(0.01, 1), 4) for _ in range(count)]

        sources = [*"aabbc", *(phrase("abcd", 3) for _ in range(14))]
        self.table = {(source, phrase("vwxyz", 2)): probabilities(2) for source in sources}
        self.reordering = {pair: probabilities(6) for pair in self.table if rng.random() < 0.8}
        for name, table in {"table": self.table, "reordering": self.reordering}.items():
            rows = [(*pair, " ".join(map(str, scores))) for pair, scores in table.items()]
            (folder / name).write_text("".join(" ||| ".join(row) + "\n" for row in rows))
        for index, order in enumerate([3, 2]):
            text = folder / f"lm{index}.txt"
            text.write_text("".join(phrase("vwxy", 6) + "\n" for _ in range(30)))
            train_lm(text, folder / f"lm{index}.arpa", order=order)
        self.ini = folder / "moses.ini"
        self.ini.write_text(INI.format(distortion_limit=distortion_limit))

    def edit(self, old, new):
        text = self.ini.read_text()
        assert old in text
        self.ini.write_text(text.replace(old, new, 1))


@pytest.fixture
def toy_model(tmp_path):
    return lambda seed=0, **settings: ToyModel(tmp_path, seed, **settings)
