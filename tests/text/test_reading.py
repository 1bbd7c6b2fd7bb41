import pytest
from helpers import positions, random_rules
from hypothesis import given, settings
from hypothesis import strategies as st
from seeded import quickly

from daifugo_env import Game, IllegalMoveError, Rules
from daifugo_env.text import mentions, read_reply, reading

HAND = "3H 4H 5H 7S 7H 8S 9S 9H 9D TD KC AS 2H JK"


def view_after(*moves, rules="standard", leader=0):
    game = Game.from_hands(rules, [f"{HAND} QS", "4C JD", "5C QD", "6C 6D"], leader=leader)
    for move in moves:
        game.play(move)
    return game.view(0)


def leading():
    return view_after()


def following():
    return view_after("6C", leader=3)


@pytest.mark.parametrize(
    "reply",
    [
        "7S 7H",
        "[7S 7H]",
        "7S 7H.",
        "7h, 7s",
        "`7♠ 7♥`",
        "♠7 ♥️7",
        "７Ｓ　７Ｈ",  # noqa: RUF001
        "私は7S、7Hを出します。",
        "7 S 7 H",
        "I should play 7S 7H. That goes between <answer> and </answer>.",
        "**7S 7H**",
        "```\n7S 7H\n```",
        "```text\r\n7S 7H\r\n```",
        "<answer>7S 7H</answer>",
        "<ANSWER>\n  **7s 7h**\n</ANSWER>",
        "8S or KC would do. <answer>7S 7H",
        "I put my move between <answer> and </answer>. <answer>7S 7H</answer>",
        r"So $\boxed{\text{7S 7H}}$",
        '{"reasoning": "8S would cut", "move": "7S 7H"}',
        '{"move": ["7S", "7H"]}',
        "<think>I play 8S. Or <answer>KC</answer>?</think>7S 7H",
        "I could lead **8S** or **KC**.\n\n### Final Answer:\n\n7S 7H",
        "Move: 8S would cut.\nMove: KC is high.\nFinal answer: 7S 7H",
        "Player 2's move: 5C. My move: 7S 7H",
        "The options are `8S`, `KC` and `7S 7H`.\n\n`7S 7H`",
        "**8S**\nIt cuts.\n**KC**\nIt is high.\nTherefore, I'll play **7S 7H**.",
        "I play **7S 7H**. That leaves my **2H** for later.",
        "I'll play 7S 7H as it keeps the 2H.",
        "I won't play 8S. The best move here is 7S and 7H.",
        "The 7 of spades and the seven of hearts.",
        "I lead the 7s of spades and hearts",
        "I play a pair of 7s (7S 7H).",
        f"My hand is {HAND.replace(' KC', ' QS KC')}. As the 8s cut, a good lead would be 7S 7H.",
        "Rather than **8S**, go for **7S 7H**",
    ],
)
def test_an_answer_is_found(reply):
    assert str(read_reply(reply, leading())) == "7S 7H"


@pytest.mark.parametrize(
    ("reply", "move"),
    [
        ("I'll play the single King.", "KC"),
        ("<answer>Straight in hearts, 3 to 5</answer>", None),
        ("the 3, 4 and 5 of hearts", "3H 4H 5H"),
        ("I play 4H 5H JK=6H!", "4H 5H JK=6H"),
        ("10d", "TD"),
        ("[as]", "AS"),
        ("Answer: 7s", "7S"),
        ("I pick 8S", "8S"),
        ("I play the Joker.", "JK"),
        ("KC with the joker", "KC JK"),
        ("<answer>four nines</answer>", "9S 9H 9D JK"),
    ],
)
def test_other_ways_to_name_a_move(reply, move):
    if move is None:  # The Joker could take any of its places.
        with pytest.raises(IllegalMoveError, match="can mean 3H 4H 5H or "):
            read_reply(reply, leading())
    else:
        assert str(read_reply(reply, leading())) == move


@pytest.mark.parametrize(
    ("reply", "move"),
    [
        ("Pass.", "pass"),
        ("I can't spare the 2H, so I'll pass.", "pass"),
        ("The pile is 6C. 7S is enough.", "7S"),
        ("I will not pass. 8S beats 6C, and they pass.", "8S"),
    ],
)
def test_following(reply, move):
    assert str(read_reply(reply, following())) == move


