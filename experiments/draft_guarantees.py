"""Whether a system keeps numbers, codes, polarity and terms as well with its drafts as without."""

import argparse
import shlex
from dataclasses import dataclass
from pathlib import Path

from drafts import NINE, first
from guarantees import Bench, broken_roles, other_digits, wrong_polarity
from processes import HYBRID_MT
from terms import contrary_cases, report


@dataclass(frozen=True)
class WithOptions(Bench):
    options: tuple[str, ...] = ()

    def run(self, *arguments: object, stdin: str = "") -> str:
        more = self.options if arguments[0] == "translate" else ()
        return super().run(*arguments, *more, stdin=stdin)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds en-fr, formats and terms")
    parser.add_argument("system", type=Path, help="from English into French")
    parser.add_argument("--program", type=shlex.split, default=HYBRID_MT, help="another hybrid-mt")
    given = parser.parse_args()
    data, system = given.data, given.system
    lines = [line for line, _ in first(data / "en-fr", [*NINE, "news"], "test", 300)]
    cases = list(contrary_cases(data, "test"))
    for title, options in ("Without drafts", ("--no-drafts",)), ("With drafts", ()):
        bench = WithOptions(given.program, data, system.parent, "test", options)
        print(title)
        print("Other digits:", other_digits(bench, system, lines))
        print("Polarity:", wrong_polarity(bench, system, "en-fr/kde", "en", "fr"))
        print("Broken roles:", broken_roles(bench, system))
        glossary = f"--glossary={data}/terms/contrary.en-fr.csv"
        found = bench.translated(system, [own.source for own in cases], glossary)
        report("Contrary terms", cases, found, "fr")


if __name__ == "__main__":
    main()
