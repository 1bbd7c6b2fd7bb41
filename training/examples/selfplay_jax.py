"""Self-play PPO in JAX: `python -m training.examples.selfplay_jax`. `selfplay_ppo.py` explains the method.

The menu fixes every shape, so `choose` and `learn` are each compiled once.
"""

import math
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
import tyro
from rich.progress import track

from daifugo_env import MOVE_SIZE, OBSERVATION_SIZE, BatchEnv, Decisions, Step

from .scoring import RULES, Scores, score

GAMES = 128  # that are played at once
STEPS = 64  # of each game, in a rollout
SLOTS = 16  # of the menu
WIDTH = 64
EPOCHS = 2
MINIBATCHES = 16
GAE_LAMBDA = 0.95
CLIP = 0.2
ENTROPY = 0.01
OPTIMIZER = optax.adam(1e-3)
# How many inputs and outputs each layer has. The last two are the critic's.
LAYERS = {
    "context": (OBSERVATION_SIZE, WIDTH),
    "move": (MOVE_SIZE, WIDTH),
    "judge": (WIDTH, 32),
    "score": (32, 1),
    "critic": (OBSERVATION_SIZE, WIDTH),
    "value": (WIDTH, 1),
}

Weights = dict[str, tuple[jax.Array, jax.Array]]  # each layer's matrix and bias


class Seen(NamedTuple):
    """The network's inputs, for N positions."""

    observation: Any  # [N, OBSERVATION_SIZE]
    moves: Any  # [N, SLOTS, MOVE_SIZE]
    mask: Any  # [N, SLOTS]: which slots are filled


class Rollout(NamedTuple):
    """What the games showed and did. The shapes are one step's, and a whole rollout has [STEPS] in front."""

    seen: Seen
    slot: Any  # [GAMES]: the one that was chosen
    log_prob: Any  # [GAMES]
    value: Any  # [GAMES]
    seat: Any  # [GAMES]: who moved
    rewards: Any  # [GAMES, players]
    done: Any  # [GAMES]: whether the move ended the round


class Ahead(NamedTuple):
    """What lies ahead of each seat, up to its next step. Each array is [GAMES, players]."""

    paid: jax.Array
    value: jax.Array  # NaN if the rollout ends before that step
    advantage: jax.Array


def first_weights(rng: np.random.Generator) -> Weights:
    weights = {}
    for name, (inputs, outputs) in LAYERS.items():
        matrix = rng.normal(0, 0.5 / inputs**0.5, (inputs, outputs))
        weights[name] = (jnp.asarray(matrix), jnp.zeros(outputs))
    return weights


def forward(weights: Weights, seen: Seen) -> tuple[jax.Array, jax.Array]:
    """Return each slot's log-probability, and the value."""

    def layer(name: str, inputs: jax.Array) -> jax.Array:
        matrix, bias = weights[name]
        return inputs @ matrix + bias

    hidden = jax.nn.relu(layer("context", seen.observation)[:, None] + layer("move", seen.moves))
    logits = layer("score", jax.nn.relu(layer("judge", hidden)))[..., 0]
    value = layer("value", jax.nn.relu(layer("critic", seen.observation)))[:, 0]
    return jax.nn.log_softmax(jnp.where(seen.mask, logits, -1e8)), value


@jax.jit
def choose(weights: Weights, seen: Seen, noise: jax.Array) -> tuple[jax.Array, jax.Array, jax.Array]:
    """Return a slot, its log-probability, and the value.

    With Gumbel noise the slot is a sample from the policy. With zeros it is the likeliest.
    """
    log_probs, value = forward(weights, seen)
    slot = (log_probs + noise).argmax(axis=1)
    return slot, log_probs[jnp.arange(GAMES), slot], value


def play(weights: Weights, env: BatchEnv, step: Step, rng: np.random.Generator) -> tuple[Rollout, Step]:
    """Play on from `step`, and return the rollout and the step that it ends at."""
    rows = []
    for _ in range(STEPS):
        menu = step.menu(SLOTS)
        seat = step.seat
        seen = Seen(step.observation, menu.moves, menu.action_mask)
        noise = rng.gumbel(size=(GAMES, SLOTS))
        slot, log_prob, value = jax.device_get(choose(weights, seen, noise))
        step = env.step(menu.actions[np.arange(GAMES), slot])
        rows.append(Rollout(seen, slot, log_prob, value, seat, step.rewards, step.round_done))
    return jax.tree.map(lambda *column: np.stack(column), *rows), step


