"""The neural network joint model. Importing this package loads neither torch nor numpy."""

from hybrid_mt.nnjm.nplm import compile_nplm

__all__ = ["compile_nplm"]
