"""What all the stages of one training run share."""

from dataclasses import dataclass

from hybrid_mt.runtime.torch.startup import Device
from hybrid_mt.runtime.work import WorkFolder


@dataclass(frozen=True, kw_only=True)
class RunContext:
    """A stage that uses the seed must put it in its key, or another seed's result is reused."""

    work: WorkFolder
    threads: int
    seed: int
    memory_mb: int  # The most for building one table or language model.
    device: Device  # Where neural models train.
