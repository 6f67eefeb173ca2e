"""What goes on while a call lasts: other threads, progress and Ctrl-C."""

import multiprocessing
import os
import signal
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import warpmesh

ENDLESS = "volatile unsigned count;\nint main(void) { for (;;) count++; }"
FOR_EVER = {"engine": "model", "max_cycles": 10**15}


@pytest.fixture
def endless(source):
    return warpmesh.Kernel(source(ENDLESS), config="fpga-tiny")


def interrupt(call, is_ready):
    """Sends SIGINT once `is_ready`, from a thread that can run only if `call` lets go of the interpreter."""

    def press():
        while not is_ready():
            time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    # Whoever runs the tests may be ignoring the signal.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=press, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        call()
    signal.signal(signal.SIGINT, before)


def falls_idle():
    """Whether this process soon stops computing."""
    for _ in range(50):
        before = time.process_time()
        time.sleep(0.3)
        if time.process_time() - before < 0.002:
            return True
    return False


def test_ctrl_c_ends_a_run(endless):
    seen = []
    interrupt(lambda: endless.run(progress=seen.append, **FOR_EVER), lambda: len(seen) > 2)
    assert seen[2].cycles > seen[1].cycles and seen[2].text == f"simulating: cycle {seen[2].cycles:,}"
    assert falls_idle()
    assert warpmesh.gemm([[2]], [[3]], config="fpga-tiny", engine="model").output == 6


def test_ctrl_c_does_not_wait_for_a_compiler(folder, source):
    # The compiler waits at this header until it is written to.
    os.mkfifo("slow.h")
    writers = []

    def is_waiting():
        writers.append(os.open(folder / "slow.h", os.O_WRONLY))
        return True

    interrupt(lambda: warpmesh.Kernel(source('#include "slow.h"\nint main(void) { return 0; }')), is_waiting)
    assert os.write(writers[0], b"\n") == 1, "the compiler is still reading"
    os.unlink("slow.h")
    os.close(writers[0])


def test_ctrl_c_ends_a_sweep_and_its_points(folder, source):
    def points():
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            try:
                found += [process] * ((process / "cwd").readlink() == folder and process.name != str(os.getpid()))
            except OSError:
                continue
        return found

    grid = {"config": "fpga-tiny", "workload": {"run": source(ENDLESS)}}
    interrupt(lambda: warpmesh.sweep(grid, "out", **FOR_EVER), lambda: any(folder.glob("out/points/*/log")))
    assert points() == []
    assert sorted(it.name for it in folder.iterdir()) == ["kernel.c", "out"]


def test_an_exception_from_a_progress_function_ends_the_run(endless):
    with pytest.raises(ZeroDivisionError):
        endless.run(progress=lambda _: 1 / 0, **FOR_EVER)
    assert falls_idle()


def test_progress_is_drawn_on_request_and_erased(capsys):
    ones = np.ones((8, 8))
    warpmesh.gemm(ones, ones, config="fpga-tiny", engine="model")
    assert capsys.readouterr().err == ""
    warpmesh.gemm(ones, ones, config="fpga-tiny", engine="model", progress=True)
    drawn = capsys.readouterr().err
    assert "simulating: cycle 0, 0% done" in drawn and drawn.endswith(" \r")


def test_a_forked_process_can_compile(endless):
    def compile_again():
        assert warpmesh.Kernel("kernel.c", config="fpga-tiny").elf == endless.elf

    child = multiprocessing.get_context("fork").Process(target=compile_again, daemon=True)
    child.start()
    child.join(120)
    assert child.exitcode == 0
