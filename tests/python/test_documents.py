import inspect
import re

import nbclient
import nbformat
import pytest

import warpmesh


def test_every_public_name_has_a_docstring():
    items = [getattr(warpmesh, name) for name in warpmesh.__all__]
    methods = [it for item in items if inspect.isclass(item) for name, it in vars(item).items() if name[0] != "_"]
    kinds = (inspect.isfunction, inspect.isclass, lambda it: isinstance(it, property))
    public = [it for it in items + methods if any(is_kind(it) for is_kind in kinds)]
    assert len(public) > 40 and [it for it in public if not it.__doc__] == []


@pytest.mark.long
def test_the_manuals_examples_work(repository, folder):
    (folder / "examples").symlink_to(repository / "examples")
    page = (repository / "docs/python.md").read_text()
    (folder / "twice.c").write_text(re.findall(r"```c\n(.*?)```", page, re.DOTALL)[0])
    names = {}
    for block in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(block, names)
    for engine in ["model", "rtl"]:
        names["test_a_block_comes_back"](engine)


@pytest.mark.long
def test_the_notebook_sizes_an_accelerator(repository):
    notebook = nbformat.read(repository / "examples/sizing.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=str(repository / "examples"), timeout=1200)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in it.get("data", {}) for it in outputs)
    assert "The smallest machine that is fast enough" in "".join(it.get("text", "") for it in outputs)
