"""Starts a local run's jobs as forks of one process, which imports each library only once.

Importing torch and transformers takes longer than many jobs do. Each rule still has its own
command, which hands its arguments to the launcher and ends as the fork does.
"""

import gc
import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from ctypes.util import find_library
from pathlib import Path
from select import select
from tempfile import TemporaryDirectory
from threading import Thread
from typing import NoReturn

ADDRESS = "VOSFLOW_LAUNCHER"
"""The variable that tells a rule's command where the launcher listens."""

NO_THREADS = {"OPENBLAS_NUM_THREADS": "1", "JE_ARROW_MALLOC_CONF": "background_thread:false"}
"""A fork must find none, and NumPy and pandas would start some. A job sets torch's and OpenCV's."""


def can_fork(device: str) -> bool:
    """macOS's frameworks do not survive a fork. Nor does a GPU's driver, once it is touched."""
    return sys.platform == "linux" and (
        device == "cpu" or not any(map(find_library, ("cuda", "amdhip64")))
    )


class Launcher:
    """It ends when this process does, however that ends, as its standard input then closes."""

    def __init__(self) -> None:
        # Only this user can enter the folder, and so reach the socket.
        self._folder = TemporaryDirectory(prefix="vosflow-")
        address = str(Path(self._folder.name, "socket"))
        with socket.create_server(address, family=socket.AF_UNIX) as listener:
            self._process = subprocess.Popen(
                [sys.executable, "-m", __name__, str(listener.fileno())],
                stdin=subprocess.PIPE,
                pass_fds=[listener.fileno()],
                env=os.environ | NO_THREADS,
            )
        os.environ[ADDRESS] = address


def hand_over(arguments: list[str]) -> int:
    """Have the launcher run a job, and give its exit status."""
    with socket.socket(socket.AF_UNIX) as connection, suppress(ConnectionError):
        connection.connect(os.environ[ADDRESS])
        connection.sendall(json.dumps(arguments).encode() + b"\n")
        if status := connection.recv(1):
            return status[0]
    print("\nvosflow: The job was killed, perhaps for want of memory. Run again.", file=sys.stderr)
    return 1


def _serve(listener: socket.socket) -> None:
    from multiprocessing import set_start_method

    from vosflow.pipeline.execution import Execution
    from vosflow.provenance import remember_sources

    # Under any other, tqdm's lock would start a process in each job, and warn of a leak at its end.
    set_start_method("fork")
    remember_sources()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while sys.stdin not in select([listener, sys.stdin], [], [])[0]:
        with listener.accept()[0] as connection, connection.makefile() as request:
            if not (line := request.readline()):
                continue
            execution = Execution(json.loads(line))
            with suppress(Exception):  # The fork meets the same fault, and reports it.
                execution.job.load_libraries()
            gc.freeze()
            if not os.fork():
                listener.close()
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                Thread(target=_end_with, args=[connection], daemon=True).start()
                status = execution.run()
                sys.stdout.flush()
                connection.sendall(bytes([status]))
                os._exit(status)


def _end_with(connection: socket.socket) -> NoReturn:
    """Snakemake cancels a job by killing its command."""
    with suppress(OSError):
        connection.recv(1)
    os._exit(1)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        _serve(socket.socket(fileno=int(sys.argv[1])))
    os._exit(0)  # Tearing torch down would hold up the end of the run.
