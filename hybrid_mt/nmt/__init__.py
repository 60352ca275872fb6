"""The companion neural system, which adapts to each sentence. Importing this loads no torch."""

from hybrid_mt.nmt.calibration import calibrate
from hybrid_mt.nmt.settings import NmtSettings
from hybrid_mt.nmt.training import fine_tune, train

__all__ = ["NmtSettings", "calibrate", "fine_tune", "train"]
