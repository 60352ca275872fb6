"""The TED task: German-English talks, with every other domain as out-of-domain text."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from xopen import xopen

from hybrid_mt.alignment import align
from hybrid_mt.nnjm import AlignedFiles, JointScorer, write_examples
from hybrid_mt.text import TextProcessor, TextSettings

RESULTS = Path(__file__).with_name("results") / "ted"

_LANGUAGES = ("de", "en")


@dataclass(frozen=True)
class TedTask:
    data: Path  # The folder de-en.

    @property
    def in_domain(self) -> Path:
        return self.data / "ted-tok-lc/train"

    @property
    def pool(self) -> list[Path]:
        domains = sorted(path.parent for path in self.data.glob("*/train.de.gz"))
        return [domain / "train" for domain in domains if not domain.name.startswith("ted")]

    def training_options(self) -> dict[str, Any]:
        corpora = [self.in_domain, *self.pool]
        return {
            "in_domain": self.in_domain,
            "out_domain": self.pool,
            "dev": self.data / "ted/dev",
            "tokenised": [corpus for corpus in corpora if "-tok" in corpus.parent.name],
            "lowercase": True,
        }

    def lines(self, split: str, language: str) -> list[str]:
        return _lines(self.data / "ted" / split, language)

    def test_perplexity(self, model: Path, folder: Path) -> float:
        """With the softmax, over the target words that the model knows."""
        scorer, ngrams = JointScorer(model), self._test_ngrams(folder)
        scores = np.concatenate(list(scorer.score_file(ngrams, normalise=True)))
        words = scorer.target_ids([line.split()[-1] for line in ngrams.read_text().splitlines()])
        known = ~np.isin(words, scorer.target_ids(["<unk>", "<unk_o>"]))
        return float(np.exp(-scores[known].mean()))

    def _test_ngrams(self, folder: Path) -> Path:
        """The test set is aligned together with the in-domain text, once for all models."""
        ngrams = folder / "test.ngrams"
        if ngrams.exists():
            return ngrams
        test = AlignedFiles(*(folder / f"test.{name}" for name in AlignedFiles._fields))
        whole = AlignedFiles(*(folder / f"whole.{name}" for name in AlignedFiles._fields))
        for side, language in enumerate(_LANGUAGES):
            encode = TextProcessor.create(language, TextSettings(lowercase=True)).encode
            lines = [encode(line) + "\n" for line in self.lines("test", language)]
            Path(test[side]).write_text("".join(lines))
            own = (encode(line, tokenised=True) + "\n" for line in _lines(self.in_domain, language))
            Path(whole[side]).write_text("".join([*lines, *own]))
        align(*whole, overwrite=True)
        links = Path(whole.links).read_text().splitlines(keepends=True)
        Path(test.links).write_text("".join(links[: len(lines)]))
        write_examples(test, ngrams)
        return ngrams


def _lines(prefix: Path, language: str) -> list[str]:
    with xopen(f"{prefix}.{language}.gz", "rb") as file:
        return [line.decode().strip() for line in file]
