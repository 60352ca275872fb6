"""The choices of `train`. The command line reads them without loading any stage."""

from typing import Literal

from hybrid_mt.selection.settings import MethodName

JointModelMethod = Literal["none", "in-domain", "concatenation"]
TableMethod = Literal["in-domain", "concatenation"]
LanguageModelMethod = Literal["in-domain", "concatenation"]
SelectionMethod = Literal["none", MethodName]

DEFAULT_TUNING_ITERATIONS = 10
