import json
import re
import shutil
from html.parser import HTMLParser

import pytest

from daifugo_env import load_bot
from daifugo_env.bots import BatchBot, weights_files
from daifugo_env.cli import main
from daifugo_env.puzzles import load_puzzles, score_puzzles
from daifugo_env.report import make_report
from daifugo_env.report.mistakes import _BY_REASON, NAMED, UNNAMED
from daifugo_env.report.page import document
from daifugo_env.report.yardsticks import QUICK, YARDSTICKS, yardstick_answers
from daifugo_env.table.coach.reasons import KINDS

STANDARD = load_puzzles("standard")  # shared, so that each puzzle's game is replayed once
COUNT = 200


class Page(HTMLParser):
    """What a browser would find in a page."""

    def __init__(self, source):
        super().__init__()
        self.tags = []
        self.attributes = []
        self.text = ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


class Faulty:
    """Plays as selfplay does, but wherever `fault` has a move."""

    stateless = True

    def __init__(self, fault):
        self.fault = fault
        self.sound = load_bot("selfplay-v1")

    def act(self, view):
        faults = self.fault(view) if view.phase == "play" else []
        return faults[0] if faults else self.sound.act(view)


def passes(view):
    return [move for move in view.legal_moves() if not move.cards]


def plays_its_strongest(view):
    plays = [move for move in view.legal_moves() if move.cards]
    return sorted(plays, key=lambda move: (max(move.cards), len(move.cards)), reverse=True)


def splits_a_pair(view):
    ranks = [card.rank for card in view.hand]
    singles = [move for move in view.legal_moves() if len(move.cards) == 1]
    return [move for move in singles if ranks.count(move.cards[0].rank) > 1]


@pytest.fixture(scope="module")
def easy():
    return make_report("easy", STANDARD, count=COUNT)


@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        (passes, "Passes when it should play"),
        (plays_its_strongest, "Spends a top card early"),
        (splits_a_pair, "Breaks a set"),
    ],
)
def test_a_planted_fault_is_found_at_the_top(fault, kind):
    report = make_report(Faulty(fault), STANDARD, count=COUNT)
    assert next(iter(report.by_mistake)) == kind
    assert report.by_mistake[kind].difference.mean > 0.02
    assert f"costliest kind of mistake is that it {kind.lower()}" in Page(document(report)).text


def test_easy_leads_with_top_cards_or_broken_sets(easy):
    assert next(iter(easy.by_mistake)) in ("Spends a top card early", "Breaks a set")
    assert easy.by_mistake["Passes when it should play"].times == 0  # It never passes by choice.


def test_the_kinds_add_up_to_the_loss_of_the_bot_and_of_selfplay(easy):
    losses = easy.by_mistake.values()
    assert sum(each.loss.mean for each in losses) == pytest.approx(easy.score.loss.mean)
    selfplay = score_puzzles("selfplay-v1", STANDARD, count=COUNT).loss.mean
    assert sum(each.reference.mean for each in losses) == pytest.approx(selfplay, abs=0.005)


def test_each_reason_of_the_coach_has_a_kind():
    assert _BY_REASON.keys() == KINDS.keys()


def test_the_worst_decisions_come_first_and_each_kind_that_occurs_has_one(easy):
    drawn = [each.mistake for each in easy.exhibits]
    assert [each.loss for each in drawn[:6]] == sorted(each.loss for each in easy.score.answers)[:-7:-1]
    assert {each.kind for each in drawn} >= {each.kind for each in easy.mistakes} & set(NAMED)


def test_the_page_has_every_part_and_needs_nothing_else(easy):
    source = document(easy)
    page = Page(source)
    for words in ("model-labelled", *YARDSTICKS, *(kind.name for kind in (*NAMED, *UNNAMED)), "Bot's score"):
        assert words in page.text
    assert page.tags.count("article") == len(easy.exhibits)
    assert not {"script", "link", "img", "iframe"} & set(page.tags)
    assert not re.search(r"url\(|@import|https?:", source)
    links = {value for name, value in page.attributes if name in ("href", "src")}
    assert set() < links <= {f"#{value}" for name, value in page.attributes if name == "id"}


