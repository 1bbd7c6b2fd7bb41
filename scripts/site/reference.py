"""Write the reference: a page for each public module, from its docstrings.

    python -m scripts.site.reference FOLDER

Sphinx's own autodoc would import Torch, and would read the docstrings as reStructuredText. They are Markdown,
so this puts them into Sphinx's directives as MyST spells those.
"""

import re
import sys
import textwrap
from pathlib import Path

import griffe

from . import public

_DOCTEST = re.compile(r"^ *>>> .*(\n.+)*", re.MULTILINE)  # up to the next empty line
_PAGE = re.compile(r"(?<![\w/(\[])`?docs/([\w-]+\.md(#[\w-]+)?)`?")
_STARS = {griffe.ParameterKind.var_positional: "*", griffe.ParameterKind.var_keyword: "**"}
_LONGEST_VALUE = 60  # characters


def write_reference(folder: Path) -> None:
    """Write each public module's page. A name that two modules export is described under the first."""
    source = public.read_source()
    described: dict[str, str] = {}  # the public name of each definition so far, by where it is defined
    folder.mkdir(parents=True, exist_ok=True)
    for module_name in public.public_modules():
        module = source[module_name]
        repeated, blocks = [], []
        for name, definition in public.exports(module).items():
            if definition.path in described:
                repeated.append(f"{{py:obj}}`~{described[definition.path]}`")
            else:
                described[definition.path] = f"{module_name}.{name}"
                blocks.append(_top_level(definition))
        opening = [f"# {module_name}", _directive("module", module_name, ""), _docstring(module)]
        if repeated:
            opening.append(f"This module also has {', '.join(repeated)}.")
        page = "\n\n".join(opening + blocks)
        (folder / f"{module_name}.md").write_text(page + "\n", encoding="utf-8")


def _top_level(definition: griffe.Object) -> str:
    if isinstance(definition, griffe.Class):
        return _class(definition)
    if isinstance(definition, griffe.Function):
        return _directive("function", _signature(definition), _docstring(definition))
    return _directive("data", definition.name, _docstring(definition))


def _class(owner: griffe.Class) -> str:
    heading = owner.name
    parts = [_docstring(owner)]
    if constructor := public.constructor(owner):
        heading += _argument_list(constructor)
        if constructor.parent is owner:
            parts.append(_docstring(constructor))
    if bases := _public_bases(owner):
        parts.insert(0, f"Bases: {', '.join(bases)}")
    for member in public.members(owner).values():
        parts.append(_member(owner, member))
    return _directive("class", heading, "\n\n".join(parts))


def _public_bases(owner: griffe.Class) -> list[str]:
    """Return the bases that a reader can look up: those of other libraries, and our own public ones."""
    source = owner.modules_collection
    exported = {str(name) for module in public.public_modules() for name in source[module].exports}
    ours = {base.name for base in owner.mro()}
    names = [str(base) for each in (owner, *owner.mro()) for base in each.bases]
    return [f"`{name}`" for name in dict.fromkeys(names) if name in exported or name not in ours]


def _member(owner: griffe.Class, member: griffe.Object) -> str:
    """Return a member's entry, or "" for an attribute that nothing describes."""
    text = _docstring(member)
    if isinstance(member, griffe.Function):
        flags = dict.fromkeys(member.labels & {"classmethod", "staticmethod"}, "")
        return _directive("method", _signature(member), text, **flags)
    assert isinstance(member, griffe.Attribute)
    options = {"type": str(member.annotation)} if member.annotation else {}
    text = text or _markdown(public.attribute_text(owner, member))
    if "property" in member.labels:
        return _directive("property", member.name, text, **options)
    if public.has_fields(owner) and (default := _default(member)):
        options["value"] = default
    return _directive("attribute", member.name, text, **options) if text else ""


def _default(field: griffe.Attribute) -> str:
    """Return the source of a field's default, or "" if it has none that is short."""
    if not isinstance(field.value, griffe.ExprCall):
        default = str(field.value or "")
    elif str(field.value.function) == "rule":
        default = str(field.value.arguments[0])
    else:
        default = public.keyword(field, "default")
    return default if len(default) <= _LONGEST_VALUE else ""


def _signature(function: griffe.Function) -> str:
    return f"{function.name}{_argument_list(function)} -> {function.returns}"


def _argument_list(function: griffe.Function) -> str:
    written: list[str] = []
    for parameter in public.arguments(function):
        starred = any(each.startswith("*") for each in written)
        if parameter.kind is griffe.ParameterKind.keyword_only and not starred:
            written.append("*")
        if parameter.kind in _STARS:
            written.append(f"{_STARS[parameter.kind]}{parameter.name}: {parameter.annotation}")
        elif parameter.default is None:
            written.append(f"{parameter.name}: {parameter.annotation}")
        else:
            written.append(f"{parameter.name}: {parameter.annotation} = {parameter.default}")
    return f"({', '.join(written)})"


def _docstring(documented: griffe.Object) -> str:
    return "\n\n".join(_section(section, documented) for section in public.sections(documented))


def _section(section: griffe.DocstringSection, documented: griffe.Object) -> str:
    match section:
        case griffe.DocstringSectionText():
            return _markdown(section.value)
        case griffe.DocstringSectionParameters() | griffe.DocstringSectionOtherParameters():
            if isinstance(documented, griffe.Class) and public.has_fields(documented):
                return ""  # each field has an entry of its own
            escaped = [(entry.name.replace("*", r"\*"), entry.description) for entry in section.value]
            return "\n".join(_field(f"param {name}", text) for name, text in escaped)
        case griffe.DocstringSectionAttributes():
            # The others have entries of their own. These are set where Griffe cannot see it.
            unseen = [entry for entry in section.value if entry.name not in documented.all_members]
            return "\n".join(_field(f"ivar {entry.name}", entry.description) for entry in unseen)
        case griffe.DocstringSectionReturns() | griffe.DocstringSectionYields():
            return "\n".join(_field(section.kind.value, entry.description) for entry in section.value)
        case griffe.DocstringSectionRaises() | griffe.DocstringSectionWarns():
            kind = section.kind.value
            return "\n".join(
                _field(f"{kind} {entry.annotation}", entry.description) for entry in section.value
            )
        case griffe.DocstringSectionAdmonition():  # `Example:`, `Note:` and the like
            return f"**{section.title}**\n\n{_markdown(section.value.description)}"
        case griffe.DocstringSectionExamples():
            return "**Examples**\n\n" + "\n\n".join(_markdown(text) for _, text in section.value)
    raise SystemExit(f"The reference cannot show the {section.kind.value} section of {documented.path}.")


def _markdown(text: str) -> str:
    """Return a docstring's text with its doctests fenced, and the pages that it names as links."""
    linked = _PAGE.sub(r"[docs/\1](../\1)", text)
    return _DOCTEST.sub(lambda found: f"```pycon\n{textwrap.dedent(found[0])}\n```", linked)


def _field(name: str, text: str) -> str:
    return f":{name}: {textwrap.indent(_markdown(text), '  ').lstrip()}"


def _directive(kind: str, heading: str, body: str, **options: str) -> str:
    """Return one entry of Sphinx's Python domain. Its fence must be longer than any that it holds."""
    longest = max(map(len, re.findall("`+", body)), default=0)
    fence = "`" * max(longest + 1, 3)
    option_lines = [f":{name}: {value}" for name, value in options.items()]
    return "\n".join([f"{fence}{{py:{kind}}} {heading}", *option_lines, "", body, fence])


if __name__ == "__main__":
    write_reference(Path(sys.argv[1]))
