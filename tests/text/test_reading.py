"""Written-out replies, each with the move or the error that it gets."""

import pytest
from text.views import following, leading, view_after

from daifugo_env import IllegalMoveError, Rules
from daifugo_env.text import read_reply


def reason(reply, view):
    with pytest.raises(IllegalMoveError) as raised:
        read_reply(reply, view)
    return raised.value.reason


@pytest.mark.parametrize(
    "reply",
    [
        # Only a move
        "7S 7H",
        "[7S 7H]",
        "7S 7H.",
        "7h, 7s",
        "7S7H",
        "7S\n7H\n",
        "`7♠ 7♥`",
        "7♠7♥",
        "♠7 ♥️7",
        "S7 H7",
        "７Ｓ　７Ｈ",  # noqa: RUF001
        "\U0001f0a7\U0001f0b7",
        "\ufeff7S\u200b\u00a07H",
        "7 S 7 H",
        "**7S** and **7H**",
        "```7S\n7H```",
        "```text\r\n7S 7H\r\n```",
        '["7S", "7H"]',
        "The 7 of spades and the seven of hearts.",
        "<move>7S 7H</move>",
        # Tags
        "<answer>7S 7H</answer>",
        "<ANSWER>\n  **7s 7h**\n</ANSWER>",
        "<answer>\n7S\n\n7H\n</answer>",
        "<answer>\n- 7S\n- 7H\n</answer>",
        "<answer>\n1. 7S\n2. 7H\n</answer>",
        "<answer><card>7S</card><card>7H</card></answer>",
        "<answer><b>7S</b><br/><b>7H</b></answer><|im_end|>",
        "&lt;answer&gt;7S 7H&lt;/answer&gt;",
        "<answer>7S + 7H</answer>",
        "<answer>Play 7S & 7H</answer>",
        "<answer>I'll lead the 7s of spades and hearts</answer>",
        "<answer>a pair of 7s (7S 7H)</answer>",
        "<answer>7S, 7H (pair of sevens)</answer>",
        "<answer>Pair: 7S 7H</answer>",
        "<answer>7♠ 7♥ (7 of spades, 7 of hearts)</answer>",
        "<answer>Move: 7S 7H</answer>",
        '<answer>{"move": "7S 7H", "why": "it keeps 8S"}</answer>',
        r"<answer>7S \boxed{7H}</answer>",
        "8S would cut, and KC is high. I will not pass.\n\n<answer>7S 7H</answer>",
        "I put my move between <answer> and </answer>. <answer>7S 7H</answer>",
        "<answer>7S 7H</answer> That goes between <answer> and </answer>.",
        "I must use the <answer> tag, so: <answer>7S 7H</answer>",
        "<answer>8S</answer>\n\nWait, that wastes the cut.\n\n<answer>7S 7H</answer>",
        "<answer>KC</answer>\n<answer>7S 7H</answer>",
        "<answer>7S 7H</answer><answer>7H 7S</answer>",
        "Move: 8S\nNo, on second thought:\n<answer>7S 7H</answer>",
        "Answer: let me see. 8S is a waste. <answer>7S 7H</answer>",
        "私は8Sを残します。<answer>7S、7H</answer>以上です。",
        # Text after the answer that names no other move
        "<answer>7S 7H</answer>\nAs the two players after me are short, this is as good as any. Ah well!",
        "<answer>7S 7H</answer> The 7s are weak, so 7♠ and 7♥ go as a pair of sevens. It's my 2nd best.",
        "<answer>7S 7H</answer> Player 2's hand is short, so it's time.",
        # Boxes
        r"So $\boxed{\text{7S 7H}}$",
        r"$\boxed{7S\ 7H}$",
        r"\[ \boxed{\text{7S} \text{ 7H}} \]",
        r"\boxed{7\spadesuit,\; 7\heartsuit}",
        r"\boxed{\{\mathrm{7S},~\mathrm{7H}\}}",
        r"The final answer is \boxed{7\text{S} \quad 7\text{H}}.",
        r"Final answer: $\boxed{7S 7H}$",
        # Labels
        "Answer:\n7S\n7H",
        "Move: 7S; 7H",
        "Move: 7S\u20137H",
        "- **Move:** 7S 7H",
        "**Final Answer**: 7S 7H\r\n \r\nGood luck!",
        "I could lead **8S** or **KC**.\n\n### Final Answer:\n\n7S 7H",
        "## Analysis\n8S cuts.\n\n## Answer\n7S 7H",
        "Move: 8S would cut.\nMove: KC is high.\nFinal answer: 7S 7H",
        "Player 2's move: 5C. My move: 7S 7H",
        "<answer>8S</answer> Wait, no, so my final answer is: 7S 7H",
        "Action: play\nCards: 7S 7H",
        "Move:\n```\n7S\n7H\n```",
        # JSON
        '{"reasoning": "8S would cut", "move": "7S 7H"}',
        '{"move": "7S 7H", "reasoning": "Move: 8S is worse, and <answer>KC</answer> too. They will pass."}',
        '```json\n{\n  "move": [\n    "7S",\n    "7H"\n  ]\n}\n```',
        'Here it is:\n{\n  "action": "play",\n  "cards": [\n    "7S",\n    "7H"\n  ]\n}',
        '{"options": [{"move": "8S"}], "final_answer": {"cards": ["7\\u2660", "7\\u2665"]}}',
        # Thinking
        "<think>I play 8S. Or <answer>KC</answer>?</think>7S 7H",
        "<thinking>Is it <answer>8S</answer>? No.</thinking>\n<answer>7S 7H</answer>",
        "The template opened this. Move: 8S\n</think>\n\nMove: 7S 7H",
        "[THINK]\\boxed{8S}[/THINK]7S 7H",
        "<answer>7S 7H</answer><think>And then 8S.</think>",
    ],
)
def test_a_marked_pair_is_read_whole(reply):
    assert str(read_reply(reply, leading())) == "7S 7H"


