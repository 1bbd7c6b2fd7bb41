"""`selfplay-v1` without its sight of the rules, for docs/leaderboard.md.

daifugo benchmark scripts.figures.rule_blind:RuleBlind --track unseen --json blind.json
daifugo compare-results blind.json docs/leaderboard/selfplay-v1.json
"""

from typing import Any

from daifugo_env import OBSERVATION_SLICES, BatchEnv, Decisions, load_bot

RULE_INPUTS = [columns for name, columns in OBSERVATION_SLICES.items() if name.startswith("rule_")]


class RuleBlind:
    """Its observation always shows the rules of `standard`. The features of its moves stay true."""

    stateless = True

    def __init__(self) -> None:
        self.bot: Any = load_bot("selfplay-v1")
        self.standard = BatchEnv("standard", 1, seed=0).reset().observation[0].copy()

    def act_batch(self, decisions: Decisions) -> Any:
        observation = decisions.observation.copy()
        for columns in RULE_INPUTS:
            observation[:, columns] = self.standard[columns]
        scores = self.bot.score_arrays(
            observation, decisions.move_features, decisions.legal, decisions.offsets
        )
        return decisions.legal[decisions.best(scores)]
