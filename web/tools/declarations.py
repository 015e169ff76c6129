"""Writes the TypeScript types of Python functions, so that tsc checks every call to the worker."""

import json
from collections.abc import Callable, Container, Mapping, Sequence
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

PLAIN = {str: "string", bytes: "string", int: "number", float: "number", bool: "boolean", NoneType: "null"}
PLAIN[Any] = "unknown"


def declarations(calls: Mapping[str, Callable[..., object]]) -> str:
    records: dict[str, type] = {}
    lines = ["// Generated from besm_dsl/browser/api.py."]

    def spelt(kind: object) -> str:
        origin, parts = get_origin(kind), get_args(kind)
        if origin is Literal:
            return " | ".join(map(json.dumps, parts))
        if origin in (Union, UnionType):
            return " | ".join(map(spelt, parts))
        if origin in (list, Sequence):
            return f"({spelt(parts[0])})[]"
        if origin in (dict, Mapping):
            return f"Record<string, {spelt(parts[1])}>"
        if kind in PLAIN:
            return PLAIN[kind]
        if kind.__name__ not in records:
            records[kind.__name__] = kind
            spelling = members(get_type_hints(kind), getattr(kind, "__optional_keys__", ()))
            lines.append(f"export interface {kind.__name__} {{ {spelling} }}")
        assert records[kind.__name__] is kind, f"two types are called {kind.__name__}"
        return kind.__name__

    def members(hints: Mapping[str, object], optional: Container[str] = ()) -> str:
        return ", ".join(f"{name}{'?' * (name in optional)}: {spelt(kind)}" for name, kind in hints.items())

    signatures = []
    for name, function in calls.items():
        hints = get_type_hints(function)
        result = spelt(hints.pop("return"))
        signatures.append(f"  {name}: ({members(hints)}) => Promise<{result}>")
    return "\n".join((*lines, "export interface Api {", *signatures, "}\n"))
