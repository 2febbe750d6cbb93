"""Writes which lines of the measured files are code, and each as it first runs."""

import atexit
import dis
import os
import sys
import threading
from os import write

HERE = os.path.dirname(__file__)
OUT = os.open(os.path.join(os.environ["ASSAY_COVER"], "executed"), os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
SOURCES, WAITING, NAMES = {}, {}, {}


def emit(mark, line, name):
    write(OUT, os.fsencode("%s %d %s\n" % (mark, line, name)))


def lose():
    for name in SOURCES:
        emit("<", 0, name)


def read(path, open=open):
    try:
        with open(path, "rb") as file:
            return file.read()
    except (OSError, ValueError):
        return None


def lines_of(code):
    lines = {line for _, line in dis.findlinestarts(code) if line}
    return lines.union(*(lines_of(inner) for inner in code.co_consts if isinstance(inner, type(code))))


def measured(path):
    """The measured file that a path is, or is an installed copy of."""
    if path not in NAMES:
        alike = [name for name in SOURCES if name.rpartition("/")[2] == path.rpartition("/")[2] and SOURCES[name] == read(path)]
        NAMES[path] = max(alike, key=lambda name: path.endswith(name), default=None)
    return NAMES[path]


def ran(code, line):
    name = measured(code.co_filename)
    if name and line in WAITING[name]:
        WAITING[name].discard(line)
        emit("+", line, name)


def monitor(code, line):
    ran(code, line)
    return sys.monitoring.DISABLE


def trace(frame, event, _):
    if event == "line":
        ran(frame.f_code, frame.f_lineno)
    return trace if measured(frame.f_code.co_filename) else None


def audit(event, args):
    if event == "subprocess.Popen" and args[3] is not None:
        if "ASSAY_COVER_PYTHON" not in args[3] or HERE not in str(args[3].get("PYTHONPATH")):
            lose()


for name in os.environ["ASSAY_COVER_PYTHON"].split("\n"):
    source = read(os.path.join(os.environ["ASSAY_COVER_ROOT"], name))
    try:
        WAITING[name] = lines_of(compile(source, name, "exec", dont_inherit=True))
    except (SyntaxError, TypeError, ValueError):
        continue
    SOURCES[name] = source
    for line in WAITING[name]:
        emit("-", line, name)

if hasattr(sys, "addaudithook"):
    sys.addaudithook(audit)
if hasattr(sys, "monitoring"):
    TOOL = 4
    sys.monitoring.use_tool_id(TOOL, "assay")
    sys.monitoring.register_callback(TOOL, sys.monitoring.events.LINE, monitor)
    sys.monitoring.set_events(TOOL, sys.monitoring.events.LINE)
else:
    # There is one trace function, and another tool may take its place.
    atexit.register(lambda: sys.gettrace() is trace or lose())
    threading.settrace(trace)
    sys.settrace(trace)
