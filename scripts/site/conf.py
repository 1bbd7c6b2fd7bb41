"""Sphinx's settings. Its source folder is the repository's root, so the pages' relative links hold."""

import re
from typing import Any

project = html_title = "daifugo-env"
extensions = ["myst_parser"]
root_doc = "README"
include_patterns = ["*.md", "docs/*.md", "docs/_reference/*.md", "policies/*.md", "tests/pins/*.md"]
exclude_patterns = [".*", "runs"]  # which would take long to walk

myst_heading_anchors = 6  # as a repository's host makes them, for every level
myst_enable_extensions = ["fieldlist"]  # for the reference's arguments
smartquotes = False  # which would make a dash of a flag's two hyphens
highlight_language = "text"
add_module_names = False
toc_object_entries_show_parents = "hide"
python_maximum_signature_line_length = 80

html_theme = "furo"
html_static_path = ["style.css"]
html_css_files = ["style.css"]
html_copy_source = False
html_show_copyright = False
html_show_search_summary = False  # A page that is opened from disk may not read the others.


def _menu(pages: list[str], caption: str = "") -> str:
    """Return the directive that lists these pages in the sidebar. A name may hold a `*`."""
    options = [":hidden:", ":glob:"]
    if caption:
        options.append(f":caption: {caption}")
    return "\n".join(["", "", "```{toctree}", *options, "", *pages, "```", ""])


def _add_menus(app: Any, page: str, source: list[str]) -> None:
    """Add the sidebar's entries to a page's text. The manual's come from the README's table of pages."""
    if page == "README":
        table = source[0].partition("\n## Documentation\n")[2]
        links = re.findall(r"\[([^]]+)]\(([\w/.-]+)\.md\)", table)
        manual = [f"{label[0].upper()}{label[1:]} <{path}>" for label, path in links]
        source[0] += _menu([*manual, "日本語 <README.ja>"], "Manual")
        source[0] += _menu(["docs/_reference/*"], "Reference")
    elif page == "policies/README":
        source[0] += _menu(["*"])
    elif page == "docs/contributing":
        source[0] += _menu(["/tests/pins/README"])


def _link_types(app: Any, tree: Any) -> None:
    """Let a type in a signature link to its entry, whichever module has that."""
    for node in tree.findall(lambda node: node.tagname == "pending_xref"):
        if node["refdomain"] == "py" and node["reftype"] in ("class", "exc"):
            node["refspecific"] = True


def setup(app: Any) -> None:
    """Connect the two hooks. Sphinx calls this."""
    app.connect("source-read", _add_menus)
    app.connect("doctree-read", _link_types)
