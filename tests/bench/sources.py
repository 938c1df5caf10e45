"""The CUDA texts that warpbox and its peers are timed on: saxpy with 2^20 elements.

The kernel also adds a constant and its launch sizes, so that every change gives a y[0] of its own.
"""

from dataclasses import dataclass

Y_START = 700000


@dataclass(frozen=True)
class Flavour:
    head: str = ""
    body: str = ""


PLAIN = Flavour()
CUB = Flavour(
    "#include <cub/block/block_reduce.cuh>\n",
    "    using Reduce = cub::BlockReduce<float, 256>;\n"
    "    __shared__ Reduce::TempStorage storage;\n"
    "    if (Reduce(storage).Sum(a) < 0)\n"
    "        return;\n",
)
GROUPS = Flavour("#include <cooperative_groups.h>\n", "    cooperative_groups::this_thread_block().sync();\n")
# With a = 1 it faults, and with a = 2 it never ends.
TROUBLE = Flavour(
    body="    if (a == 1)\n"
    "        y = (float *)16;\n"
    "    while (a == 2 && *(volatile const float *)x > 0) { /* x never changes */ }\n"
)


@dataclass
class Saxpy:
    flavour: Flavour = PLAIN
    a: int = 100
    grid: int = 4096
    block: int = 256
    constant: int = 100
    streams: tuple[str, ...] = ()  # it launches on the first

    def kernel(self) -> str:
        return (
            f"{self.flavour.head}"
            "__global__ void saxpy(float a, const float *x, float *y, int n)\n"
            "{\n"
            f"{self.flavour.body}"
            "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
            "    if (i < n)\n"
            f"        y[i] = a * x[i] + y[i] + (gridDim.x + blockDim.x + {self.constant});\n"
            "}\n"
        )

    def with_plan(self) -> str:
        streams = "".join(f"//@ stream {name}\n" for name in self.streams)
        on_stream = f", 0, {self.streams[0]}" if self.streams else ""
        return (
            "//@ let n = 1 << 20\n"
            f"//@ let a = {self.a}\n"
            f"//@ buffer float y[n] = {Y_START}\n"
            "//@ buffer float x[n] = i + 1\n"
            f"{streams}//@ launch saxpy<<<{self.grid}, {self.block}{on_stream}>>>(a, x, y, n)\n"
            f"{self.kernel()}"
        )

    def first_value(self) -> int:
        return Y_START + self.a + self.grid + self.block + self.constant

    def program(self) -> str:
        return f"""#include <cstdio>
#include <vector>
{self.kernel()}
int main()
{{
    const int n = 1 << 20;
    std::vector<float> x(n), y(n, {Y_START});
    for (int i = 0; i < n; i++)
        x[i] = i + 1;
    float *both;
    cudaMalloc(&both, 2 * n * sizeof(float));
    cudaMemcpy(both, x.data(), n * sizeof(float), cudaMemcpyDefault);
    cudaMemcpy(both + n, y.data(), n * sizeof(float), cudaMemcpyDefault);
    saxpy<<<{self.grid}, {self.block}>>>({self.a}, both, both + n, n);
    cudaMemcpy(y.data(), both + n, n * sizeof(float), cudaMemcpyDefault);
    printf("%.0f\\n", y[0]);
}}
"""


def long_file(lines: int) -> str:
    """Ends in a comment, with no newline after it."""
    text = Saxpy().with_plan()
    function = "__device__ float step_{0}(float v)\n{{\n    return v * {0}.5f + 1; // one step\n}}\n"
    text += "".join(function.format(number) for number in range((lines - text.count("\n")) // 4))
    return text + "// the end: "
