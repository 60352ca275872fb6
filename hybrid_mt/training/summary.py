"""What `train` tells its caller at the end."""

import logging
from dataclasses import dataclass
from typing import Any

from hybrid_mt.errors import Message, argument

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class TrainingSummary:
    methods: dict[str, str]  # Of nnjm, tables and lm.
    dev_bleu: float | None  # On the system's own tokens. None if it was not tuned.
    seconds: float  # That its stages took, whichever run did them.


def summarise(made: dict[str, Any], seconds: float) -> TrainingSummary:
    """Logs it too. `made` is the record in system.json."""
    options = made["methods"]
    if selection := made.get("selection"):
        options = options | {"select": selection["method"], "keep": selection["keep"]}
    chosen = " ".join(argument(name, value) for name, value in options.items())
    log.info(Message(f"Methods: {chosen}"))
    if joint := made.get("nnjm"):
        settings, report = joint["settings"], joint["report"]
        log.info(
            "Joint model: %d embedding and %d hidden units, %s source and %s target words",
            settings["embedding"],
            settings["hidden"],
            *(f"{report[f'{side}_vocabulary']:,}" for side in ("source", "target")),
        )
    if tuning := made.get("tuning"):
        pairs = f"{tuning['pairs']:,}"
        log.info("Dev BLEU: %.2f, on the tokens of %s pairs", tuning["token_bleu_after"], pairs)
    if drafted := made.get("pretrained_draft_tuning"):
        tuning = drafted
        name, bleu = made["pretrained"]["name"], drafted["token_bleu_after"]
        log.info(
            "Dev BLEU with the drafts of %s: %.2f, on sentences as they are translated", name, bleu
        )
    return TrainingSummary(made["methods"], tuning and tuning["token_bleu_after"], seconds)
