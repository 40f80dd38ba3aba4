"""What a student reads first when Lab 6 is untouched or half done."""

import pytest

NO_MODEL_CALL = "calls to model = 0 (expected at least 1)"


@pytest.mark.parametrize(
    ("node", "exercise", "first"),
    [
        ("propose_node", "propose", f"step 2: {NO_MODEL_CALL}"),
        ("propose_node", "edit", f"step 2: {NO_MODEL_CALL}"),
        ("revise_node", "revise", f"step 4: {NO_MODEL_CALL}"),
    ],
)
def test_an_unwritten_node_is_told_that_it_asks_no_model(notebook, node, exercise, first):
    names = notebook()
    exec(f"def {node}(state): return {{'proposal': to_proposal({{}})}}", names)
    assert next(names["lab"].check(exercise).failures()).problems[0] == first


def test_a_graph_that_never_pauses_is_told_so(notebook):
    names = notebook()
    exec("def after_propose(state): return END", names)
    own, later = (next(names["lab"].check(one).failures()) for one in ("propose", "approve"))
    assert own.problems[0] == 'step 3: next = [] (expected ["process_feedback_node"])'
    assert "never paused" in own.hint
    assert later.problems[0] == "step 3: status = idle (expected interrupted)"
    assert "`propose` is not solved" in later.hint
