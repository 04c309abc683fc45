"""Whether a user's function would give the very same results as machine code.

It may use numbers, tuples, lists, constants and other such functions. If in doubt, it may not.
"""

import ast
import builtins
import inspect
import linecache
import math
from collections.abc import Callable
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

SAFE_CALLS = (
    *(abs, all, any, bool, divmod, enumerate, float, int, len, max, min, range, round, sum, zip),
    *(list, tuple, math.sqrt, math.floor, math.ceil, math.fabs, math.copysign, math.atan2),
    *(math.exp, math.log, math.sin, math.cos),
    *(np.sign, np.abs, np.max, np.min, np.argmax, np.argmin, np.sqrt, np.floor),
)
SAFE_METHODS = ("append", "count", "index", "max", "min", "argmax", "argmin")
SAFE_NODES = (
    *(ast.Return, ast.Assign, ast.AugAssign, ast.For, ast.While, ast.If, ast.Break, ast.Continue),
    *(ast.Pass, ast.Expr, ast.BoolOp, ast.BinOp, ast.UnaryOp, ast.IfExp, ast.Compare, ast.Call),
    *(ast.Constant, ast.Attribute, ast.Subscript, ast.Name, ast.List, ast.Tuple, ast.Slice),
    *(ast.ListComp, ast.GeneratorExp, ast.Starred, ast.Dict, ast.AnnAssign),
)
NAMES_OF_NODES = {
    ast.JoinedStr: "an f-string",
    ast.Global: "a global variable",
    ast.Nonlocal: "a nonlocal variable",
    ast.Set: "a set",
    ast.SetComp: "a set",
    ast.DictComp: "a dict comprehension",
    ast.FunctionDef: "a function inside a function",
    ast.Lambda: "a lambda",
    ast.keyword: "a named argument",
    ast.Try: "try",
}


class NotPureError(Exception):
    def __init__(self, file: str, line: int, what: str) -> None:
        super().__init__(
            f"{Path(file).name}, line {line}: {what} keeps your code in plain Python, "
            "which is slower."
        )


def tree_of(function: Any) -> ast.FunctionDef:
    """A lambda comes back as a function that returns its body."""
    if not isinstance(function, FunctionType):
        raise NotPureError("your code", 1, f"a {type(function).__name__} in place of a function")
    code, found = function.__code__, []
    for node in ast.walk(_module_of(function)):
        if isinstance(node, ast.FunctionDef | ast.Lambda) and node.lineno == code.co_firstlineno:
            found.append(node)
    if len(found) != 1 or getattr(found[0], "name", "<lambda>") != code.co_name:
        raise NotPureError(code.co_filename, code.co_firstlineno, "the way that it is defined")
    node = found[0]
    if isinstance(node, ast.FunctionDef):
        return node
    body = ast.copy_location(ast.Return(node.body), node)
    tree = ast.parse("def function(): pass").body[0]
    assert isinstance(tree, ast.FunctionDef)
    tree.args, tree.body = node.args, [body]
    return ast.copy_location(tree, node)


def outside_names(function: FunctionType) -> dict[str, Any]:
    """What the names that it does not define itself stand for."""
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return {**vars(builtins), **function.__globals__, **{n: c.cell_contents for n, c in cells}}


def local_names(tree: ast.FunctionDef) -> set[str]:
    stored = {
        node.id
        for node in ast.walk(tree)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }
    return stored | {argument.arg for argument in tree.args.args}


