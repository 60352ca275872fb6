"""How many of each glossary's terms every system uses, with that glossary or without it."""

import logging
from pathlib import Path

from hybrid_mt.evaluation.terms import TermCounter
from hybrid_mt.glossary.glossary import Glossary
from hybrid_mt.studies.inputs import glossary_files, read_glossary
from hybrid_mt.studies.plan import Plan
from hybrid_mt.studies.results import Results
from hybrid_mt.studies.task import Task, references, sources

log = logging.getLogger(__name__)


def glossaries_of(plan: Plan, folder: Path) -> dict[str, Glossary]:
    """Of all the study's systems, by the names of their files."""
    given = {", ".join(own): own for name in plan.systems if (own := glossary_files(plan, name))}
    return {label: read_glossary(plan, folder, files) for label, files in given.items()}


def count_terms(glossaries: dict[str, Glossary], task: Task, results: Results) -> None:
    """The counts are stored, so that a report needs no glossary."""
    if not glossaries and not results.terms():
        return
    rows = [row for row, own in enumerate(task.test) if own.domain not in task.corpora.controls]
    counted, stored = [task.test[row] for row in rows], {}
    for label, glossary in glossaries.items():
        counter = TermCounter(glossary, sources(counted))
        if not counter.total:
            log.warning("%s: the test set has none of its terms", label)
        used: dict[str, list[int]] = {}
        for name in task.plan.systems:
            for seed in results.record(name)["dev_bleu"]:
                if lines := results.text(f"{name}.{seed}.translation", len(task.test)):
                    used.setdefault(name, []).append(counter.counts([lines[at] for at in rows])[0])
        in_reference = counter.counts(references(counted))[0]
        stored[label] = {"terms": counter.total, "reference": in_reference, "used": used}
    results.save("study.terms", {"glossaries": stored})
