"""What a system is given besides the corpora: a glossary, another engine's text, or a model."""

from dataclasses import dataclass, field
from os.path import normpath
from pathlib import Path
from typing import Self

from hybrid_mt.corpus.formats import read_corpus, require_one_language
from hybrid_mt.corpus.lines import one_line, read_lines
from hybrid_mt.corpus.segments import is_segment_file, read_versions
from hybrid_mt.errors import InputError
from hybrid_mt.glossary.glossary import Glossary
from hybrid_mt.runtime.work import file_digest
from hybrid_mt.studies.corpora import Corpora
from hybrid_mt.studies.fingerprints import digest, folder_digest
from hybrid_mt.studies.plan import Files, Plan


@dataclass
class Inputs:
    glossary: Glossary | None = None
    # The drafts or translations of each corpus, with one line for each of its sentences.
    texts: dict[str, list[str]] = field(default_factory=dict)
    model: str | None = None  # A pretrained model's folder or name.
    digests: dict[str, str] = field(default_factory=dict)  # By the name in the study's file.

    @classmethod
    def read(cls, plan: Plan, corpora: Corpora, name: str) -> Self:
        inputs, system = cls(), plan.system(name)
        for key, given in system:
            try:
                if key == "glossary" and (files := glossary_files(plan, name)):
                    inputs.glossary = read_glossary(plan, corpora.folder, files)
                    for file in files:
                        inputs.digests[file] = digest(file_digest(corpora.folder / file))
                elif key in ("drafts", "translations") and isinstance(given, str | dict):
                    inputs._read_texts(plan, corpora, given)
                elif key in ("pretrained", "model") and given:
                    inputs._find_model(corpora.folder, given)
            except InputError as error:
                raise plan.fault(("systems", name, key), error.marked) from None
        return inputs

    def _read_texts(self, plan: Plan, corpora: Corpora, given: Files) -> None:
        tests, devs = corpora.names["test"], corpora.names["dev"]
        if isinstance(given, str):
            if len(tests) > 1:
                raise InputError(
                    f'give a file for each test set, as in {{ "{tests[0]}" = "FILE" }}'
                )
            given = {tests[0]: given}
        files = {normpath(corpus): name for corpus, name in given.items()}
        for corpus in files:
            if corpus not in tests + devs:
                choice = ", ".join(tests + devs)
                raise InputError(f"{corpus} is no test or dev set; choose from {choice}")
        for corpus in tests + (devs if files.keys() & set(devs) else []):
            if corpus not in files:
                raise InputError(f"there is no file for {corpus}")
            self.texts[corpus] = _lines(plan, corpora, corpus, _file(corpora.folder, files[corpus]))
            self.digests[files[corpus]] = digest(self.texts[corpus])

    def _find_model(self, folder: Path, given: str) -> None:
        self.model = str(folder / given) if (folder / given).is_dir() else given
        if Path(self.model).is_dir():
            self.digests[given] = folder_digest(Path(self.model))


def glossary_files(plan: Plan, name: str) -> list[str]:
    given = getattr(plan.system(name), "glossary", [])
    return [given] if isinstance(given, str) else given


def read_glossary(plan: Plan, folder: Path, files: list[str]) -> Glossary:
    return Glossary.read([_file(folder, name) for name in files], *plan.languages)


def _file(folder: Path, name: str) -> Path:
    if not (folder / name).is_file():
        raise InputError.at(folder / name, None, "no such file")
    return folder / name


def _lines(plan: Plan, corpora: Corpora, corpus: str, path: Path) -> list[str]:
    """The file follows the whole corpus, and the study leaves out pairs with an empty side."""
    require_one_language(path)
    if is_segment_file(path, "utf-8"):
        lines = read_versions(path, "utf-8", "hyp")[0]
    else:
        lines = list(read_lines(path, advice="save the file as UTF-8"))
    pairs = list(read_corpus(corpora.folder / corpus, *plan.languages, with_empty=True))
    limit = corpora.limit(corpus)
    rows = [row for row, pair in enumerate(pairs) if all(map(str.strip, pair))][:limit]
    sizes = {len(pairs), rows[-1] + 1} if limit and rows else {len(pairs)}
    if len(lines) not in sizes:
        counts = f"it has {len(lines):,} lines, and {corpus} has {len(pairs):,} pairs"
        raise InputError.at(path, None, f"{counts}; give one line for each, blank or not")
    if not any(lines[row].strip() for row in rows):
        raise InputError.at(path, None, "all its lines are blank")
    return [one_line(lines[row]).strip() for row in rows]
