"""The policy and the critic of a run, stock or the user's own: building them, and their first weights."""

import torch

from .._support.arrays import Floats
from ..bots.base import BatchBot
from ..bots.loading import everyday_file, weights_files
from ..bots.networks.bot import NeuralBot
from ..bots.networks.files import read_tensors, stock_part
from ..bots.networks.inference import Network
from ..bots.networks.layers import Tensors, parts_of, sizes_of
from ..bots.networks.module_files import rebuilt, tensors_of
from ..bots.networks.modules import Critic, Policy
from ..bots.networks.protocol import CheckedCritic, CheckedPolicy, ModuleBot, Samples, build
from ..bots.networks.rehearsal import check_repeatable, check_separate, rehearsal_step
from ..encoding.moves import MOVE_SLICES
from .settings import Settings

# The move features that `--move-features plain` keeps. They say what is played, and which cards that leaves.
# Only the cards that are left tell one pick from another.
PLAIN_FEATURES = "kind length jokers_spent rank strength names held jokers cards spade_three".split()  # noqa: SIM905


def initial_weights(settings: Settings) -> Tensors:
    """Return the weights that a new run begins with, once its networks have passed a rehearsal."""
    borrowed = _borrowed_weights(settings)
    policy, critic = _built(settings, borrowed)
    for network, part in ((policy, "policy"), (critic, "critic")):
        if part in parts_of(borrowed):
            network.load(borrowed, part, settings.start_from)
    return tensors_of(policy.module, critic.module)


def networks_from(settings: Settings, tensors: Tensors) -> tuple[CheckedPolicy, CheckedCritic]:
    """Return the run's policy and critic, on the CPU and with these weights."""
    policy, critic = _built(settings, tensors)
    policy.load(tensors, "policy", f"the run in {settings.out}")
    critic.load(tensors, "critic", f"the run in {settings.out}")
    for module in (policy.module, critic.module):
        if isinstance(module, Policy | Critic):
            module.checks_range = False  # its inputs come straight from the env
    if settings.network is None:
        assert isinstance(policy.module, Policy)
        policy.module.belief_weight = settings.belief_weight
    if settings.critic is None:
        assert isinstance(critic.module, Critic)
        critic.module.most_seats = max(rules.players for rules in settings.rule_sets())
    return policy, critic


def frozen(tensors: Tensors, network: str | None) -> BatchBot:
    """Return a bot that plays with these weights. Only the stock network has compiled inference."""
    if network is None:
        return NeuralBot([Network(tensors)])
    return ModuleBot(rebuilt(network, tensors, "the run"))


def keep_plain_features(policy: Policy) -> None:
    """Hold at 0 the weights of every move feature that is not plain.

    The network keeps its shape, so its weights file is like any other.
    """
    weight = policy.move.weight
    kept = weight.new_zeros(weight.shape[1])
    for name in PLAIN_FEATURES:
        kept[MOVE_SLICES[name]] = 1
    weight.detach().mul_(kept)
    weight.register_hook(lambda gradient: gradient * kept)


def _built(settings: Settings, tensors: Tensors) -> tuple[CheckedPolicy, CheckedCritic]:
    """Build the policy and the critic, with random weights.

    A stock network takes its sizes from `tensors` if they hold it, and otherwise from the settings.
    """
    sizes = {"policy": (settings.width, settings.head), "critic": (settings.width,)}
    for part, factory in (("policy", settings.network), ("critic", settings.critic)):
        if factory is None and part in parts_of(tensors):
            sizes[part] = sizes_of(tensors, part)
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(settings.seed)
        module = build(settings.network) if settings.network else Policy(*sizes["policy"])
        policy = CheckedPolicy(module, settings.network or "Policy")
        module = build(settings.critic) if settings.critic else Critic(*sizes["critic"])
        critic = CheckedCritic(module, settings.critic or "Critic")
        _rehearse(policy, critic)  # which also draws the weights of any lazy layers
    return policy, critic


@torch.enable_grad()
def _rehearse(policy: CheckedPolicy, critic: CheckedCritic) -> None:
    """Call every method as training will, so that a fault is found before the run begins."""
    policy.module.eval()
    critic.module.eval()
    step = rehearsal_step(policy.history)
    inputs = policy.inputs_of(step)
    state = torch.from_numpy(step.state)
    positions = len(state)
    samples = Samples(
        observation=inputs.observation,
        history=inputs.history,
        state=state,
        move_features=inputs.move_features,
        owners=inputs.owners,
        chosen=torch.from_numpy(step.offsets[:-1]),
        advantage=torch.linspace(-1, 1, positions),
        weight=torch.full([positions], 1 / positions),
    )
    encoded = policy.encode(inputs)
    if not policy.logits(encoded, inputs).requires_grad:
        raise ValueError(f"{policy.name}: the result of logits depends on no parameter that can be trained")
    policy.extra_loss(encoded, samples)
    critic.values(inputs.observation, state)
    check_repeatable(policy.name, policy.score, policy.history)
    check_separate(policy.name, policy.score, policy.history)


def _borrowed_weights(settings: Settings) -> Tensors:
    """Return the policy of `start_from`, and its critic if that is of the kind that this run trains."""
    if settings.start_from is None:
        return {}
    files = weights_files(settings.start_from)
    if not files:
        raise ValueError(f"--start-from needs a bot with a network, and {settings.start_from} has none")
    # A bot's second file, where it has one, is its policy for UECda's rules.
    only_uecda = all(rules.uecda for rules in settings.rule_sets())
    path = files[1] if only_uecda and len(files) > 1 else everyday_file(settings.start_from)
    stored, about = read_tensors(path)
    if about.get("network") and settings.network is None:
        raise ValueError(f"{path} holds a network of one's own: add --network {about['network']!s:.100}")
    borrowed: dict[str, Floats] = {}
    for part, factory in (("policy", settings.network), ("critic", settings.critic)):
        if part == "critic" and (part not in parts_of(stored) or about.get("critic") != factory):
            continue
        if factory is None:
            borrowed |= stock_part(path, stored, part)
        else:
            borrowed |= {name: array for name, array in stored.items() if name.startswith(f"{part}.")}
    if "policy" not in parts_of(borrowed):
        raise ValueError(f"--start-from needs a policy, and {path} holds none")
    return borrowed
