"""Run by torchrun: many commands for one start of torch, which is most of what a command costs.

Each process works in a folder of its own, as if on a machine with its own disk.
"""

import errno
import io
import itertools
import json
import logging
import os
import sys
from contextlib import ExitStack, redirect_stderr
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

os.environ["OMP_WAIT_POLICY"] = "PASSIVE"

import torch
import torch.distributed as dist

from hybrid_mt.cli import main
from hybrid_mt.nmt.learner import Learner
from hybrid_mt.nnjm.optimiser import Optimiser
from hybrid_mt.runtime.torch.checkpoint import Checkpoint


def full_disk():
    save, calls = Checkpoint.save, itertools.count(1)

    def save_twice(self, *state):
        if next(calls) > 2:
            raise OSError(errno.ENOSPC, "No space left on device")
        save(self, *state)

    return patch.object(Checkpoint, "save", save_twice)


def clock(seconds_per_look):
    fake = SimpleNamespace(monotonic=itertools.count(0, seconds_per_look).__next__)
    return patch("hybrid_mt.nmt.loop.time", fake)


def vanish(*_):
    os._exit(0)  # After any other status, torchrun would end the leader before it reports.


FAULTS = {
    "full disk": full_disk,
    "slow clock": lambda: clock(1),
    "fast clock": lambda: clock(1000),
    "vanish": lambda: patch.object(Optimiser, "step", vanish),
}


def run(arguments, fault):
    threads, update = set(), Learner.update

    def counting(*given):
        threads.add(torch.get_num_threads())
        update(*given)

    logging.getLogger("hybrid_mt").handlers.clear()
    sys.argv, status = ["hybrid-mt", *arguments], 0
    with ExitStack() as stack:
        stderr = stack.enter_context(redirect_stderr(io.StringIO()))
        stack.enter_context(patch.object(Learner, "update", counting))
        # Its rounding would hide small faults in how a batch is shared.
        stack.enter_context(patch("hybrid_mt.nnjm.loop.has_bfloat16", lambda device: False))
        if fault:
            stack.enter_context(FAULTS[fault]())
        try:
            main()
        except SystemExit as ending:
            status = ending.code
    return {"status": status, "stderr": stderr.getvalue(), "threads": sorted(threads)}


if __name__ == "__main__":
    root, rank = Path(sys.argv[1]), int(os.environ["RANK"])
    os.chdir(root / f"machine{rank}")
    dist.init_process_group("gloo")
    results = {}
    with patch.object(dist, "init_process_group"), patch.object(dist, "destroy_process_group"):
        for name, by_rank in json.loads((root / "plan.json").read_text()).items():
            results[name] = run(*by_rank[rank])
            (root / f"results{rank}.json").write_text(json.dumps(results))
