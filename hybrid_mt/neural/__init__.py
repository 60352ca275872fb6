"""What the joint model and the NMT share: where torch runs, and checkpoints."""