@pytest.mark.parametrize(
    ("reply", "move"),
    [
        ("Move: the single King", "KC"),
        ("the 3, 4 and 5 of hearts", "3H 4H 5H"),
        ("<answer>straight 3H-4H-5H</answer>", "3H 4H 5H"),
        ("<answer>4H 5H JK = 6H</answer>", "4H 5H JK=6H"),
        ("<answer>4H, 5H, Joker as 6H</answer>", "4H 5H JK=6H"),
        ("<answer>4H 5H JK (straight in hearts, 4 to 6)</answer>", "4H 5H JK=6H"),
        ("10d", "TD"),
        ("[as]", "AS"),
        ("<answer>A♠</answer>", "AS"),
        ("<answer>A S</answer>", "AS"),
        ("<answer>the ace of spades</answer>", "AS"),
        ("<answer>two of hearts</answer>", "2H"),
        ("Answer: 8s", "8S"),
        ("Move: the Joker.", "JK"),
        ("KC with the joker", "KC JK"),
        ("<answer>four nines</answer>", "9S 9H 9D JK"),
    ],
)
def test_other_ways_to_write_a_move(reply, move):
    assert str(read_reply(reply, leading())) == move


@pytest.mark.parametrize(
    "reply",
    [
        "Pass.",
        "パス",
        "7S would do, but no. <answer>I pass</answer> Passing keeps my hand whole.",
        '{"action": "pass", "cards": []}',
        r"\boxed{\text{PASS}}",
    ],
)
def test_a_pass(reply):
    assert str(read_reply(reply, following())) == "pass"


