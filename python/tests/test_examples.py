"""The examples in the docstrings and in the manual give what they show."""

import doctest
import importlib
import pkgutil
from pathlib import Path

import matplotlib
import pytest

import absorb

matplotlib.use("agg")

FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def test_docstrings():
    runner = doctest.DocTestRunner(optionflags=FLAGS)
    modules = [importlib.import_module(f"absorb.{found.name}") for found in pkgutil.iter_modules(absorb.__path__)]
    for module in absorb, *modules:
        for test in doctest.DocTestFinder().find(module, globs={"absorb": absorb}):
            runner.run(test)
    assert runner.failures == 0 and runner.tries >= 40


PAGES = [page for page in (Path("README.md"), *Path("docs").rglob("*.md")) if "```pycon" in page.read_text("utf-8")]


@pytest.mark.parametrize("page", sorted(map(str, PAGES)))
def test_the_manual(page):
    with open(page, encoding="utf-8") as file:
        blocks = [block.removeprefix("pycon") for block in file.read().split("```")[1::2] if block.startswith("pycon")]
    test = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, page, page, 0)
    failures, tries = doctest.DocTestRunner(optionflags=FLAGS).run(test)
    assert failures == 0 and tries >= 2
