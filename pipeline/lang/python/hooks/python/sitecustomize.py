"""Hooks pytest and unittest when, and only when, a program imports them."""

import os
import sys

HERE = os.path.dirname(__file__)


def keep_search_inside(findpaths):
    """Pytest looks for its settings in every folder above, which may be another project's, or unreadable."""
    from pathlib import Path

    here = Path.cwd()
    top = next((folder for folder in (here, *here.parents) if os.path.lexists(folder / ".git")), here)
    determine, is_file = findpaths.determine_setup, Path.is_file

    def determine_inside(*args, **options):
        Path.is_file = lambda path, **how: path.parent not in top.parents and is_file(path, **how)
        try:
            return determine(*args, **options)
        finally:
            Path.is_file = is_file

    findpaths.determine_setup = determine_inside


ADAPTERS = {"unittest": lambda _: __import__("assay_unittest"), "_pytest.config.findpaths": keep_search_inside}


class Hook:
    def find_spec(self, name, path=None, target=None):
        if os.environ.get("ASSAY_WATCH") != os.path.dirname(HERE):
            return None
        if name == "_pytest":
            plugins = os.environ.get("PYTEST_PLUGINS")
            os.environ["PYTEST_PLUGINS"] = "assay_pytest" + ("," + plugins if plugins else "")
        adapt = ADAPTERS.get(name)
        if not adapt:
            return None
        from importlib.machinery import PathFinder

        spec = PathFinder.find_spec(name, path)
        load = spec.loader.exec_module

        def load_and_hook(module):
            load(module)
            adapt(module)

        spec.loader.exec_module = load_and_hook
        return spec


def run_shadowed():
    """Runs the sitecustomize that this one stands in front of."""
    from importlib.machinery import PathFinder

    later = sys.path[sys.path.index(HERE) + 1 :] if HERE in sys.path else []
    spec = PathFinder.find_spec("sitecustomize", later)
    if spec and spec.loader:
        module = type(sys)("sitecustomize")
        module.__file__ = spec.origin
        spec.loader.exec_module(module)


sys.meta_path.insert(0, Hook())
run_shadowed()
if "ASSAY_COVER_PYTHON" in os.environ:
    __import__("assay_cover")
