"""A report as a page: the score, the kinds of mistake, the worst decisions, and how it was made."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from ..arena.reports.text import reply_lines
from ..markup.elements import as_html, fragment, tag
from ..match.describing import counted
from ..puzzles import PuzzleScore
from .charts import bar, reach_of
from .exhibits import anchor_of, draw_exhibit
from .mistakes import NAMED, UNEXPLAINED, UNNAMED
from .results import Losses, Report
from .yardsticks import REFERENCE, YARDSTICKS

STYLE = Path(__file__).with_name("page.css")
_KINDS = {kind.name: kind for kind in (*NAMED, *UNNAMED)}


def document(report: Report) -> str:
    """Return the source of the whole file."""
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", name="color-scheme", content="light dark"),
        tag("title", f"{report.name}: a Daifugo report"),
    )
    body = tag("body", draw_report(report), style="margin: 24px 16px 48px")
    return f"<!doctype html>\n{as_html(tag('html', head, body, lang='en'))}\n"


def draw_report(report: Report) -> Element:
    """Return the report with its style, as a file or a notebook holds it."""
    sections = (_opening, _scores, _kinds, _worst, _method)
    content = fragment(*(tag("section", *section(report)) for section in sections), styles=[STYLE])
    content.set("class", f"{content.get('class')} report")
    return content


def headline(report: Report) -> str:
    """Say which named kind of mistake costs the bot most."""
    name, losses = next(iter(report.by_mistake.items()))
    if not losses.times:
        return "It makes no mistake of a kind that has a name."
    share = losses.loss.mean / report.score.loss.mean
    times = counted(losses.times, "time")
    said = f"Its costliest kind of mistake is that it {name.lower()}: {times}, for {share:.0%} of its loss."
    unexplained = report.by_mistake[UNEXPLAINED.name].loss.mean / report.score.loss.mean
    if unexplained > share:
        said += f" Mistakes with no reason found cost {unexplained:.0%}."
    return said


def _opening(report: Report) -> Iterator[Element]:
    score = report.score
    answered = len(score.answers)
    yield tag("p.kicker", "Daifugo report")
    yield tag("h1", report.name)
    yield tag("p.headline", headline(report))
    if answered < score.planned:
        yield tag("p.notice", f"The run stopped after {answered:,} of {score.planned:,} puzzles.")
    noun = "puzzle" if answered == 1 else "puzzles"
    yield tag(
        ".figures",
        _figure(f"{score.loss.mean:.3f}", "points lost a decision"),
        _figure(f"{score.best_moves.mean:.0%}", "best moves"),
        _figure(f"{answered:,}", f"{noun} of the set {score.puzzles.name}"),
    )
    yield tag(
        "p.quiet",
        f"The grades are model-labelled: they are the analysis of {score.puzzles.judge}, and not the truth. "
        "That flatters it, and agents that play like it. All intervals are 95%.",
    )


def _figure(number: str, meaning: str) -> Element:
    return tag("", tag("b", number), tag("span.quiet", meaning))


def _is_about(report: Report, yardstick: str) -> bool:
    """Return whether the bot is this yardstick, and so need not stand beside itself."""
    return report.name == yardstick and report.score.answers == report.yardsticks[yardstick].answers


def _scores(report: Report) -> Iterator[Element]:
    scores = [(report.name, report.score)]
    scores += [(bot, score) for bot, score in report.yardsticks.items() if not _is_about(report, bot)]
    reach = reach_of(score.loss for _, score in scores)

    def row(name: str, score: PuzzleScore) -> Element:
        is_own = score is report.score
        label = tag("", tag("span.name", name), tag("small.quiet", f"{score.best_moves.mean:.0%} best moves"))
        return tag(".line.own" if is_own else ".line", label, bar(score.loss, reach, is_own))

    yield tag("h2", "Beside the tiers")
    yield tag(
        "p.quiet",
        "Points lost a decision, on the same puzzles: less is better. A place in a round is worth a point. "
        f"Random moves lose {report.score.random_loss:.3f}.",
    )
    for name, score in sorted(scores, key=lambda named: named[1].loss.mean):
        yield row(name, score)
    missing = [bot for bot in YARDSTICKS if bot not in report.yardsticks]
    if missing:
        yield tag("p.quiet", f"{' and '.join(missing)} search, and are shown only for the shipped sets.")


def _kinds(report: Report) -> Iterator[Element]:
    reach = reach_of(part for each in report.by_mistake.values() for part in (each.loss, each.reference))
    # The exhibits come worst first, so in reverse the worst of each kind is the one that stays.
    worst = {each.mistake.kind.name: each for each in reversed(report.exhibits)}
    yield tag("h2", "Where the points go")
    yield tag("p.quiet", "Points lost a decision, by kind of mistake. The kinds add up to the whole loss.")
    is_compared = not _is_about(report, REFERENCE)
    if is_compared:
        yield tag("p.legend", tag("span.key.own"), report.name, tag("span.key"), REFERENCE)
    for name, losses in report.by_mistake.items():
        kind = _KINDS[name]
        link = tag("a", "See the worst", href=f"#{anchor_of(worst[name])}") if name in worst else None
        label = tag("", tag("b", name), tag("small.quiet", kind.meaning))
        note = tag("small", tag("span.quiet", _against_reference(losses)), " ", link)
        reference = bar(losses.reference, reach, is_own=False) if is_compared else None
        bars = tag("", bar(losses.loss, reach, is_own=True), reference, note)
        yield tag(".line.kind" if kind in NAMED else ".line.kind.unnamed", label, bars)


def _against_reference(losses: Losses) -> str:
    """Say how often the bot made the mistake, and whether it clearly loses more by it than the reference."""
    times = counted(losses.times, "time") if losses.times else "Never"
    if losses.difference.low > 0:
        return f"{times}; clearly worse than {REFERENCE}."
    if losses.difference.high < 0:
        return f"{times}; clearly better than {REFERENCE}."
    return f"{times}."


def _worst(report: Report) -> Iterator[Element]:
    yield tag("h2", "Its worst decisions")
    if not report.exhibits:
        yield tag("p", "None of its moves is clearly worse than the best.")
        return
    how_to_read = (
        "The costliest few, and then the worst of each other kind. Each is drawn as the bot saw it, with the "
        "cards that it chose raised, and “you” is the bot. A move's value is the points above level that "
        f"{report.score.puzzles.judge} expects in the round, with one standard error."
    )
    if any(each.scores for each in report.exhibits):
        how_to_read += " The bot plays the move that it scores highest, on a scale of its own."
    yield tag("p.quiet", how_to_read)
    yield from map(draw_exhibit, report.exhibits)


def _method(report: Report) -> Iterator[Element]:
    score = report.score
    yield tag("h2", "How this was made")
    yield tag(
        "p.quiet",
        "Each puzzle is one decision from a match between other bots, so these are not the positions that "
        "this bot's own play leads to. A move's loss is how far its value is behind the best move's, and it "
        "counts among the best moves if that is within one standard error. The best of noisy values is too "
        "high, which adds a little to every bot's loss. The analysis gives no reasons: a kind is something "
        "that the seat can see to be so of the move and of no good one, and need not be why the move is "
        "worse.",
    )
    facts = [f"Puzzles: {score.puzzles.name}, SHA-256 {score.puzzles.digest}"]
    facts += [f"Weights: {file}, SHA-256 {digest}" for file, digest in score.bot.weights.items()]
    facts += reply_lines([(report.name, score.replies)])
    versions = [f"{library} {version}" for library, version in score.versions.items()]
    facts.append(", ".join([f"Seed {score.seed}", *versions]))
    yield from (tag("p.quiet", tag("small", fact)) for fact in facts)
