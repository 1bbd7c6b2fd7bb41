"""Elements, and the fragment that carries them with their style. ElementTree does all the escaping."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from .._support.terminal import printable

Content = Element | str | None
STYLE = Path(__file__).with_name("style.css")


def tag(selector: str, *content: Content, **attributes: str) -> Element:
    """Return an element.

    Args:
        selector: Its name and any classes, as in "span.face.red". The name may be left out for a div.
        content: Its children and its text, in order. None stands for nothing.
        attributes: Its other attributes. An underscore in a name stands for a hyphen.
    """
    name, *classes = selector.split(".")
    element = Element(name or "div", {key.replace("_", "-"): value for key, value in attributes.items()})
    if classes:
        element.set("class", " ".join(classes))
    for part in content:
        if isinstance(part, Element):
            element.append(part)
        elif part and len(element):  # ElementTree keeps the text after a child as that child's tail.
            element[-1].tail = (element[-1].tail or "") + printable(part)
        elif part:
            element.text = (element.text or "") + printable(part)
    return element


def table(header: Sequence[Content], *sections: Iterable[Sequence[Content]]) -> Element:
    """Return a table of figures, which scrolls sideways if it is too wide. Each section is some rows."""
    head = tag("thead", _row("th", header))
    bodies = [tag("tbody", *(_row("td", cells) for cells in rows)) for rows in sections]
    return tag(".scrolls", tag("table", head, *bodies))


def _row(cell_name: str, cells: Sequence[Content]) -> Element:
    return tag("tr", *(tag(cell_name, cell) for cell in cells))


def fragment(*content: Content, styles: Iterable[Path] = ()) -> Element:
    """Return the content in one element, with the shared style and any others, which apply only in it."""
    style = Element("style")
    style.text = "".join(path.read_text(encoding="utf-8") for path in (STYLE, *styles))
    # The last two classes keep Jupyter from reading a $ in a name as the start of a formula.
    return tag(".daifugo.tex2jax_ignore.mathjax_ignore", style, *content)


def for_notebook(*content: Content) -> str:
    """Return the content and its style as HTML source, for a `_repr_html_`."""
    return as_html(fragment(*content))


def as_html(element: Element) -> str:
    """Return the element as HTML source."""
    return tostring(element, encoding="unicode", method="html")
