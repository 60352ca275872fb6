"""What training and adaptation tell their caller."""

from dataclasses import dataclass

from hybrid_mt.errors import InputError, StrPath

# Beyond this, ln Z rivals the differences between the scores of competing words.
_LARGEST_LOG_Z = 1.0


class DivergenceError(InputError):
    def __init__(self, cause: str, out: StrPath, best_epoch: int, learning_rate: float) -> None:
        kept = f"{out} holds epoch {best_epoch}" if best_epoch else "nothing was stored"
        super().__init__(f"{cause}; {kept}; try a learning rate below {learning_rate}")
        self.cause = cause


class NotNormalisedError(InputError):
    def __init__(self, cause: str, advice: str) -> None:
        super().__init__(f"{cause}; its scores would mislead a decoder, so it is refused; {advice}")


@dataclass(frozen=True)
class TrainingReport:
    """The dev figures are those of the best epoch, which is the one stored. 0 is the start."""

    examples: int
    dev_examples: int
    source_vocabulary: int
    target_vocabulary: int
    epochs: int
    best_epoch: int
    perplexity: float
    known_word_perplexity: float
    log_z_mean: float
    log_z_deviation: float
    weights: tuple[float, ...] = ()  # Of the models in a linear or log-linear combination.
    on_training_text: bool = False  # There was no dev set, so the perplexities are too good.

    @property
    def self_normalised(self) -> bool:
        """Whether raw scores, which are all that a decoder sees, are near to log-probabilities."""
        return is_self_normalised(self.log_z_mean, self.log_z_deviation)


def is_self_normalised(log_z_mean: float, log_z_deviation: float) -> bool:
    return abs(log_z_mean) <= _LARGEST_LOG_Z and log_z_deviation <= _LARGEST_LOG_Z