def test_picks_and_bombs_need_not_be_in_the_notation():
    giving, bombing = view_after("7S", rules="local"), view_after("QS", rules="local")
    for reply in ("pick 4H", "I give the 4 of hearts.", "<answer>4H</answer>", "Pick the 4 of hearts"):
        assert str(read_reply(reply, giving)) == "pick 4H"
    for reply in ("name K", "I must name a rank. Bomb the Kings!", "[name k]"):
        assert str(read_reply(reply, bombing)) == "name K"


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("", "no_move"),
        ("As a model, I cannot say. My 7s and 8s look good.", "no_move"),
        ("I play my 7s.", "no_move"),
        ("I won't play 7S.", "no_move"),
        ("a pair of s\u0131xes", "no_move"),
        ("<think>I play 7S", "no_move"),
        ("Player 1 is drawn at random to lead. All cards except 3H and", "no_move"),
        ("Good call on card 4H\nPlayer 0: you have 3 cards.", "no_move"),
        ("7S is good. <answer>fold</answer>", "no_move"),
        ("<answer>7S</answer> or <answer>8S</answer>", "two_moves"),
        ("<answer>7S or 8S</answer>", "two_moves"),
        ("I play 7S or maybe 8S.", "two_moves"),
        ("Either `7S` or `pass`", "two_moves"),
        ("[7S] [8S]", "two_moves"),
        ("7S\n8S\nKC", "two_moves"),
        ("- 7S\n- 8S", "two_moves"),
        ("**7S** is strong. So is **2H**.", "two_moves"),
        ("KS, or else 7S", "two_moves"),
        ("a pair of 9s (7S 7H)", "two_moves"),
        ("a pair of 9s", "ambiguous"),
        ("4H 5H JK", "ambiguous"),
        ("<answer>KS</answer>, since 7S is weak", "not_held"),
        ("a pair of Aces, three Kings", "two_moves"),
        ("three Kings", "not_held"),
        ("pass", "must_lead"),
        ("7S 8S", "no_such_play"),
    ],
)
def test_it_never_guesses(reply, reason):
    with pytest.raises(IllegalMoveError) as raised:
        read_reply(reply, leading())
    assert raised.value.reason == reason


def test_every_legal_move_is_read_in_the_notation_and_by_its_name():
    phases = set()
    for seed in range(8):
        for game in positions(random_rules(seed, rounds=2, rare=True), seed):
            view, moves = game.view(game.turn or 0), game.legal_moves()
            phases.add(view.phase)
            for move in moves[:: max(len(moves) // 4, 1)]:
                assert read_reply(f"Hmm. I play {move}.", view) == move
                if sum(other.name == move.name for other in moves) == 1:
                    assert read_reply(f"**{move.name}**", view) == move
    assert phases >= {"exchange", "play", "give", "discard", "bomb"}


WORDS = [
    *["7S", "7h", "JK", "=", "pass", "pair of", "five", "jokers", "9s", "name", "K", "below 3", "above 2"],
    *["of", "hearts", "straight in", "to", "2", "3", "<answer>", "</answer>", "{0}", "%s", "\x1b[2J"],
    *["\ue000", "\ud800", "\u212a", "\u017fingle", "s\u0131x", "\u0130", "\n", ".", "**", "I play", "-"],
]


@settings(quickly, max_examples=300)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=8), st.sampled_from(["", " "]))
def test_any_text_is_a_legal_move_or_a_short_plain_error(words, gap):
    view = leading()
    try:
        assert read_reply(gap.join(words), view) in view.legal_moves()
    except IllegalMoveError as error:
        assert str(error).isascii() and str(error).isprintable() and len(str(error)) < 300


@pytest.mark.parametrize(
    "filler",
    [
        "[",
        "*",
        " ",
        "\n",
        "7S ",
        "7S. ",
        "<answer>",
        "<answer>7S</answer>",
        "\\boxed{",
        "not ",
        "3, ",
        "\ufdfa",
    ],
)
def test_of_a_megabyte_only_the_tags_and_the_end_are_parsed(filler, monkeypatch):
    parsed, view = [], leading()

    def noting(text, view):
        parsed.append(len(text))
        return mentions.find_mentions(text, view)

    monkeypatch.setattr(reading, "find_mentions", noting)
    junk = filler * (2**20 // len(filler))
    if "answer" not in filler:
        assert str(read_reply(f"<answer>8S</answer>{junk}", view)) == "8S"
    assert str(read_reply(f"{junk}\n\nFinal answer: 7S", view)) == "7S"
    assert max(parsed) <= reading.LONGEST_READ


def test_a_reply_that_is_not_text_is_the_caller_s_mistake():
    with pytest.raises(TypeError, match="must be text, not None"):
        read_reply(None, Game(Rules(), 0).view(0))
