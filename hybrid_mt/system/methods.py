"""The choices of `train`. The command line reads them without loading any stage."""

from typing import Literal

JointModelMethod = Literal["none", "in-domain", "concatenation"]
TableMethod = Literal["in-domain", "concatenation"]
LanguageModelMethod = Literal["in-domain", "concatenation"]

DEFAULT_TUNING_ITERATIONS = 10
