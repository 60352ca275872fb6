import json
from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

from hybrid_mt.cli import options


def evaluate(
    hypotheses: Annotated[
        list[str], Argument(metavar="HYPOTHESIS...", help="Translations; - is standard input.")
    ],
    reference: Annotated[
        list[str] | None, Option("--reference", "-r", metavar="FILE", help="Repeat for several.")
    ] = None,
    metric: Annotated[
        list[str] | None,
        Option("--metric", "-m", metavar="bleu|chrf|ter", show_default="all", help="Repeatable."),
    ] = None,
    lowercase: Annotated[bool, Option("--lowercase", help="Ignore case.")] = False,
    glossary: options.Glossaries = None,
    source: Annotated[
        str | None, Option(metavar="FILE", help="The text that was translated, for --glossary.")
    ] = None,
    source_language: Annotated[
        str | None, Option("--source-language", "-s", metavar="LANG", help="For --glossary.")
    ] = None,
    target: Annotated[
        str | None, Option("--target", "-t", metavar="LANG", help="It chooses the tokeniser.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print a JSON list of scores.")] = False,
    encoding: Annotated[str, Option(help="Of the references; hypotheses are UTF-8.")] = "utf-8",
) -> None:
    """Score translations with sacrebleu, and by the share of a glossary's terms that they use."""
    from hybrid_mt.evaluation import metrics

    scores = metrics.evaluate(
        hypotheses,
        references=reference or (),
        metrics=metric or metrics.METRICS,
        lowercase=lowercase,
        encoding=encoding,
        glossary=glossary or None,
        source=source,
        source_language=source_language,
        target=target,
    )
    if as_json:
        print(json.dumps([asdict(score) for score in scores], indent=2))
        return
    width = max(len(score.hypothesis) for score in scores)
    for score in scores:
        name = score.metric.ljust(5 if glossary else 4)
        print(f"{score.hypothesis:{width}}  {name} {score.score:6.2f}  {score.signature}")
