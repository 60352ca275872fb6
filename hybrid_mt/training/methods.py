"""The choices of `train`. The command line reads them without loading any stage."""

from typing import Literal

from hybrid_mt.nnjm.settings import AdaptationMethod
from hybrid_mt.selection.settings import MethodName
from hybrid_mt.tables.recipe import MethodName as CombinationName

JointModelMethod = Literal["auto", "none", "in-domain", "concatenation", AdaptationMethod]
TableMethod = Literal["auto", "in-domain", "concatenation", CombinationName]
LanguageModelMethod = Literal["auto", "in-domain", "concatenation", "interpolation", "log-linear"]
SelectionMethod = Literal["none", MethodName]

DEFAULT_TUNING_ITERATIONS = 10
MOST_TUNING_ITERATIONS = 999