def check(
    function: Any, methods: tuple[str, ...], callers: tuple[Any, ...] = ()
) -> list[tuple[FunctionType, str, Any]]:
    """Raise NotPureError, or return what it relies on staying the same: (function, name, value)."""
    tree = tree_of(function)
    outside, local, file = outside_names(function), local_names(tree), function.__code__.co_filename
    parameters = inspect.signature(function).parameters.values()
    if function in callers or any(each.kind > each.POSITIONAL_OR_KEYWORD for each in parameters):
        raise NotPureError(file, tree.lineno, "the way that it is called")
    if not all(map(is_constant, function.__defaults__ or ())):
        raise NotPureError(file, tree.lineno, "a default value that can change")
    returned = {node.value for node in ast.walk(tree) if isinstance(node, ast.Return)}
    relied_on: list[tuple[FunctionType, str, Any]] = []
    nodes = [node for line in tree.body for node in ast.walk(line) if hasattr(node, "lineno")]
    for node in sorted(nodes, key=lambda node: getattr(node, "lineno", 0)):
        what = _objection(node, lambda name: None if name in local else outside.get(name), methods)
        if isinstance(node, ast.Dict) and (callers or node not in returned or None in node.keys):
            what = "a dict that is not returned at once"
        if isinstance(node, ast.Name) and node.id not in local:
            value = outside.get(node.id, NotImplemented)
            relied_on.append((function, node.id, value))
            if isinstance(value, FunctionType) and not is_safe_call(value):
                if value.__code__.co_filename == file or value.__globals__ is function.__globals__:
                    relied_on += check(value, methods, (*callers, function))
                else:
                    what = f"`{node.id}`"
            elif not isinstance(value, ModuleType) and not is_safe_call(value):
                what = "" if _stays_constant(node.id, value, function) else f"`{node.id}`"
        if what:
            raise NotPureError(file, getattr(node, "lineno", 0), what)
    return relied_on


def is_safe_call(value: object) -> bool:
    return any(value is each for each in SAFE_CALLS)


def is_constant(value: object) -> bool:
    if type(value) is tuple:
        return all(map(is_constant, value))
    is_small = type(value) is int and abs(value) < 2**53
    return is_small or type(value) in (bool, float, str, type(None))


def _objection(node: ast.AST, outside: Callable[[str], Any], methods: tuple[str, ...]) -> str:
    if not isinstance(node, SAFE_NODES):
        return NAMES_OF_NODES.get(type(node), "this line")
    if isinstance(node, ast.Constant) and not is_constant(node.value):
        return "this constant"
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Invert):
        return "`~`"
    if isinstance(node, ast.Compare) and any(type(op) in (ast.Is, ast.IsNot) for op in node.ops):
        return "`is`"
    if isinstance(node, ast.Attribute):
        owner = outside(node.value.id) if isinstance(node.value, ast.Name) else None
        if isinstance(owner, ModuleType):
            value = getattr(owner, node.attr, NotImplemented)
            is_fixed = owner in (math, np) and (is_safe_call(value) or is_constant(value))
            return "" if is_fixed else f"`{ast.unparse(node)}`"
        if isinstance(node.ctx, ast.Store) or node.attr == "world":
            return f"`{ast.unparse(node)}`"
    if isinstance(node, ast.Call):
        called = node.func
        if isinstance(called, ast.Attribute):
            of_module = isinstance(called.value, ast.Name) and outside(called.value.id) in (
                math,
                np,
            )
            if not of_module and called.attr not in (*SAFE_METHODS, *methods):
                return f"`{ast.unparse(called)}`"
        elif not isinstance(called, ast.Name):
            return "this call"
        elif outside(called.id) is round and len(node.args) > 1:
            return "rounding to some digits"
    return ""


def _stays_constant(name: str, value: object, function: FunctionType) -> bool:
    """numba freezes what a name stands for, so nothing in the file may be able to change it."""
    nodes = list(ast.walk(_module_of(function)))
    if any(isinstance(node, ast.Global | ast.Nonlocal) and name in node.names for node in nodes):
        return False
    if not isinstance(value, list):
        return is_constant(value)
    # A list will do if it is set once, and then only looped over or indexed.
    uses = [node for node in nodes if isinstance(node, ast.Name) and node.id == name]
    reads = {node.iter for node in nodes if isinstance(node, ast.For | ast.comprehension)}
    reads |= {
        n.value for n in nodes if isinstance(n, ast.Subscript) and isinstance(n.ctx, ast.Load)
    }
    return is_constant(tuple(value)) and sum(use not in reads for use in uses) == 1


def _module_of(function: FunctionType) -> ast.Module:
    try:
        lines = linecache.getlines(function.__code__.co_filename, function.__globals__)
        return ast.parse("".join(lines))
    except SyntaxError:
        return ast.Module([], [])
