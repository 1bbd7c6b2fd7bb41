"""The example's use of Transformers and TRL: loading a model, and GRPO with one reading of each prompt."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl import GRPOConfig, GRPOTrainer

from daifugo_env.puzzles import Puzzle
from daifugo_env.text import prompt

from .language_model import LanguageModel, Messages, Tokens

GRPO_RATE = 3e-5


class SharedPromptTrainer(GRPOTrainer):  # type: ignore[misc]
    """Trains on one prompt a step, with replies at a temperature of 1 and no reference model.

    TRL itself reads the prompt twice for each reply. The two methods that do so are private, and are
    replaced here as TRL 1.20.0 has them. The advantages, the loss and the updates are TRL's own.
    """

    def __init__(self, writer: LanguageModel, **arguments: Any) -> None:
        super().__init__(writer.network, processing_class=writer.tokenizer, **arguments)
        self.writer = writer

    def _generate_single_turn(self, prompts: list[Tokens], *_: Any) -> tuple[list[Tokens], None, None]:
        if any(each != prompts[0] for each in prompts):
            raise ValueError("a step must have one prompt: show one GPU, with CUDA_VISIBLE_DEVICES")
        self.writer.forget()  # The last step changed the weights.
        return self.writer.write(prompts[0], len(prompts)), None, None

    def _get_per_token_logps_and_entropies(
        self, _model: Any, tokens: torch.Tensor, mask: torch.Tensor, reply_length: int, **_: Any
    ) -> tuple[torch.Tensor, torch.Tensor, None]:
        # Each row is the same prompt, which may be padded, and then one reply.
        padded_prompt = tokens[0, :-reply_length]
        asked = padded_prompt[mask[0, :-reply_length].bool()]
        replies = tokens[:, -reply_length:]
        predicted = self.writer.predict(asked.tolist(), replies)
        with torch.no_grad():
            entropies = predicted.entropy()  # TRL only logs them.
        return predicted.log_prob(replies), entropies, None


def load_model(name: str, max_tokens: int) -> LanguageModel:
    """Load a model in float32, on the GPU if there is one."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    network = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32, device_map=device)
    return LanguageModel(network, AutoTokenizer.from_pretrained(name), max_tokens)


def reinforce(
    writer: LanguageModel,
    puzzles: Sequence[Puzzle],
    reward: Callable[[Puzzle, str], float],
    *,
    steps: int,
    generations: int,
    out: Path,
    seed: int,
) -> None:
    """Run GRPO on one puzzle a step, and save the model in `out`."""

    def points(completions: list[Messages], number: list[int], **_: Any) -> list[float]:
        """Return each reply's reward. TRL passes the dataset's columns by name, so `number` is a row's."""
        replies = [messages[-1]["content"] for messages in completions]
        return [reward(puzzles[index], reply) for index, reply in zip(number, replies, strict=True)]

    settings = GRPOConfig(
        str(out),
        max_steps=steps,
        num_generations=generations,
        per_device_train_batch_size=generations,  # so a step has one prompt
        max_completion_length=writer.max_tokens,
        learning_rate=GRPO_RATE,
        scale_rewards="none",  # so that a blunder counts for more than a near tie
        bf16=False,
        activation_checkpointing=False,  # which would turn off the cache that holds the prompt
        use_cache=True,  # The saved model would otherwise have it turned off.
        use_cpu=writer.network.device.type == "cpu",
        logging_steps=10,
        save_total_limit=1,
        report_to="none",
        seed=seed,
    )
    rows = [
        {"prompt": prompt(each.view, puzzle=True), "number": number} for number, each in enumerate(puzzles)
    ]
    trainer = SharedPromptTrainer(
        writer, reward_funcs=points, args=settings, train_dataset=Dataset.from_list(rows)
    )
    trainer.train()
    trainer.save_model()
    writer.network.eval()
    writer.forget()
