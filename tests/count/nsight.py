"""Profiles the plans in kernels/ with Nsight Compute, and writes what it counted as tables.

usage: python3 tests/count/nsight.py [FOLDER]

It needs a GPU and the right to read its counters. The tables go to FOLDER, by default the one that
`make test` holds warpbox's own counts to.
"""

import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
WARPBOX = str(HERE.parents[1] / "build" / "warpbox")


def through_l1(what: str, memory: str, *operations: str) -> list[str]:
    return [f"l1tex__t_{what}_pipe_lsu_mem_{memory}_op_{operation}.sum" for operation in operations]


def floating(*operations: str) -> list[str]:
    return [f"smsp__sass_thread_inst_executed_op_{operation}_pred_on.sum" for operation in operations]


# Each column is named as in --json, and is the sum of its metrics.
COLUMNS = {
    "instructions": ["smsp__inst_executed.sum"],
    "thread_instructions": ["smsp__thread_inst_executed_pred_on.sum"],
    "flops": floating("fadd", "fmul", "ffma", "ffma"),
    **{
        f"{memory}_{kind}.{figure}": through_l1(what, memory, *operations)
        for memory, kind, *operations in [
            ("global", "loads", "ld"),
            ("global", "stores", "st"),
            ("global", "atomics", "atom", "red"),
            ("local", "loads", "ld"),
            ("local", "stores", "st"),
        ]
        for figure, what in [("requests", "requests"), ("transactions", "sectors")]
    },
    **{
        f"shared_{kind}.transactions": [f"l1tex__data_pipe_lsu_wavefronts_mem_shared_op_{operation}.sum"]
        for kind, operation in [("loads", "ld"), ("stores", "st"), ("atomics", "atom")]
    },
}


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def profile(plan: Path, kernels: set[str]) -> list[dict[str, str]]:
    metrics = sorted({metric for column in COLUMNS.values() for metric in column})
    with tempfile.NamedTemporaryFile("r") as log:
        output_of(
            *("ncu", "--clock-control=none", "--csv", "--page=raw", "--print-units=base"),
            f"--log-file={log.name}",
            f"--metrics={','.join(metrics)}",
            f"--kernel-name=regex:^({'|'.join(kernels)})$",
            *(WARPBOX, "run", str(plan), "--device", "0", "--timeout", "120"),
        )
        return [row for row in csv.DictReader(line for line in log if line.startswith('"')) if row["ID"]]


def table_for(plan: Path) -> str:
    info = json.loads(output_of(WARPBOX, "info", str(plan), "--device", "0", "--json"))
    launches = info["launches"]
    rows = profile(plan, {launch["kernel"].split("<")[0] for launch in launches})
    version = output_of("ncu", "--version").splitlines()[-1]
    lines = [f"# {info['device']['name']}, Nsight Compute {version}", "\t".join(["line", "kernel", *COLUMNS])]
    for launch, row in zip(launches, rows, strict=True):
        sums = [sum(float(row[metric].replace(",", "")) for metric in column) for column in COLUMNS.values()]
        lines.append("\t".join([str(launch["line"]), launch["kernel"], *(f"{value:.0f}" for value in sums)]))
    return "\n".join(lines) + "\n"


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else HERE / "nsight"
    folder.mkdir(exist_ok=True)
    for plan in sorted((HERE / "kernels").glob("*.cu")):
        table = folder / f"{plan.stem}.tsv"
        table.write_text(table_for(plan))
        print(table)


if __name__ == "__main__":
    main()