def step_back(ahead: Ahead, now: Rollout) -> tuple[Ahead, jax.Array]:
    """Return what lies ahead of the step before this one, and each mover's generalised advantage."""
    # Where the round ended, the later steps are another round's.
    ahead = Ahead(*(jnp.where(now.done[:, None], 0, part) for part in ahead))
    paid = ahead.paid + now.rewards
    value = now.value[:, None]
    advantage = paid + ahead.value + GAE_LAMBDA * ahead.advantage - value

    # To the mover's step before, this one is the next.
    moved = jnp.arange(RULES.players) == now.seat[:, None]
    earlier = Ahead(
        paid=jnp.where(moved, 0, paid),
        value=jnp.where(moved, value, ahead.value),
        advantage=jnp.where(moved, jnp.nan_to_num(advantage), ahead.advantage),
    )
    return earlier, jnp.where(moved, advantage, 0).sum(axis=1)


def ppo_loss(weights: Weights, batch: Rollout, advantage: jax.Array) -> jax.Array:
    """Return PPO's clipped loss, with the critic's error and a bonus for entropy.

    Decisions whose advantage is NaN are masked, since dropping them would change the shapes.
    """
    known = jnp.isfinite(advantage)
    advantage = jnp.nan_to_num(advantage)
    log_probs, value = forward(weights, batch.seen)
    ratio = jnp.exp(log_probs[jnp.arange(len(batch.slot)), batch.slot] - batch.log_prob)
    scaled = (advantage - advantage.mean(where=known)) / (advantage.std(where=known) + 1e-8)
    surrogate = jnp.minimum(ratio * scaled, jnp.clip(ratio, 1 - CLIP, 1 + CLIP) * scaled)
    entropy = -(jnp.exp(log_probs) * log_probs).sum(axis=1)
    value_error = value - batch.value - advantage
    return (value_error**2 - surrogate - ENTROPY * entropy).mean(where=known)


@jax.jit
def learn(weights: Weights, state: Any, rollout: Rollout, minibatches: jax.Array) -> tuple[Weights, Any]:
    """Make an update for each row of `minibatches`, and return the weights and the optimiser's state."""
    zeros = jnp.zeros_like(rollout.rewards[0])
    at_the_end = Ahead(paid=zeros, value=zeros + jnp.nan, advantage=zeros)
    _, advantages = jax.lax.scan(step_back, at_the_end, rollout, reverse=True)
    advantages = advantages.reshape(STEPS * GAMES)
    decisions = jax.tree.map(lambda column: column.reshape(STEPS * GAMES, *column.shape[2:]), rollout)

    def update(carry: tuple[Weights, Any], rows: jax.Array) -> tuple[tuple[Weights, Any], None]:
        weights, state = carry
        batch = jax.tree.map(lambda column: column[rows], decisions)
        gradients = jax.grad(ppo_loss)(weights, batch, advantages[rows])
        updates, state = OPTIMIZER.update(gradients, state)
        return (optax.apply_updates(weights, updates), state), None

    learned, _ = jax.lax.scan(update, (weights, state), minibatches)
    return learned


class Greedy:
    """A bot that makes the network's likeliest move."""

    stateless = True  # It remembers nothing, so one object may play many seats.

    def __init__(self, weights: Weights) -> None:
        self.weights = weights

    def act_batch(self, decisions: Decisions) -> Any:
        menu = decisions.menu(SLOTS)
        count = len(decisions.observation)
        no_noise = np.zeros((GAMES, SLOTS))
        # The arena's batches vary in size. Each is cut into pieces of the size that is compiled, and the
        # last piece is filled up with rows from the start.
        pieces = np.resize(np.arange(count), (math.ceil(count / GAMES), GAMES))
        slots = []
        for rows in pieces:
            seen = Seen(decisions.observation[rows], menu.moves[rows], menu.action_mask[rows])
            slot, _, _ = choose(self.weights, seen, no_noise)
            slots.append(slot)
        return menu.actions[np.arange(count), np.concatenate(slots)[:count]]


def main(steps: int = 600_000, matches: int = 8000, seed: int = 0) -> Scores:
    """Train one policy in every seat, and then score it.

    Args:
        steps: Decisions to learn from, counting every seat's.
        matches: One-round matches in each score.
        seed: For the network and the training deals.
    """
    rng = np.random.default_rng(seed)
    env = BatchEnv(RULES, GAMES, seed, skip_forced=True)
    weights = first_weights(rng)
    state = OPTIMIZER.init(weights)
    updates = math.ceil(steps / (GAMES * STEPS))
    step = env.reset()
    for _ in track(range(updates), "Training"):
        rollout, step = play(weights, env, step, rng)
        shuffles = [rng.permutation(GAMES * STEPS) for _ in range(EPOCHS)]
        minibatches = np.reshape(shuffles, (EPOCHS * MINIBATCHES, -1))
        weights, state = learn(weights, state, rollout, minibatches)
    return score(Greedy(weights), matches)


if __name__ == "__main__":
    tyro.cli(main)
