import json
from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option


def evaluate(
    hypotheses: Annotated[
        list[str], Argument(metavar="HYPOTHESIS...", help="Translations; - is standard input.")
    ],
    reference: Annotated[
        list[str], Option("--reference", "-r", metavar="FILE", help="Repeat for several.")
    ],
    metric: Annotated[
        list[str] | None,
        Option("--metric", "-m", metavar="bleu|chrf|ter", show_default="all", help="Repeatable."),
    ] = None,
    lowercase: Annotated[bool, Option("--lowercase", help="Ignore case.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print a JSON list of scores.")] = False,
    encoding: Annotated[str, Option(help="Of the references; hypotheses are UTF-8.")] = "utf-8",
) -> None:
    """Score translations with sacrebleu."""
    from hybrid_mt.evaluation import metrics

    scores = metrics.evaluate(
        hypotheses,
        references=reference,
        metrics=metric or metrics.METRICS,
        lowercase=lowercase,
        encoding=encoding,
    )
    if as_json:
        print(json.dumps([asdict(score) for score in scores], indent=2))
        return
    width = max(len(score.hypothesis) for score in scores)
    for score in scores:
        print(f"{score.hypothesis:{width}}  {score.metric:4} {score.score:6.2f}  {score.signature}")
