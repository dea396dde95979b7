"""Lets `multiprocessing`, and so `concurrent.futures`, work with what a sandbox has.

It has no /dev/shm and no socket with a name, since other submissions could reach those. Everything
here is inherited through a fork instead, and so ends with the case's own processes.
"""

from __future__ import annotations

import _multiprocessing  # type: ignore[import-not-found]
import _thread
import contextlib
import ctypes
import mmap
import os
import socket
import sys
from multiprocessing import context, popen_fork, process, util

from fairmark_imports import ADJUSTMENTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# So that a pool is as large on every machine, and within the limit on processes.
CORES = 2
SIGNAL_BASE = 128

LibrarySemaphore: Any = _multiprocessing.SemLock
libc = ctypes.CDLL(None, use_errno=True)
# Neither they nor their memory may be freed: that would close them as if they had names.
semaphores: list[object] = []
# Where each manager is asked for a connection, by its address.
doors: list[tuple[socket.socket, socket.socket]] = []


class UnnamedSemaphore:
    """Gives the library's own kind of semaphore, in memory that forked processes share."""

    SEM_VALUE_MAX = LibrarySemaphore.SEM_VALUE_MAX

    def __new__(cls, kind: int, value: int, most: int, *_name_and_unlink: object) -> Any:
        memory = ctypes.c_char.from_buffer(mmap.mmap(-1, mmap.PAGESIZE))
        if libc.sem_init(ctypes.byref(memory), 1, value) != 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        semaphore = LibrarySemaphore._rebuild(ctypes.addressof(memory), kind, most, None)
        semaphores.append((memory, semaphore))
        return semaphore


class ObedientChild(popen_fork.Popen):
    """Ends itself when asked, where the sandbox allows no signals."""

    def _launch(self, child: Any) -> None:
        orders, self.to_child = os.pipe()
        run = child.run

        def obey() -> None:
            os._exit(SIGNAL_BASE + os.read(orders, 1)[0])

        def run_obediently() -> None:
            _thread.start_new_thread(obey, ())
            run()

        child.run = run_obediently
        super()._launch(child)  # type: ignore[misc]
        del child.run
        os.close(orders)
        util.Finalize(self, os.close, (self.to_child,))

    def _send_signal(self, number: int) -> None:
        with contextlib.suppress(OSError):
            os.write(self.to_child, bytes([number]))


class DoorListener:
    """Takes the connections that are passed to a manager through its door."""

    def __init__(self, address: int, **_settings: object) -> None:
        self.address = address

    def accept(self) -> Any:
        passed = socket.recv_fds(doors[self.address][0], 1, 1)[1][0]
        return sys.modules["multiprocessing.connection"].Connection(passed)


def connect_through_door(address: int, authkey: bytes) -> Any:
    connection = sys.modules["multiprocessing.connection"]
    own, other = connection.Pipe()
    socket.send_fds(doors[address][1], [b"!"], [other.fileno()])
    other.close()
    connection.answer_challenge(own, authkey)
    connection.deliver_challenge(own, authkey)
    return own


def adjust_managers(managers: Any) -> None:
    start = managers.BaseManager.start

    def start_with_door(manager: Any, *arguments: Any, **settings: Any) -> None:
        doors.append(socket.socketpair())
        manager._address = len(doors) - 1
        start(manager, *arguments, **settings)

    managers.BaseManager.start = start_with_door
    managers.listener_client["pickle"] = (DoorListener, connect_through_door)


def adjust_heap(heap: Any) -> None:
    """`Value` and `Array` then keep their memory in the scratch folder."""
    heap.Arena._dir_candidates = []


def can_signal() -> bool:
    try:
        os.kill(os.getpid(), 0)
    except OSError:
        return False
    return True


def start_by_fork(child: Any) -> popen_fork.Popen:
    return popen_fork.Popen(child) if can_signal() else ObedientChild(child)


def adjust() -> None:
    _multiprocessing.SemLock = UnnamedSemaphore
    for name in ("ForkProcess", "SpawnProcess", "ForkServerProcess"):
        kind = getattr(context, name)
        kind._Popen = staticmethod(start_by_fork)
        if "_after_fork" in vars(kind):
            kind._after_fork = vars(process.BaseProcess)["_after_fork"]
    for name in ("cpu_count", "process_cpu_count"):
        if hasattr(os, name):
            setattr(os, name, lambda: CORES)
    ADJUSTMENTS["multiprocessing.managers"] = adjust_managers
    ADJUSTMENTS["multiprocessing.heap"] = adjust_heap
