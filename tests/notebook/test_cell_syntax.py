"""A cell means in grading what it means in a kernel, though most cells are spared IPython's tokenizer."""

import pytest
from IPython.core.inputtransformer2 import TransformerManager

from labkit.programs.shell import _Transformer


@pytest.mark.parametrize(
    "source",
    [
        "%pip install x",
        "x = 1\n!ls",
        "if True:\n\t%time 1",
        "x = 1\n\x0c%time 1",
        "x = !ls",
        "x=%who_ls",
        "x = \\\n  %who_ls",
        "x = 1\r!ls\r",
        "x = 1\r\nlen?\r\n",
        "len??  ",
        "len?  # why",
        "?len",
        "/len 'a'",
        ",print a b",
        ";print a b",
        "%%time\nx = 1",
        "x = (1\n  % 2)",
        "x = 5 % 2 != 1",
        "PROMPT = '''Why?\n! Because\n'''",
        ">>> x = 1",
    ],
)
def test_a_cell_is_transformed_as_ipython_does_it(source):
    assert _Transformer().transform_cell(source) == TransformerManager().transform_cell(source)
