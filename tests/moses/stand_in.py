"""Speaks Moses's command line and n-best format, with our own decoder behind it."""

import argparse
import sys

from hybrid_mt import Translator

parser = argparse.ArgumentParser()
parser.add_argument("-f")
parser.add_argument("-n-best-list", nargs=3)
arguments, _ = parser.parse_known_args()
translator = Translator(arguments.f, pop_limit=200)
for number, line in enumerate(sys.stdin):
    for entry in translator.n_best(line.replace("<wall />", ""), int(arguments.n_best_list[1])):
        fields = "".join(
            f" {name}= " + " ".join(f"{value:g}" for value in values)
            for name, values in entry.features.items()
        )
        print(f"{number} ||| {entry.text}  |||{fields} ||| {entry.score:g}", flush=True)
