"""The cell that makes the `Lab`. Students add lines there that work only for them, such as `getpass()`."""

import ast


def _lab_calls(statement: ast.stmt) -> list[ast.Call]:
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return []
    calls = (node for node in ast.walk(statement) if isinstance(node, ast.Call))
    return [call for call in calls if getattr(call.func, "id", getattr(call.func, "attr", None)) == "Lab"]


def forgiven(statements: list[ast.stmt], is_script: bool) -> int:
    """How many statements, from the first, may fail without ending the cell: all, or a script's up to its `Lab`."""
    made = next((at for at, statement in enumerate(statements) if _lab_calls(statement)), None)
    return 0 if made is None else made + 1 if is_script else len(statements)


def drop_model_choice(statement: ast.stmt) -> None:
    """The checking process chooses the model, so `Lab(..., model=input())` need not be worked out."""
    for call in _lab_calls(statement):
        call.keywords = [one for one in call.keywords if one.arg not in ("model", "record", "replay")]
