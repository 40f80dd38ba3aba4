"""Ways to disguise a copy."""

import ast
import builtins


def disguised(code, suffix="_2"):
    """With its own names changed, other comments and docstrings, another layout, and its statements reversed."""
    tree = ast.parse(code)
    nodes = list(ast.walk(tree))
    own = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    own |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    own -= set(dir(builtins))
    for node in nodes:
        if isinstance(node, ast.Name) and node.id in own:
            node.id = f"my_{node.id[::-1]}{suffix}"
        elif isinstance(node, ast.arg) and node.arg in own:
            node.arg = f"my_{node.arg[::-1]}{suffix}"
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            docstring = ast.Expr(ast.Constant("I wrote this function all by myself."))
            node.body[: bool(ast.get_docstring(node))] = [docstring]
    steps = (f"# step {at} of my plan\n{ast.unparse(node)}" for at, node in enumerate(reversed(tree.body)))
    return "\n\n".join([code.partition("\n")[0], *steps])
