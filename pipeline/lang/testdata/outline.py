"""Prints, as JSON, what Python's own parser finds in each file that is named."""
import ast
import json
import sys

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def lines(node):
    first = min([node.lineno] + [d.lineno for d in getattr(node, "decorator_list", [])])
    return f"{first}-{node.end_lineno}"


def function(kind, name, node):
    a = node.args
    params = [p.arg for p in [*a.posonlyargs, *a.args, a.vararg, *a.kwonlyargs, a.kwarg] if p]
    if kind == "method" and params[:1] in (["self"], ["cls"]):
        params = params[1:]
    return f"{kind} {name}({','.join(params)}) {lines(node)}"


def facts(tree):
    for node in tree.body:
        yield f"statement {lines(node)}"
        if isinstance(node, FUNCTIONS):
            yield function("function", node.name, node)
        elif isinstance(node, ast.ClassDef):
            yield f"type {node.name} {lines(node)}"
            yield from (function("method", f"{node.name}.{m.name}", m) for m in node.body if isinstance(m, FUNCTIONS))
        elif isinstance(node, (ast.Assign, ast.AnnAssign)):
            targets = getattr(node, "targets", None) or [node.target]
            yield from (f"value {t.id} {lines(node)}" for t in targets if isinstance(t, ast.Name))
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (f"import {alias.name}" for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield f"import {'.' * node.level}{node.module or ''}"


found = {}
for name in sys.stdin.read().splitlines():
    try:
        with open(name, encoding="utf-8-sig") as file:
            found[name] = list(facts(ast.parse(file.read())))
    except (SyntaxError, ValueError, RecursionError):
        continue
json.dump(found, sys.stdout)
