"""Results as HTML for a notebook, with the same words and figures as in a terminal."""

from ...markup.elements import for_notebook, table, tag
from ..across_runs import AcrossRuns, AnyResult
from ..results import without_local_paths
from .text import Summary, summary_of


def result_as_html(result: AnyResult) -> str:
    """Return any kind of result as HTML. Notebooks get published, so it names no local folder."""
    if not isinstance(result, AcrossRuns):  # Its names were made public when it was put together.
        result = without_local_paths(result)
    return summary_as_html(summary_of(result))


def summary_as_html(summary: Summary) -> str:
    """Return a heading, some lines and some tables as HTML."""
    return for_notebook(
        tag("p", tag("b", summary.title)),
        tag("p.quiet", summary.subtitle),
        *(tag("p", line) for line in summary.lines),
        *(table(header, *sections) for (header,), *sections in summary.tables),
    )
