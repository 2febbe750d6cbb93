"""Reports pytest's results. PYTEST_DONT_REWRITE"""

import os

import pytest
from assay_events import WATCH, begin, emit, relative

os.environ["PYTEST_PLUGINS"] = os.environ.get("PYTEST_PLUGINS", "").partition(",")[2]
if not os.environ["PYTEST_PLUGINS"]:
    del os.environ["PYTEST_PLUGINS"]
OUTERMOST = begin()


def pytest_addoption(parser):
    parser.addini("cache_dir", "Cache directory path", default=os.path.join(WATCH, "pytest-cache"))


def pytest_configure(config):
    if OUTERMOST:
        config.option.continue_on_collection_errors = True
        config.option.maxfail = 0
        config.pluginmanager.register(Recorder(config))


def explain(report):
    """The lines that pytest marks as the error, and where it arose."""
    if isinstance(report.longrepr, tuple):
        return report.longrepr[2]
    lines = report.longreprtext.splitlines()
    # A short traceback marks no statement, but gives each under its position.
    statements = [b.strip() for a, b in zip(lines, lines[1:]) if ": in " in a and b.startswith("    ")]
    marked = [line[1:].strip() for line in lines if line.startswith(("E ", ">"))]
    return "\n".join(statements[-2:] + marked if marked else lines)


class Recorder:
    def __init__(self, config):
        self.root = str(config.rootdir)
        self.results = {}

    def locate(self, nodeid):
        file, _, name = nodeid.partition("::")
        return relative(os.path.join(self.root, file)), name or file

    def pytest_collectreport(self, report):
        if report.failed:
            emit("broken", self.locate(report.nodeid)[0], message=explain(report))
        elif report.skipped:
            emit("test", *self.locate(report.nodeid), "skipped", explain(report))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item, nextitem):
        """An error of pytest's own, as when it cannot print a failure, fails one test and does not hide the rest."""
        outcome = yield
        error = outcome.excinfo and outcome.excinfo[1]
        if isinstance(error, Exception) and not isinstance(error, pytest.exit.Exception):
            emit("test", *self.locate(item.nodeid), "failed", "pytest could not report this test: %r" % error)
            item.session.testsfailed += 1
            item.session._setupstate.teardown_exact(nextitem)
            outcome.force_result(True)

    def pytest_runtest_logstart(self, nodeid):
        emit("start", *self.locate(nodeid))

    def pytest_runtest_logreport(self, report):
        known = self.results.get(report.nodeid, ("unfinished", ""))
        if known[0] == "failed":
            pass
        elif report.failed:
            known = ("failed", explain(report))
        elif report.skipped:
            known = ("skipped", explain(report))
        elif report.passed and report.when == "call":
            known = ("passed", "")
        self.results[report.nodeid] = known
        if report.when == "teardown":
            emit("test", *self.locate(report.nodeid), *self.results.pop(report.nodeid))

    def pytest_keyboard_interrupt(self):
        emit("crash")

    def pytest_unconfigure(self):
        emit("end")