def test_a_notebook_shows_the_same_page(easy):
    assert easy._repr_html_() in document(easy)


def test_a_name_stays_text():
    name = "</title><script>alert(1)</script> &amp; 7H"
    page = Page(document(make_report("easy", STANDARD, count=20, name=name)))
    assert "script" not in page.tags
    assert page.text.count(name) == 4  # the title, the heading, its bar and the legend


def test_the_scores_are_those_that_chose_the_move_even_by_chance():
    exhibits = make_report("random", STANDARD, count=40, seed=3).exhibits
    assert exhibits
    for mistake, puzzle, scores in exhibits:
        assert scores.keys() == puzzle.points.keys()
        assert max(scores, key=scores.get) == mistake.move


def test_a_bot_that_does_not_play_by_its_scores_shows_none():
    class Lowest(BatchBot):
        def score(self, decisions):
            raise NotImplementedError

        def act(self, view):
            return view.legal_moves()[0]

    report = make_report(Lowest(), STANDARD, count=20)
    assert report.exhibits
    assert "Bot's score" not in document(report)


def test_one_puzzle_and_no_mistake_still_make_a_page():
    class Best:
        def act(self, view, move=str(STANDARD[0].best)):
            return move

    text = Page(document(make_report(Best(), STANDARD, count=1))).text
    assert "None of its moves is clearly worse" in text
    assert not re.search(r"\b(nan|inf)\b", text)


@pytest.mark.parametrize("name", ["standard", "house"])
def test_the_stored_moves_are_those_that_the_yardsticks_make(name):
    puzzles = STANDARD if name == "standard" else load_puzzles(name)
    stored = yardstick_answers(puzzles, 16, progress=False)
    assert tuple(stored) == YARDSTICKS
    for bot, answers in stored.items():
        fresh = score_puzzles(bot, puzzles, count=16).answers
        # Another processor may break a tie otherwise.
        assert sum(one != other for one, other in zip(answers, fresh, strict=True)) <= 1, bot


def test_a_set_of_ones_own_gets_the_yardsticks_that_do_not_search(tmp_path):
    with open(load_puzzles("house").path) as file:
        data = json.load(file)
    (tmp_path / "mine.json").write_text(json.dumps(data | {"puzzles": data["puzzles"][:30]}))
    report = make_report("random", tmp_path / "mine.json")
    assert tuple(report.yardsticks) == QUICK
    assert "hard-v1 and expert-v1 search" in document(report)
    with pytest.raises(ValueError, match="would replace the input"):
        report.save(tmp_path / "mine.json")


def test_the_command_names_a_file_without_its_folder_and_never_replaces_it(tmp_path, capsys):
    weights = shutil.copy(weights_files("normal-v1")[0], tmp_path / "mine.safetensors")
    before = weights.read_bytes()
    assert main(["report", str(weights), "--count", "10", "--out", str(weights)]) == 1
    assert "would replace the input" in capsys.readouterr().err
    assert weights.read_bytes() == before

    out = tmp_path / "new" / "report.html"
    assert main(["report", str(weights), "--count", "10", "--out", str(out)]) == 0
    printed = capsys.readouterr()
    assert "mine.safetensors loses" in printed.out
    assert "10/10" in printed.err
    source = out.read_text(encoding="utf-8")
    assert "<h1>mine.safetensors</h1>" in source
    assert tmp_path.name not in source


def test_a_bot_that_fails_gets_a_page_of_what_it_answered(tmp_path, monkeypatch, capsys):
    (tmp_path / "tiring.py").write_text(
        "asked = []\n"
        "class Bot:\n"
        "    def act(self, view):\n"
        "        asked.append(view)\n"
        "        return view.legal_moves()[0] if len(asked) <= 5 else 'nonsense'\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert main(["report", "tiring:Bot", "--count", "10", "--out", str(tmp_path / "report.html")]) == 1
    assert "moved illegally" in capsys.readouterr().err
    assert "stopped after 5 of 10 puzzles" in (tmp_path / "report.html").read_text(encoding="utf-8")
