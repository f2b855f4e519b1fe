"""Lists the models, dataclasses and TypedDicts of installed packages, with the schema that Pydantic prints for each."""

import ast
import dataclasses
import importlib
import json
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel, TypeAdapter
from typing_extensions import is_typeddict

LIBRARIES = {*sys.stdlib_module_names, "pydantic", "typing_extensions", "annotated_types"}


def names_in(node: ast.AST) -> Iterator[str]:
    """The names that a statement needs in order to be defined. A function's body is not needed."""
    if isinstance(node, ast.Name):
        yield node.id
    elif isinstance(node, ast.Constant) and isinstance(node.value, str) and len(node.value) < 80:
        yield from node.value.replace("[", " ").replace("]", " ").replace(",", " ").split()
    children = (
        node.decorator_list
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        else ast.iter_child_nodes(node)
    )
    for child in children:
        if not isinstance(child, ast.Expr):
            yield from names_in(child)


def needing_other_files(tree: ast.Module) -> set[str]:
    """The names that lead to an import from outside Python's own library and Pydantic."""
    foreign: set[str] = set()
    needs: dict[str, set[str]] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                module = (
                    "." * node.level + (node.module or "") if isinstance(node, ast.ImportFrom) else alias.name
                )
                if module.split(".")[0] not in LIBRARIES:
                    foreign.add(alias.asname or alias.name.split(".")[0])
    for node in tree.body:
        if isinstance(node, ast.ClassDef):
            needs[node.name] = set(names_in(node))
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            needs[ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target)] = set(
                names_in(node)
            )
    while more := {name for name, needed in needs.items() if needed & foreign} - foreign:
        foreign |= more
    return foreign


def definitions_in(file: Path, module_name: str) -> Iterator[dict[str, Any]]:
    tree = ast.parse(file.read_bytes())
    names = [node.name for node in tree.body if isinstance(node, ast.ClassDef)]
    if not names:
        return
    try:
        module = importlib.import_module(module_name)
    except Exception:  # It needs an optional package.
        return
    foreign = needing_other_files(tree)
    for name in names:
        found: Any = getattr(module, name, None)
        if not isinstance(found, type) or not (
            issubclass(found, BaseModel) or dataclasses.is_dataclass(found) or is_typeddict(found)
        ):
            continue
        try:
            schema = json.dumps(TypeAdapter(found).json_schema(), allow_nan=False)
        except Exception:  # Pydantic prints no schema for it.
            continue
        yield {"file": str(file), "name": name, "schema": schema, "standsAlone": name not in foreign}


def main(output: str, packages: list[str]) -> None:
    warnings.simplefilter("ignore")
    with open(output, "w") as lines:
        for package in packages:
            folder = Path(importlib.import_module(package).__path__[0])
            for file in sorted(folder.rglob("*.py")):
                parts = file.relative_to(folder.parent).with_suffix("").parts
                if "__main__" not in parts and "cli" not in parts:
                    for definition in definitions_in(file, ".".join(parts).removesuffix(".__init__")):
                        print(json.dumps({"package": package, **definition}), file=lines)


main(sys.argv[1], sys.argv[2:])
