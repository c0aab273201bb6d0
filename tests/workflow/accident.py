"""A project's sitecustomize.py, which makes one rule's job meet with an accident.

ACCIDENT is "KIND RULE COUNT". The job is hit at its COUNTth write under results/, or its last.
"""

import os
import resource
import signal
import sys
import threading

KIND, RULE, COUNT = os.environ.get("ACCIDENT", "none none 0").split()
writes = None


def strike():
    if KIND == "kill":
        # A moment later, so that it also lands inside a write.
        threading.Timer(0.001, os.killpg, [0, signal.SIGKILL]).start()
    else:
        resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))


def watch(event, arguments):
    global writes
    is_write = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if not (is_write or event in {"os.rename", "os.mkdir", "sqlite3.connect"}):
        return
    path = str(arguments[0])
    if is_write and f"/logs/{RULE}/" in path:
        writes = 0
    elif writes is not None and "results" in path:
        writes += 1
        if path.endswith(".done") and KIND == "kill":
            os.killpg(0, signal.SIGKILL)
        if writes == int(COUNT):
            strike()


if KIND != "none":
    sys.addaudithook(watch)