def test_pick_and_name_may_be_left_out():
    giving = view_after("7S", rules="local")
    for reply in ("pick 4H", "Move: give the 4 of hearts.", "<answer>4H</answer>", "Pick the 4 of hearts"):
        assert str(read_reply(reply, giving)) == "pick 4H"
    bombing = view_after("QS", rules="local")
    for reply in ("name K", "Move: bomb the Kings!", "[name k]", "<answer>K</answer>", "Answer: kings"):
        assert str(read_reply(reply, bombing)) == "name K"
    assert reason("<answer>play 4H</answer>", giving) == "must_give"
    assert reason("<answer>4H 5H</answer>", giving) == "pick_one"
    assert reason("<answer>pick 4H</answer> <answer>pick 9S</answer>", giving) == "two_moves"
    assert reason("<answer>name K, name 4</answer>", bombing) == "two_moves"


@pytest.mark.parametrize(
    "reply",
    [
        None,
        "",
        # Prose
        "I play 7S.",
        "I pass.",
        "Play 7S",
        "After some thought, I play **7S**.",
        "I play 7S. If they go higher, I will pass.",
        "I lead low, hoping everyone will pass.",
        "The **AS** is my only stopper and must stay in hand. Play 7S.",
        "Playing 7S would only feed player 3, so I am passing this turn.",
        "The options:\n\n1. **7S**: this is poor, because it",
        "The options are many.\n\n`7S`",
        "7Sは出さずにパスします。",
        "虽然可以出7S，但我选择不出。",  # noqa: RUF001
        "Not 7S",
        "7S?",
        "~~7S~~",
        "❌ 7S",
        "7S or 8S",
        # Labels that are not the answer's
        "Player 3's move: 7S",
        "A bad move: 7S",
        "Next move: 7S",
        "If they all pass, my move: 7S",
        "Your legal moves: 7S",
        '{"worst_move": "7S"}',
        '{"options": [{"move": "7S"}, {"move": "8S"}]}',
        # Cut off
        "<think>So <answer>7S</answer>",
        "<answer>7S</answer></think>",
        "8S would do. <answer>7S",
        "<answer>7S",
        r"\boxed{7S",
        r"\boxed{\text{7S}",
        '{"move": ["7S",',
        '{\n"options": [\n{"move": "7S"},',
        '["7S"',
        "Move: 7S and",
        "Move: 7S,",
        "<answer>7S</answer>\n\nHmm. Final answer:",
        # An answer with more, or less, than a move
        "7S is good. <answer>fold</answer>",
        "<answer>7S</answer> No. <answer></answer>",
        "<answer>not 7S</answer>",
        "<answer>7S next turn</answer>",
        "<answer>7S x2</answer>",
        "<answer>7S 7</answer>",
        "<answer>7S and another</answer>",
        "<answer>7S/7H</answer>",
        "<answer>~~8S~~ 7S</answer>",
        "<answer><s>7S</s></answer>",
        "<answer>a pair</answer>",
        "<answer>my sevens</answer>",
        "<answer>a pair of s\u0131xes</answer>",
        "<answer>Joker: JK</answer>",
        "Move: 7S together with 7H",
        "Move: 7S\nReason: it is low.",
        "Move: 7S would be a mistake",
        '{"move": 12}',
        '{"move": {"rank": "7", "suit": "S"}}',
    ],
)
def test_with_no_move_marked_it_is_sent_back(reply):
    assert reason(reply, following()) == "no_move"


