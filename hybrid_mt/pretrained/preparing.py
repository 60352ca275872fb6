"""Making a system that is a pretrained model alone."""

import json
import logging
from pathlib import Path

from hybrid_mt.errors import InputError, Paths, StrPath, argument, as_paths
from hybrid_mt.pretrained.folder import OWN_NAMES
from hybrid_mt.runtime.output import new_folder, require_new_folder
from hybrid_mt.runtime.torch.startup import Device, require_device
from hybrid_mt.runtime.work import WorkFolder, file_digest

log = logging.getLogger(__name__)

_PAIRS = "pairs.json"


def prepare(
    model: StrPath,
    source: str,
    target: str,
    *,
    out: StrPath,
    in_domain: Paths = (),
    dev: Paths = (),
    minutes: float = 0,
    encoding: str = "utf-8",
    seed: int = 1,
    threads: int | None = None,
    device: Device = "auto",
    overwrite: bool = False,
) -> None:
    """Writes the system folder `out` from a Hugging Face name, a folder, or "auto".

    With `minutes`, the model is first fine-tuned on `in_domain`. A stopped run resumes.
    """
    from hybrid_mt.corpus.formats import corpus_files, read_corpus
    from hybrid_mt.pretrained.converting import convert
    from hybrid_mt.pretrained.fetching import fetch
    from hybrid_mt.pretrained.fine_tuning import check_minutes, fine_tune

    check_minutes(minutes)
    corpora = as_paths(in_domain), as_paths(dev)
    if bool(minutes) != bool(corpora[0]):
        raise InputError(
            f"fine-tuning needs both {argument('minutes')} and {argument('in_domain')}"
        )
    files = [[f for own in paths for f in corpus_files(own, source, target)] for paths in corpora]
    require_new_folder(out, overwrite, OWN_NAMES, [model, *files[0], *files[1]])
    require_device(device)
    checkpoint = fetch(model, source, target)

    def read(folder: Path) -> None:
        pairs = [
            [pair for own in paths for pair in read_corpus(own, source, target, encoding=encoding)]
            for paths in corpora
        ]
        (folder / _PAIRS).write_text(json.dumps(pairs))

    with WorkFolder.for_output(out, None) as work:
        if minutes:
            digests = [list(map(file_digest, own)) for own in files]
            text = work.stage("text", "Reading", [digests, source, target, encoding], read)
            pairs, dev_pairs = (
                [(first, second) for first, second in own]
                for own in json.loads((text / _PAIRS).read_bytes())
            )
            key = [text, checkpoint.digest, seed]

            def tune(folder: Path) -> None:
                fine_tune(
                    checkpoint,
                    pairs,
                    dev_pairs,
                    folder,
                    minutes=minutes,
                    state=work.place("state", key),
                    seed=seed,
                    threads=threads,
                    device=device,
                )

            tuned = work.stage("fine-tuned", "Fine-tuning", [key, minutes], tune)
            checkpoint = fetch(tuned, source, target)
        with new_folder(out, overwrite, OWN_NAMES) as folder:
            convert(checkpoint, folder)
    log.info("Wrote %s", out)
