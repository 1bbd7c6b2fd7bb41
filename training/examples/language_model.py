"""A chat model from Transformers that reads each prompt once, however many replies follow it.

Under `mini` a prompt has some 570 tokens and a reply about 10, so reading the prompt is most of the work.
It is read without gradients. They flow through the replies' tokens alone, and from there reach every layer.
"""

import copy
from collections.abc import Sequence
from typing import Any

import torch

Messages = list[dict[str, str]]
Tokens = list[int]

SUPERVISED_RATE = 1e-4


class LanguageModel:
    """Writes replies and gives their log-probabilities. Call `forget` whenever the weights have changed.

    Args:
        network: A causal language model, whose attention has no sliding window.
        tokenizer: Its tokenizer, with a chat template.
        max_tokens: The most tokens that a reply may have.
    """

    def __init__(self, network: Any, tokenizer: Any, max_tokens: int) -> None:
        self.network = network
        self.tokenizer = tokenizer
        self.max_tokens = max_tokens
        self.forget()

    def forget(self) -> None:
        """Drop the keys and values of the last prompt."""
        self._cached_tokens: Tokens = []
        self._cache: Any = None

    def complete(self, messages: Messages) -> str | None:
        """Draw a reply. One that is cut off is no answer, as in Inspect."""
        (reply,) = self.write(self._tokens_of(messages), 1)
        if reply[-1] != self.tokenizer.eos_token_id:
            return None
        return str(self.tokenizer.decode(reply[:-1]))

    @torch.no_grad()
    def write(self, prompt: Tokens, count: int) -> list[Tokens]:
        """Draw `count` replies at a temperature of 1, each up to its end token or to `max_tokens`."""
        end = self.tokenizer.eos_token_id
        cache = self._read(prompt, count)
        written = torch.full((count, 1), prompt[-1], device=self.network.device)
        for _ in range(self.max_tokens):
            logits = self.network(written[:, -1:], cache=cache, use_cache=True).logits[:, -1]
            written = torch.cat([written, logits.softmax(-1).multinomial(1)], dim=1)
            finished = (written[:, 1:] == end).any(dim=1)
            if finished.all():
                break
        replies = written[:, 1:].tolist()
        for reply in replies:
            if end in reply:
                del reply[reply.index(end) + 1 :]
        return replies

    def predict(self, prompt: Tokens, replies: torch.Tensor) -> torch.distributions.Categorical:
        """Return the distribution of each token of `replies`, whose rows are padded on the right."""
        before = replies.roll(1, dims=1)  # for each token, the one before it
        before[:, 0] = prompt[-1]
        cache = self._read(prompt, len(replies))
        logits = self.network(before, cache=cache, use_cache=True).logits
        return torch.distributions.Categorical(logits=logits, validate_args=False)

    def imitate(self, examples: Sequence[tuple[Messages, list[str]]]) -> None:
        """Make one supervised update for each prompt, towards all of its replies alike."""
        optimizer = torch.optim.Adam(self.network.parameters(), SUPERVISED_RATE, fused=True)
        schedule = torch.optim.lr_scheduler.LinearLR(
            optimizer, start_factor=1, end_factor=0, total_iters=len(examples)
        )
        end = self.tokenizer.eos_token_id
        for messages, texts in examples:
            rows = [[*self.tokenizer.encode(text, add_special_tokens=False), end] for text in texts]
            padded = torch.nn.utils.rnn.pad_sequence(
                [torch.tensor(row, device=self.network.device) for row in rows],
                batch_first=True,
                padding_value=-1,
            )
            replies = padded.clamp(min=0)  # Any real token will do as padding, which the loss leaves out.
            log_probs = self.predict(self._tokens_of(messages), replies).log_prob(replies)
            loss = -log_probs[padded >= 0].mean()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
            self.forget()

    def _tokens_of(self, messages: Messages) -> Tokens:
        return list(
            self.tokenizer.apply_chat_template(messages, add_generation_prompt=True, return_dict=False)
        )

    @torch.no_grad()
    def _read(self, prompt: Tokens, copies: int) -> Any:
        """Return copies of the keys and values of all but the prompt's last token, which opens a reply.

        What it shares with the last prompt, such as the rules, is not read again.
        """
        tokens = prompt[:-1]
        shared = 0
        for new, old in zip(tokens, self._cached_tokens, strict=False):
            if new != old:
                break
            shared += 1
        if shared < len(self._cached_tokens):
            self._cache.crop(shared - len(self._cached_tokens))  # A negative number drops that many.
        if shared < len(tokens):
            unread = torch.tensor([tokens[shared:]], device=self.network.device)
            output = self.network(unread, cache=self._cache, use_cache=True, logits_to_keep=1)
            self._cache = output.cache
        self._cached_tokens = tokens
        cache = copy.deepcopy(self._cache)
        cache.batch_repeat_interleave(copies)
        return cache
