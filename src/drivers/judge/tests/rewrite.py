"""Rewrites a program mechanically: into mutants, which may be wrong, and into other styles, which are not.

It reads the source as JSON from standard input, and writes {"mutants": [...], "styles": [...]}.
"""

import ast
import copy
import json
import sys

COMPARISONS = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt],
    ast.Eq: [ast.NotEq, ast.GtE],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
}
OPERATORS = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Add, ast.And: ast.Or, ast.Or: ast.And}
# The names that the node's interface gives.
INTERFACE = {"label", "ports", "starter", "n", "neighbours", "send", "win", "lose", "set_timer"}
INTERFACE |= {"cancel_timer", "mark_link", "weight", "on_start", "on_message", "on_timer", "on_recover"}


def variants(node):
    """Each node that may take this one's place in a mutant."""
    if isinstance(node, ast.Compare):
        for other in COMPARISONS[type(node.ops[0])]:
            yield ast.Compare(node.left, [other(), *node.ops[1:]], node.comparators)
    if isinstance(node, ast.BinOp | ast.BoolOp | ast.AugAssign) and type(node.op) in OPERATORS:
        other = copy.copy(node)
        other.op = OPERATORS[type(node.op)]()
        yield other
    if isinstance(node, ast.BoolOp):
        yield from node.values
    if isinstance(node, ast.Constant) and isinstance(node.value, bool):
        yield ast.Constant(not node.value)
    elif isinstance(node, ast.Constant) and isinstance(node.value, int):
        yield ast.Constant(node.value + 1)
        yield ast.Constant(node.value - 1)
    is_call = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
    if is_call or isinstance(node, ast.Assign | ast.AugAssign | ast.Return):
        yield ast.Pass()


class Replace(ast.NodeTransformer):
    def __init__(self, place, new):
        self.place = place
        self.new = new

    def visit(self, node):
        return self.new if getattr(node, "place", None) == self.place else self.generic_visit(node)


def mutants(source):
    tree = ast.parse(source)
    nodes = [node for node in ast.walk(tree) if isinstance(node, ast.expr | ast.stmt)]
    for place, node in enumerate(nodes):
        node.place = place
    for node in nodes:
        for new in variants(node):
            text = ast.unparse(Replace(node.place, new).visit(copy.deepcopy(tree)))
            change = f"line {node.lineno}: {ast.unparse(node)} -> {ast.unparse(new)}"
            yield {"change": change, "source": text}


class RenameFields(ast.NodeTransformer):
    def __init__(self, tree):
        fields = [node for node in ast.walk(tree) if isinstance(node, ast.Attribute)]
        own = [node for node in fields if isinstance(node.ctx, ast.Store) and is_self(node.value)]
        self.names = {node.attr for node in own} - INTERFACE

    def visit_Attribute(self, node):
        self.generic_visit(node)
        if is_self(node.value) and node.attr in self.names:
            node.attr = f"my_{node.attr}_now"
        return node

    def visit_Assign(self, node):
        if ast.unparse(node.targets[0]) == "stable":
            node.value = ast.List([ast.Constant(f"my_{name.value}_now") for name in node.value.elts])
        return self.generic_visit(node)


class SwapBranches(ast.NodeTransformer):
    def visit_If(self, node):
        self.generic_visit(node)
        return ast.If(ast.UnaryOp(ast.Not(), node.test), node.orelse or [ast.Pass()], node.body)


class WrapMessages(ast.NodeTransformer):
    """Every message travels inside a dict."""

    def visit_Call(self, node):
        self.generic_visit(node)
        if ast.unparse(node.func) == "self.send":
            node.args[1] = ast.Dict([ast.Constant("body")], [node.args[1]])
        return node

    def visit_FunctionDef(self, node):
        self.generic_visit(node)
        if node.name == "on_message":
            name = node.args.args[2].arg
            node.body.insert(0, ast.parse(f"{name} = {name}['body']").body[0])
        return node


class KeepLog(ast.NodeTransformer):
    """The node prints, and counts, all that it receives."""

    def visit_FunctionDef(self, node):
        if node.name == "on_message":
            log = "self.seen = getattr(self, 'seen', 0) + 1\nprint(self.label, self.seen)"
            node.body[:0] = ast.parse(log).body
        return node


def is_self(node):
    return isinstance(node, ast.Name) and node.id == "self"


def styles(source):
    for style in [RenameFields(ast.parse(source)), SwapBranches(), WrapMessages(), KeepLog()]:
        tree = ast.fix_missing_locations(style.visit(ast.parse(source)))
        yield {"change": type(style).__name__, "source": ast.unparse(tree)}


given = json.load(sys.stdin)
json.dump({"mutants": list(mutants(given)), "styles": list(styles(given))}, sys.stdout)
