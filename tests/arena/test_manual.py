import re
from pathlib import Path

from daifugo_env.arena import load_json

PAGE = Path(__file__).parent.parent.parent / "docs" / "evaluating.md"


def test_the_examples_of_the_page_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    exec("\n".join(re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)), names)
    assert load_json("heuristic.json") == names["result"]
    assert next(iter(names["league"].ratings)) == "script"
