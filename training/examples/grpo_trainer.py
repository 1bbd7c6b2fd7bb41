"""TRL's `GRPOTrainer`, with one reading of the prompt for a whole group of replies."""

from typing import Any

import torch
from trl import GRPOTrainer

from .language_model import LanguageModel, Tokens


class SharedPromptTrainer(GRPOTrainer):  # type: ignore[misc]
    """Trains on one prompt a step, with replies at a temperature of 1 and no reference model.

    TRL itself reads the prompt twice for each reply. The two methods that do so are private, and are
    replaced here as TRL 1.20.0 has them. The advantages, the loss and the updates are TRL's own.
    """

    def __init__(self, writer: LanguageModel, **arguments: Any) -> None:
        super().__init__(writer.network, processing_class=writer.tokenizer, **arguments)
        self.writer = writer

    def _generate_single_turn(self, prompts: list[Tokens], *_: Any) -> tuple[list[Tokens], None, None]:
        self.writer.forget()  # The last step changed the weights.
        return self.writer.write(prompts[0], len(prompts)), None, None

    def _get_per_token_logps_and_entropies(
        self, _model: Any, tokens: torch.Tensor, mask: torch.Tensor, reply_length: int, **_: Any
    ) -> tuple[torch.Tensor, torch.Tensor, None]:
        prompt = tokens[0, :-reply_length][mask[0, :-reply_length].bool()]
        replies = tokens[:, -reply_length:]
        predicted = self.writer.predict(prompt.tolist(), replies)
        with torch.no_grad():
            entropies = predicted.entropy()  # TRL only logs them.
        return predicted.log_prob(replies), entropies, None
