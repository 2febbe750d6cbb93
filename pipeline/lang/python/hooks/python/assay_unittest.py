"""Reports unittest's results."""

import os
import sys
import unittest

depth = 0
events = None


def claim():
    global events
    if events is None and "ASSAY_WATCH" in os.environ:
        import assay_events

        if assay_events.begin():
            events = assay_events


def locate(test):
    test = getattr(test, "test_case", test)
    kind = type(test)
    if kind.__module__.startswith(("unittest.", "doctest")):
        return "", test.id()
    file = getattr(sys.modules.get(kind.__module__), "__file__", kind.__module__)
    return events.relative(file), kind.__name__ + "::" + test.id().rpartition(".")[2]


def last_lines(trace):
    return "\n".join(trace.strip().splitlines()[-8:])


def report(test, outcome, message=""):
    if type(test).__name__ != "_FailedTest":
        events.emit("test", *locate(test), outcome, last_lines(message))
    elif "Failed to import" in message:
        events.emit("broken", module_file(message, test.id().rpartition("_FailedTest.")[2]), message=last_lines(message))


def module_file(trace, module):
    """The test file that an import error passed through."""
    ending = module.rpartition(".")[2] + ".py"
    for path in trace.split('"'):
        if path.endswith(os.sep + ending):
            return events.relative(path)
    return module.replace(".", "/") + ".py"


def observe(method, record):
    original = getattr(unittest.TestResult, method)

    def observed(result, test, *args):
        original(result, test, *args)
        if events and depth == 1 and isinstance(result, unittest.TextTestResult):
            record(result, test, *args)

    setattr(unittest.TestResult, method, observed)


def started(result, test):
    if type(test).__name__ != "_FailedTest":
        events.emit("start", *locate(test))


def subtest(result, test, _, error):
    if error:
        report(test, "failed", (result.failures if issubclass(error[0], test.failureException) else result.errors)[-1][1])


observe("startTest", started)
observe("addSuccess", lambda result, test: report(test, "passed"))
observe("addFailure", lambda result, test, _: report(test, "failed", result.failures[-1][1]))
observe("addError", lambda result, test, _: report(test, "failed", result.errors[-1][1]))
observe("addSkip", lambda result, test, reason: report(test, "skipped", str(reason)))
observe("addExpectedFailure", lambda result, test, _: report(test, "skipped", "expected failure"))
observe("addUnexpectedSuccess", lambda result, test: report(test, "failed", "unexpected success"))
observe("addSubTest", subtest)

run, parse = unittest.TextTestRunner.run, unittest.TestProgram.parseArgs


def observed_run(runner, suite):
    global depth
    claim()
    depth += 1
    try:
        result = run(runner, suite)
    finally:
        depth -= 1
    if events and depth == 0:
        events.emit("end")
    return result


def observed_parse(program, argv):
    claim()
    return parse(program, argv)


unittest.TextTestRunner.run = observed_run
unittest.TestProgram.parseArgs = observed_parse
