import html
import re
import shutil

import pytest

from daifugo_env import arena, puzzles
from daifugo_env.bots import weights_files


def benchmark(bot):
    return arena.benchmark(bot, track="standard", deals=2)


RESULTS = {
    "arena": lambda: arena.arena("easy", {"random": 1, "normal": 1}, matches=8),
    "comparison": lambda: arena.compare("easy", "normal", "random", matches=8),
    "round robin": lambda: arena.round_robin(["easy", "normal"], matches=8),
    "benchmark": lambda: benchmark("easy"),
    "combined runs": lambda: arena.combine_runs([benchmark("easy"), benchmark("normal")]),
    "compared results": lambda: arena.compare_results(benchmark("easy"), benchmark("normal")),
    "puzzle score": lambda: puzzles.score_puzzles("easy", count=10),
    "puzzle comparison": lambda: puzzles.compare_puzzles("easy", "normal", count=10),
}


def text_of(result):
    return html.unescape(re.sub("<[^>]*>", " ", result._repr_html_().partition("</style>")[2]))


@pytest.mark.parametrize("kind", RESULTS)
def test_a_result_shows_what_it_prints(kind, capsys):
    result = RESULTS[kind]()
    (puzzles if kind.startswith("puzzle") else arena).print_result(result)
    printed = capsys.readouterr().out.replace("─", "")
    assert text_of(result).split() == printed.split()
    assert "<table>" in result._repr_html_()


@pytest.mark.parametrize(
    "score",
    [lambda bot: arena.arena(bot, "random", matches=4), lambda bot: puzzles.score_puzzles(bot, count=2)],
)
def test_a_name_stays_text_and_loses_its_folder(score, tmp_path):
    weights = shutil.copy(weights_files("easy-v1")[0], tmp_path / "a&amp;b.safetensors")
    text = text_of(score(weights))
    assert "a&amp;b.safetensors" in text
    assert tmp_path.name not in text
