from daifugo_env import Card
from daifugo_env.core.cards import JOKER
from daifugo_env.core.moves import readings
from daifugo_env.markup.cards import draw_move, faces, with_suits
from daifugo_env.markup.elements import STYLE, as_html, tag
from daifugo_env.report import page


def text_of(element):
    return "".join(element.itertext()).replace("\ufe0e", "")


def test_text_stays_text_before_and_after_a_child_and_in_an_attribute():
    element = tag("p.a.b", "<i>", tag("br"), None, "&\x1b\udc80", aria_label='"><')
    assert as_html(element) == '<p aria-label="&quot;&gt;<" class="a b">&lt;i&gt;<br>&amp;\\x1b\\udc80</p>'


def test_one_joker_of_two_can_be_raised():
    row = faces([Card(1, 1), JOKER, JOKER], raised=[JOKER])
    assert [card.get("class") for card in row] == ["face red", "face joker raised", "face joker"]


def test_a_move_shows_what_its_joker_stands_for():
    assert text_of(draw_move(readings("8H 9H JK=TH")[0])) == "8♥9♥JK★as 10♥"
    assert text_of(draw_move(readings("pass")[0])) == "Pass"


def test_cards_in_a_sentence_get_their_suits():
    assert (
        text_of(tag("p", *with_suits("TS beats 9C, and JK ASKS less.")))
        == "10♠ beats 9♣, and Joker ASKS less."
    )


def test_no_style_reaches_the_rest_of_a_notebook():
    for path in (STYLE, page.STYLE):
        rules = [line for line in path.read_text().splitlines() if line.endswith("}") and "{" in line]
        selectors = [each.strip() for rule in rules for each in rule.partition("{")[0].split(",")]
        assert selectors
        assert [each for each in selectors if not each.startswith(".daifugo")] == []
