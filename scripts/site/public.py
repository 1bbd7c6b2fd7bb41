"""Find the public names, and what their docstrings say.

Griffe reads the source without running it, so this needs neither Torch nor the package's own dependencies.
"""

import ast
import re
from pathlib import Path

import griffe

ROOT = Path(__file__).parents[2]
NEVER_MADE_BY_USERS = {"PuzzleSet", "View"}  # classes whose constructors take what only the package has


def public_modules() -> list[str]:
    """Return the modules that docs/contributing.md lists under "Public names"."""
    guide = (ROOT / "docs/contributing.md").read_text(encoding="utf-8")
    section = guide.split("\n## Public names\n")[1].split("\n## ")[0]
    return list(dict.fromkeys(re.findall(r"`(daifugo_env[\w.]*)`", section)))


def read_source(package: str = "daifugo_env", folder: Path = ROOT) -> griffe.ModulesCollection:
    """Read a package that lies in `folder`, and return its modules by their full names."""
    loader = griffe.GriffeLoader(search_paths=[folder], allow_inspection=False)
    loader.load(package)
    return loader.modules_collection


def exports(module: griffe.Module) -> dict[str, griffe.Object]:
    """Return the definition of each name in the module's `__all__`."""
    return {str(name): _definition(module.members[str(name)]) for name in module.exports or ()}


def members(owner: griffe.Class) -> dict[str, griffe.Object]:
    """Return the members that a class has from this package, but for those that begin with an underscore."""
    found = owner.all_members.items()
    return {name: _definition(member) for name, member in found if not name.startswith("_")}


def _definition(member: griffe.Object | griffe.Alias) -> griffe.Object:
    if not isinstance(member, griffe.Alias):
        return member
    try:
        return member.final_target
    except griffe.AliasResolutionError:
        raise SystemExit(f"{member.target_path} was not found. Assign it on a line of its own.") from None


def sections(documented: griffe.Object) -> list[griffe.DocstringSection]:
    """Return the parts of a docstring in Google's style, or none if there is no docstring."""
    if documented.docstring is None:
        return []
    # A `Returns:` is one description, whose lines need no further indent and whose colons mark no name.
    return griffe.parse_google(
        documented.docstring, warnings=False, returns_multiple_items=False, returns_named_value=False
    )


def entries(documented: griffe.Object, kind: type[griffe.DocstringSection]) -> dict[str, str]:
    """Return what a docstring says of each name under one heading, such as `Args:` or `Attributes:`."""
    listed = [
        entry for section in sections(documented) if isinstance(section, kind) for entry in section.value
    ]
    return {entry.name.lstrip("*"): entry.description for entry in listed}


def has_fields(owner: griffe.Class) -> bool:
    """Return whether the class is a dataclass or a named tuple, whose fields are its arguments."""
    return "dataclass" in owner.labels or "NamedTuple" in map(str, owner.bases)


def constructor(owner: griffe.Class) -> griffe.Function | None:
    """Return the `__init__` that this package has written for users to call, if there is one."""
    if has_fields(owner) or owner.name in NEVER_MADE_BY_USERS or "__init__" not in owner.all_members:
        return None
    function = _definition(owner.all_members["__init__"])
    assert isinstance(function, griffe.Function)
    return function


def arguments(function: griffe.Function) -> list[griffe.Parameter]:
    """Return the parameters that a caller gives, so neither `self` nor `cls`."""
    return [parameter for parameter in function.parameters if parameter.name not in ("self", "cls")]


def attribute_text(owner: griffe.Class, attribute: griffe.Attribute) -> str:
    """Return what is said of an attribute that has no docstring of its own, or "" if nothing is.

    That is its entry under `Attributes:` in the class or one of its bases. A field may stand under `Args:`
    instead, and a field of `Rules` has the help that it was declared with.
    """
    for each in (owner, *owner.mro()):
        described = entries(each, griffe.DocstringSectionAttributes)
        if has_fields(each):
            described = entries(each, griffe.DocstringSectionParameters) | described
        if attribute.name in described:
            return described[attribute.name]
    declared_help = keyword(attribute, "help")
    return ast.literal_eval(declared_help) if declared_help else ""


def keyword(attribute: griffe.Attribute, name: str) -> str:
    """Return the source of one keyword in the call that declares an attribute, or "" if it has none."""
    if isinstance(attribute.value, griffe.ExprCall):
        for argument in attribute.value.arguments:
            if isinstance(argument, griffe.ExprKeyword) and argument.name == name:
                return str(argument.value)
    return ""
