"""Write the standings of docs/leaderboard.md anew: `python -m scripts.figures.leaderboard_page`."""

import re
import sys
from pathlib import Path
from urllib.parse import quote

import tyro

from daifugo_env._support.files import write_atomically
from daifugo_env.arena import Estimate
from daifugo_env.arena.leaderboard.entries import Entry
from daifugo_env.arena.leaderboard.files import load_entry, misstatements
from daifugo_env.cli import run_politely

from .markdown import heading, line

PAGE = Path(__file__).parents[2] / "docs" / "leaderboard.md"
BEGIN = "<!-- From here to the next comment, the page is made from the entries. -->"
END = "<!-- The part that is made from the entries ends here. -->"
HEADINGS = {"1M": "Up to 1 million decisions", "10M": "Up to 10 million decisions", "any": "Any budget"}

# What Markdown or HTML would obey, and what a viewer would make a link or an emoji of.
_MARKUP = re.compile(r"[\\`*_{}\[\]<>|&~$@:]|(?<=www)\.", re.IGNORECASE)


def main(page: Path = PAGE) -> None:
    """Write the standings into the page.

    Args:
        page: Its entries are the JSON files in the folder of the same name, beside it.
    """
    write_atomically(page, up_to_date(page).encode())


def up_to_date(page: Path) -> str:
    """Return the page's text, with the standings that its entries give."""
    lines = page.read_text(encoding="utf-8").split("\n")
    if BEGIN not in lines or END not in lines:
        raise ValueError(f"{page} must have the lines {BEGIN} and {END}")
    entries = read_entries(page.with_suffix(""))
    made = [*standings(entries), *recipes(entries)]
    return "\n".join([*lines[: lines.index(BEGIN) + 1], "", *made, *lines[lines.index(END) :]])


def read_entries(folder: Path) -> dict[str, Entry]:
    """Return the entries, best first, each under the link to its file."""
    entries: dict[str, Entry] = {}
    for path in sorted(folder.glob("*.json")):
        saved = load_entry(path)
        assert saved.entry
        if wrong := misstatements(saved):
            raise ValueError(f"{path} has been edited: {wrong[0]}")
        name = saved.entry.declared.name
        if any(entry.declared.name == name for entry in entries.values()):
            raise ValueError(f"{path} is called {name}, as another entry is; give it a name of its own")
        entries[f"[{as_text(name)}]({quote(f'{folder.name}/{path.name}')})"] = saved.entry
    return dict(sorted(entries.items(), key=lambda item: -item[1].result.score.mean))


def standings(entries: dict[str, Entry]) -> list[str]:
    """Return the lines of a table for each budget that has entries."""
    lines = []
    for budget, title in HEADINGS.items():
        entered = {link: entry for link, entry in entries.items() if entry.declared.budget == budget}
        if not entered:
            continue
        tracks = list(next(iter(entered.values())).result.by_track)
        figures = ["Score", *(f"`{track}`" for track in tracks), "Runs", "Rounds"]
        lines += [f"### {title}", ""]
        lines.append(heading(["Entry", "Search", "Move features"], figures))
        lines += [row(link, entry, tracks) for link, entry in entered.items()]
        lines.append("")
    return lines


def row(link: str, entry: Entry, tracks: list[str]) -> str:
    result = entry.result
    by_track = result.by_track
    rounds = sum(arena.rounds for arena in entry.runs[0].arenas)
    return line(
        [
            link,
            "yes" if entry.declared.search else "no",
            "yes" if entry.declared.move_features else "no",
            f"**{figure(result.score)}**",
            *(figure(by_track[track]) for track in tracks),
            str(len(entry.runs)),
            f"{rounds:,}",
        ]
    )


def recipes(entries: dict[str, Entry]) -> list[str]:
    """Return the lines that give each entry's declaration and command."""
    lines = ["### How each was made", ""]
    for link, entry in entries.items():
        declared = entry.declared
        facts = [
            f"{link}, by {as_text(declared.by)}.",
            f"Trained under: {as_text(', '.join(declared.trained_under))}.",
            f"Against: {as_text(', '.join(declared.trained_against))}.",
        ]
        if declared.decisions is not None:
            facts.append(f"Decisions: {declared.decisions:,}.")
        # Unlike a fence, an indented block cannot be closed by what is in it.
        lines += [" ".join(facts), "", f"    {declared.command}", ""]
    return lines


def figure(points: Estimate) -> str:
    return str(points).replace("-", "−")


def as_text(text: str) -> str:
    """Return an entrant's words with any markup spelled as character references, which stay text."""
    return _MARKUP.sub(lambda found: f"&#{ord(found[0])};", text)


if __name__ == "__main__":
    sys.exit(run_politely("leaderboard_page", lambda: tyro.cli(main)))
