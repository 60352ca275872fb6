"""What the joint model and the NMT share: where torch runs, in which processes, and checkpoints."""