@pytest.mark.parametrize(
    "reply",
    [
        "<answer>7S or 8S</answer>",
        "<answer>7S, pass</answer>",
        "<answer>7S (7H)</answer>",
        "<answer>7S JK (7H)</answer>",
        "<answer>a pair of 9s (7S 7H)</answer>",
        "<answer>pair of 7S</answer>",
        '{"move": "7S", "move": "7H"}',
        '{"action": "pass", "cards": ["7S"]}',
        # Spread over marks, or listed in them
        "<answer>7S</answer> or <answer>8S</answer>",
        "<answer>7S</answer>\n<answer>7H</answer>",
        "<answer>7S <answer>7H</answer>",
        r"\boxed{7S} \boxed{7H}",
        r"$\boxed{3H}$ $\boxed{4H}$ $\boxed{5H}$",
        r"Final answer: 7S and \boxed{7H}",
        "Move: 7S\nMove: 7H",
        r"7S \boxed{7H}",
        '[{"move": "KC"}, {"move": "8S"}]',
        # Taken back
        "Answer: 7S\n\n7H",
        "Answer: 8S\n\nActually, on second thought, I will play 7S instead.",
        "<answer>8S</answer> Wait, the King is better.",
        "<answer>7H</answer> (7s)",
        "Move: JK\n\n`as`",
        "<answer>8S</answer> No, the 10.",
        "<answer>8S</answer> No: Q",
        "<answer>KC</answer> No: K♦",
        "<answer>8S</answer> No, my nines.",
        "<answer>8S</answer> Or rather the three of hearts.",
        "<answer>8S</answer> With the joker too.",
        "<answer>8S</answer> Sorry, I meant kc",
        "<answer>8S</answer> いや、♥7にします。",
        "<answer>8S</answer> やはりパスします。",
        "<answer>8S</answer> Or I could pass.",
        "<answer>7S</answer> Make that a pair of 7s.",
        "<answer>7S 7H</answer> Actually, only 7S.",
        "<answer>7S</answer> Correction: <answer>7S7H",
        "Move: 8S\n\n{'move': 'KC'}",
    ],
)
def test_with_another_move_named_it_is_sent_back(reply):
    assert reason(reply, leading()) == "two_moves"


@pytest.mark.parametrize(
    ("reply", "wanted"),
    [
        ("a pair of 9s", "ambiguous"),
        ("4H 5H JK", "ambiguous"),
        ("<answer>Straight in hearts, 3 to 5</answer>", "ambiguous"),
        ("Move: 7s", "ambiguous"),
        ("Move: my 9s and the Joker", "ambiguous"),
        ("<answer>KS</answer>", "not_held"),
        ("three Kings", "not_held"),
        ("pass", "must_lead"),
        ("7S\n8S\nKC", "no_such_play"),
        ("five Jokers", "no_such_play"),
        ("7S 7S", "card_twice"),
        ("pick 8S", "nothing_to_pick"),
    ],
)
def test_an_answer_that_is_no_one_legal_move_gets_the_cause(reply, wanted):
    assert reason(reply, leading()) == wanted


def test_one_of_two_jokers_is_not_played_for_both():
    view = view_after(rules=Rules(jokers=2), hand="3S JK JK")
    for reply in ("<answer>JK JK</answer>", "Move: two Jokers", "JKJK"):
        assert str(read_reply(reply, view)) == "JK JK"
    assert str(read_reply("<answer>JK (Joker)</answer>", view)) == "JK"
    for reply in (r"\boxed{JK} \boxed{JK}", "Move: JK\n\nJK"):
        assert reason(reply, view) == "two_moves"


@pytest.mark.parametrize(
    "mark", ["<answer>7S 7H</answer>", r"\boxed{\text{7S} 7H}", '{"move": ["7S", "7H"]}']
)
def test_a_mark_that_is_cut_off_anywhere_is_no_answer(mark):
    assert {reason(mark[:length], leading()) for length in range(len(mark))} == {"no_move"}


@pytest.mark.parametrize("filler", ["[", "{", '{"a":', " ", "\n", "<answer>", "\\boxed{", "\u0301\u0316"])
def test_an_answer_is_found_after_any_length_of_text(filler):
    assert str(read_reply(f"{filler * 20_000}\nSo: <answer>8S</answer>", leading())) == "8S"


def test_a_move_that_is_taken_back_much_later_is_not_played():
    assert reason(f"<answer>8S</answer> No, KC. {'Hmm. ' * 20_000}", leading()) == "two_moves"


def test_a_reply_that_is_not_text_is_the_caller_s_mistake():
    with pytest.raises(TypeError, match=r"must be text, not \['7S'\]"):
        read_reply(["7S"], leading())
