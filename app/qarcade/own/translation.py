"""Rewrite a pure function into the part of Python that numba knows, with the same meaning.

Where machine code could go wrong without a word (a product that overflows, a loop that never ends),
the new function raises instead. The call is then made again in Python.
"""

import ast
import copy
import zlib
from collections.abc import Callable, Collection
from types import FunctionType
from typing import Any

from qarcade.core.compiling import compiled_with
from qarcade.own import native
from qarcade.own.purity import is_safe_call, local_names, outside_names, tree_of

MOST_ROUNDS = 10_000_000  # of all the loops in one call
CHECKED = {ast.Mult: "times", ast.Pow: "power", ast.LShift: "shift"}
like_python = compiled_with(_nrt=True, boundscheck=True, error_model="python")


def translate(
    function: Any, view: Any, settings_names: Collection[str], takes: str = ""
) -> Callable[..., Any]:
    """If `takes` is given, this is `state`, and it returns a key in place of its facts.

    Facts that differ have different keys. For "digits" each gets one, in a first argument.
    """
    tree = copy.deepcopy(tree_of(function))
    outside, local = outside_names(function), local_names(tree)
    namespace: dict[str, Any] = {"__name__": __name__, "_native": native}
    for node in [node for line in tree.body for node in ast.walk(line)]:
        if isinstance(node, ast.Name) and node.id not in local and node.id in outside:
            value = outside[node.id]
            if isinstance(value, FunctionType) and not is_safe_call(value):
                value = translate(value, view, settings_names)
            namespace[node.id] = native.STAND_INS.get(id(value), value)
            if isinstance(value, list):
                namespace[node.id] = tuple(value)

    rewriter = Rewriter(vars(view) if isinstance(view, type) else {}, settings_names, takes)
    tree.body = [_line("_rounds = 0", tree), *map(rewriter.visit, tree.body)]
    tree.name, tree.returns, tree.args.defaults = "translated", None, []
    for argument in tree.args.args:
        argument.annotation = None
    if takes:
        tree.args.args.insert(0, ast.arg("_keys"))
    module = ast.fix_missing_locations(ast.Module([tree], []))
    namespace |= rewriter.members
    exec(compile(module, function.__code__.co_filename, "exec"), namespace)
    translated = namespace.pop("translated")
    translated.__defaults__, translated.__qualname__ = function.__defaults__, "<locals>.translated"
    return like_python(translated)  # type: ignore[no-any-return]


class Rewriter(ast.NodeTransformer):
    def __init__(self, view: Any, settings_names: Collection[str], takes: str) -> None:
        self.members: dict[str, Any] = {}  # the view's functions that are used
        self._view, self._settings_names, self._takes = view, settings_names, takes

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        """`game.head` becomes a call of that property's function."""
        self.generic_visit(node)
        member = self._view.get(node.attr)
        if isinstance(member, property) and ast.unparse(node.value) not in self._settings_names:
            return self._call_member(node, node.attr, member.fget, [node.value])
        return node

    def visit_Call(self, node: ast.Call) -> Any:
        self.generic_visit(node)
        called = node.func
        if isinstance(called, ast.Attribute) and callable(member := self._view.get(called.attr)):
            return self._call_member(node, called.attr, member, [called.value, *node.args])
        return node

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> Any:
        self.generic_visit(node)
        return ast.copy_location(ast.ListComp(node.elt, node.generators), node)

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        self.generic_visit(node)
        if name := CHECKED.get(type(node.op)):
            return _call(f"_native.{name}", [node.left, node.right], node)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        if type(node.op) not in CHECKED:
            return self.generic_visit(node)
        old = ast.copy_location(ast.parse(ast.unparse(node.target), mode="eval").body, node)
        value = ast.copy_location(ast.BinOp(old, node.op, node.value), node)
        return self.generic_visit(ast.copy_location(ast.Assign([node.target], value), node))

    def visit_For(self, node: ast.For | ast.While) -> Any:
        self.generic_visit(node)
        node.body.insert(0, _line(f"_rounds = _native.counted(_rounds, {MOST_ROUNDS})", node))
        return node

    visit_While = visit_For  # noqa: N815

    def visit_Return(self, node: ast.Return) -> Any:
        if self._takes and node.value:
            name = "key_of" if self._takes == "number" else "keys_of"
            # Each `return` has keys of its own, since it may give its facts in another order.
            salt = ast.Constant(node.lineno * 1000 + node.col_offset)
            facts = self.visit(self._simplified(node.value))
            node.value = _call(
                f"_native.{name}", [facts, salt, ast.Name("_keys", ast.Load())], node
            )
            return node
        return self.generic_visit(node)

    def _simplified(self, node: ast.expr) -> ast.expr:
        """Facts that tell the same states apart, with no dict and no strings."""
        if isinstance(node, ast.Starred) and self._takes == "number":
            return node.value
        if isinstance(node, ast.Dict | ast.Tuple | ast.List):
            parts = node.values if isinstance(node, ast.Dict) else node.elts
            return ast.copy_location(ast.Tuple([*map(self._simplified, parts)], ast.Load()), node)
        return _numbered(node) if _is_one_of_some_words(node) else node

    def _call_member(self, node: ast.expr, name: str, function: Any, args: list[ast.expr]) -> Any:
        self.members[f"_view_{name}"] = function
        return _call(f"_view_{name}", args, node)


def _is_one_of_some_words(node: ast.expr) -> bool:
    if isinstance(node, ast.IfExp):
        return _is_one_of_some_words(node.body) and _is_one_of_some_words(node.orelse)
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _numbered(node: Any) -> ast.expr:
    if isinstance(node, ast.IfExp):
        node.body, node.orelse = _numbered(node.body), _numbered(node.orelse)
        return node
    return ast.copy_location(ast.Constant(zlib.crc32(ascii(node.value).encode())), node)


def _call(name: str, args: list[ast.expr], at: ast.AST) -> ast.expr:
    call = _line(f"{name}()", at).value
    call.args = args
    return call  # type: ignore[no-any-return]


def _line(text: str, at: ast.AST) -> Any:
    """A statement that numba's messages will place on the user's line."""
    line = ast.parse(text).body[0]
    for node in ast.walk(line):
        ast.copy_location(node, at)
    return line
