"""Self-play PPO in JAX: `python -m training.examples.selfplay_jax`. `selfplay_ppo.py` explains the method.

The menu fixes every shape, so `choose` and `learn` are each compiled once.
"""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
import tyro
from rich.progress import track

from daifugo_env import OBSERVATION_SIZE, BatchEnv, Decisions

from .scoring import RULES, Scores, score

GAMES, STEPS, SLOTS, WIDTH = 128, 64, 16, 64
EPOCHS, MINIBATCHES, GAE_LAMBDA, CLIP, ENTROPY = 2, 16, 0.95, 0.2, 0.01
LAYERS = {"context": (OBSERVATION_SIZE, WIDTH), "move": (135, WIDTH), "judge": (WIDTH, 32), "score": (32, 1)}
LAYERS |= {"critic": (OBSERVATION_SIZE, WIDTH), "value": (WIDTH, 1)}
OPTIMIZER = optax.adam(1e-3)

Weights = dict[str, tuple[jax.Array, jax.Array]]


class Seen(NamedTuple):
    observation: Any
    moves: Any
    mask: Any


def forward(weights: Weights, seen: Seen) -> tuple[jax.Array, jax.Array]:
    """Each slot's log-probability, and the value."""

    def layer(name: str, inputs: jax.Array) -> jax.Array:
        return inputs @ weights[name][0] + weights[name][1]

    hidden = jax.nn.relu(layer("context", seen.observation)[:, None] + layer("move", seen.moves))
    logits = layer("score", jax.nn.relu(layer("judge", hidden)))[..., 0]
    value = layer("value", jax.nn.relu(layer("critic", seen.observation)))[:, 0]
    return jax.nn.log_softmax(jnp.where(seen.mask, logits, -1e8)), value


@jax.jit
def choose(weights: Weights, seen: Seen, noise: jax.Array) -> tuple[jax.Array, jax.Array, jax.Array]:
    """A slot, its log-probability, and the value. It samples with Gumbel noise, and is greedy with none."""
    log_probs, value = forward(weights, seen)
    slot = (log_probs + noise).argmax(axis=1)
    return slot, log_probs[jnp.arange(GAMES), slot], value


def step_back(later: Any, now: Any) -> Any:
    """Generalised advantage estimation for each seat. NaN stands for a next step that is yet to come."""
    seat, value, rewards, done = now
    paid, following, carried = (jnp.where(done[:, None], 0, each) for each in later)
    moved, paid = jnp.arange(RULES.players) == seat[:, None], paid + rewards
    advantage = paid + following + GAE_LAMBDA * carried - value[:, None]
    earlier = ((0, paid), (value[:, None], following), (jnp.nan_to_num(advantage), carried))
    return tuple(jnp.where(moved, *pair) for pair in earlier), jnp.where(moved, advantage, 0).sum(axis=1)


def loss_of(
    weights: Weights, seen: Seen, slot: Any, before: Any, old_value: Any, advantage: Any
) -> jax.Array:
    (log_probs, value), known = forward(weights, seen), jnp.isfinite(advantage)
    ratio, advantage = jnp.exp(log_probs[jnp.arange(len(slot)), slot] - before), jnp.nan_to_num(advantage)
    scaled = (advantage - advantage.mean(where=known)) / (advantage.std(where=known) + 1e-8)
    surrogate = jnp.minimum(ratio * scaled, jnp.clip(ratio, 1 - CLIP, 1 + CLIP) * scaled)
    entropy = -(jnp.exp(log_probs) * log_probs).sum(axis=1)
    return ((value - old_value - advantage) ** 2 - surrogate - ENTROPY * entropy).mean(where=known)


@jax.jit
def learn(weights: Weights, state: Any, rollout: Any, minibatches: jax.Array) -> tuple[Weights, Any]:
    seen, slots, log_probs, values, seats, rewards, dones = rollout
    zeros = jnp.zeros_like(rewards[0])
    advantages = jax.lax.scan(
        step_back, (zeros, zeros + jnp.nan, zeros), (seats, values, rewards, dones), reverse=True
    )[1]
    flat = jax.tree.map(
        lambda part: part.reshape(-1, *part.shape[2:]), (seen, slots, log_probs, values, advantages)
    )

    def update(carry: Any, rows: jax.Array) -> Any:
        gradients = jax.grad(loss_of)(carry[0], *jax.tree.map(lambda part: part[rows], flat))
        updates, state = OPTIMIZER.update(gradients, carry[1])
        return (optax.apply_updates(carry[0], updates), state), None

    return jax.lax.scan(update, (weights, state), minibatches)[0]


class Greedy:
    """The arena's batches vary in size, so it cuts and pads them to the one that is compiled."""

    stateless = True

    def __init__(self, weights: Weights) -> None:
        self.weights = weights

    def act_batch(self, decisions: Decisions) -> Any:
        menu, count = decisions.menu(SLOTS), len(decisions.observation)
        seen, slots = Seen(decisions.observation, menu.moves, menu.action_mask), []
        for rows in np.resize(np.arange(count), (-(-count // GAMES), GAMES)):
            slots.append(
                choose(self.weights, Seen(*(part[rows] for part in seen)), np.zeros((GAMES, SLOTS)))[0]
            )
        return menu.actions[np.arange(count), np.concatenate(slots)[:count]]


def main(steps: int = 600_000, matches: int = 8000, seed: int = 0) -> Scores:
    """Train one policy in every seat for this many decisions, and score it over this many matches."""
    rng, env = np.random.default_rng(seed), BatchEnv(RULES, GAMES, seed, skip_forced=True)
    weights = {
        name: (jnp.asarray(rng.normal(0, 0.5 / shape[0] ** 0.5, shape)), jnp.zeros(shape[1]))
        for name, shape in LAYERS.items()
    }
    state, step = OPTIMIZER.init(weights), env.reset()
    for _ in track(range(-(-steps // (GAMES * STEPS))), "Training"):
        rollout = []
        for _ in range(STEPS):
            menu, seat = step.menu(SLOTS), step.seat
            seen = Seen(step.observation, menu.moves, menu.action_mask)
            slot, log_prob, value = jax.device_get(choose(weights, seen, rng.gumbel(size=(GAMES, SLOTS))))
            step = env.step(menu.actions[np.arange(GAMES), slot])
            rollout.append((seen, slot, log_prob, value, seat, step.rewards, step.round_done))
        minibatches = np.reshape(
            [rng.permutation(GAMES * STEPS) for _ in range(EPOCHS)], (EPOCHS * MINIBATCHES, -1)
        )
        weights, state = learn(
            weights, state, jax.tree.map(lambda *parts: np.stack(parts), *rollout), minibatches
        )
    return score(Greedy(weights), matches)


if __name__ == "__main__":
    tyro.cli(main)
