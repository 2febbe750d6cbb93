"""Writes a runner's events for the watcher."""

import os
from json import dumps
from os import write

WATCH = os.path.dirname(os.path.dirname(__file__))
with open(os.path.join(WATCH, "root")) as file:
    ROOT = file.read().rstrip("\n")
# Opened once, since tests may replace open() or the whole file system.
EVENTS = os.open(os.path.join(WATCH, "events"), os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)


def emit(event, suite="", name="", outcome="", message=""):
    fields = dict(event=event, suite=suite, name=name[:500], outcome=outcome, message=message[:1500])
    write(EVENTS, (dumps(fields) + "\n").encode())


def begin():
    """Reports whether this is the outermost runner, which alone is recorded."""
    if os.environ.get("ASSAY_WATCH") != WATCH:
        return False
    del os.environ["ASSAY_WATCH"]
    emit("begin")
    return True


def relative(path):
    return os.path.relpath(path, ROOT)
