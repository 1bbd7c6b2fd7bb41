"""Stand-ins for a language model. They see nothing but the messages."""

import random
import re

from daifugo_env import Move

STYLES = [
    "Let me think. {other} is possible, but it seems worse.\n\n<answer>{move}</answer>",
    "<think>Perhaps `{other}`? No.</think>\n[{move}]",
    "I considered **{other}** for a while.\n\n**Final answer:** {move}",
    "Looking at the table, I get $\\boxed{{{move}}}$, since it suits my hand.",
    '{{"move": "{move}", "runner_up": "{other}"}}',
]


def listed_moves(messages):
    return re.search(r"^Your legal moves: (.*)", messages[1]["content"], re.MULTILINE)[1].split(", ")


def in_any_style(messages):
    """One of the listed moves. The choice and the style follow from the text."""
    rng, moves = random.Random(messages[1]["content"]), listed_moves(messages)
    return rng.choice(STYLES).format(move=rng.choice(moves), other=rng.choice(moves))


def last_listed(messages):
    return f"<answer>{listed_moves(messages)[-1]}</answer>"


def right_when_told(messages):
    return last_listed(messages) if len(messages) > 2 else "Hmm."


def unaided(messages):
    """Without the list of moves: its weakest single that the text allows, or else a pass."""
    text = messages[1]["content"]

    def line(start):
        found = re.search(rf"^{start} ?(.*)", text, re.MULTILINE)
        return found and found[1]

    order, task, pile = line("Weak to strong now:").split(), line("To move:"), line("Pile:").split(",")[0]
    hand = sorted(line("Your hand:").split(), key=lambda card: order.index(rank_of(card)))
    if "to lead" in task or "to return" in task:
        return f"Move: **{hand[0]}**"
    if "to beat" in task and " " not in pile:
        suit = (line("The suits are locked to") or " ")[0].upper().strip()
        for card in hand:
            step = order.index(rank_of(card)) - order.index(rank_of(pile))
            fits = card == "JK" or (card.endswith(suit) and (step == 1 or not line("(The numbers)")))
            if step > 0 and fits:
                return f"The pile is {pile}. I can beat it, so <answer>{card}</answer>"
    return "Nothing suits, so <answer>pass</answer>"


def rank_of(card):
    return card if card == "JK" else card[0]


class Last:
    """What `last_listed` plays, as an ordinary bot."""

    def act(self, view) -> Move:
        return view.legal_moves()[-1]


def text_bot(seed):
    from daifugo_env.text import TextBot

    return TextBot(right_when_told, seed=seed)
