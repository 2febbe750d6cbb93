"""Hooks pytest and unittest when, and only when, a program imports them."""

import os
import sys

HERE = os.path.dirname(__file__)


class Hook:
    def find_spec(self, name, path=None, target=None):
        if os.environ.get("ASSAY_WATCH") != os.path.dirname(HERE):
            return None
        if name == "_pytest":
            plugins = os.environ.get("PYTEST_PLUGINS")
            os.environ["PYTEST_PLUGINS"] = "assay_pytest" + ("," + plugins if plugins else "")
        if name != "unittest":
            return None
        from importlib.machinery import PathFinder

        spec = PathFinder.find_spec(name, path)
        load = spec.loader.exec_module

        def load_and_hook(module):
            load(module)
            __import__("assay_unittest")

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
