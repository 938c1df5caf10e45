"""What warpbox is compared with. Each generator yields milliseconds, for a text never compiled before."""

import ctypes
import importlib
import itertools
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from sources import Y_START, Flavour, Saxpy

# The rest before each timed key or compile, so that neither side has the warmer caches.
PAUSE = 0.04
unused_constants = itertools.count(1000)


def since(began: float) -> float:
    return (time.perf_counter() - began) * 1000


def bare_nvrtc(library: str, options: list[str], flavour: Flavour) -> Iterator[float]:
    """From source to cubin, in a warm process."""
    for builtins in Path(library).parent.glob("libnvrtc-builtins.so.*"):
        ctypes.CDLL(str(builtins))
    nvrtc = ctypes.CDLL(library)
    arguments = (ctypes.c_char_p * len(options))(*(option.encode() for option in options))

    def compile_new(flavour: Flavour) -> float:
        source = Saxpy(flavour, constant=next(unused_constants)).with_plan().encode()
        program, size = ctypes.c_void_p(), ctypes.c_size_t()
        time.sleep(PAUSE)
        began = time.perf_counter()
        nvrtc.nvrtcCreateProgram(ctypes.byref(program), source, b"saxpy.cu", 0, None, None)
        if status := nvrtc.nvrtcCompileProgram(program, len(options), arguments):
            raise RuntimeError(f"NVRTC gave status {status}")
        nvrtc.nvrtcGetCUBINSize(program, ctypes.byref(size))
        nvrtc.nvrtcGetCUBIN(program, ctypes.create_string_buffer(size.value))
        taken = since(began)
        nvrtc.nvrtcDestroyProgram(ctypes.byref(program))
        return taken

    compile_new(Flavour())
    while True:
        yield compile_new(flavour)


def until_printed(command: list[str], saxpy: Saxpy) -> float:
    began = time.perf_counter()
    with subprocess.Popen(["timeout", "20", *command], stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        printed = process.stdout.readline().strip()
        taken = since(began)
    if printed != str(saxpy.first_value()):
        raise RuntimeError(f"{command[0]} printed {printed!r}, not {saxpy.first_value()}")
    return taken


def nvcc_and_run(nvcc: str, architecture: str, folder: Path) -> Iterator[float]:
    source, binary = folder / "program.cu", folder / "program"
    for constant in unused_constants:
        saxpy = Saxpy(constant=constant)
        source.write_text(saxpy.program())
        began = time.perf_counter()
        subprocess.run([nvcc, f"-arch={architecture}", "-o", binary, source], check=True, timeout=20)
        yield since(began) + until_printed([str(binary)], saxpy)


def cupy_cold_start() -> Iterator[float]:
    for constant in unused_constants:
        yield until_printed([sys.executable, "-B", __file__, str(constant), "0"], Saxpy(constant=constant))


def cupy_warm_edit() -> Iterator[float]:
    command = [sys.executable, "-B", __file__, "5000", "11"]
    lines = subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=20).stdout.split()
    return map(float, lines[1:])


def cupy_process(constant: int, edits: int) -> None:
    """Prints the first result, then the time of each edit. NumPy fills the buffers: CuPy would compile."""
    cupy, numpy = importlib.import_module("cupy"), importlib.import_module("numpy")
    count = 1 << 20
    x = cupy.asarray(numpy.arange(1, count + 1, dtype="float32"))
    y_start = cupy.asarray(numpy.full(count, Y_START, dtype="float32"))
    y = cupy.empty_like(y_start)
    for edit in range(edits + 1):
        saxpy = Saxpy(constant=constant + edit)
        time.sleep(PAUSE if edit else 0)
        began = time.perf_counter()
        y.data.copy_from_device(y_start.data, y.nbytes)
        kernel = cupy.RawKernel(f'extern "C" {saxpy.kernel()}', "saxpy")
        kernel((saxpy.grid,), (saxpy.block,), (numpy.float32(saxpy.a), x, y, numpy.int32(count)))
        first = int(y[:8].get()[0])
        assert first == saxpy.first_value()
        print(since(began) if edit else first, flush=True)


if __name__ == "__main__":
    cupy_process(int(sys.argv[1]), int(sys.argv[2]))
