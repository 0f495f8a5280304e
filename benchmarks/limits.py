"""Gives each stated limit an input that is past it, under caps on memory and time, and expects a refusal."""

import argparse
import gzip
import random
import resource
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import inputs
import timing

MAX_BYTES, MAX_CPU_SECONDS = 3 << 30, 30
ANALYSES = ["pairs", "signature", "discover", "run", "prepare"]
CASES = [
    *(("One sequence", f"{command} long.fa") for command in ANALYSES),
    ("One sequence", "regress long.fa --values values.tsv"),
    ("One sequence, as published", "pairs million.fa -b few.fa --as-published"),
    ("All sequences", "pairs many.fa"),
    ("All regions", "signature wide.bed -g million.fa"),
    ("A table", "pairs huge.tsv -g few.fa"),
    ("A table", "regress few.fa --values huge.tsv"),
    ("A table", "evaluate huge.tsv wide.bed"),
    ("A workbook", "regress few.fa --values huge.xlsx"),
    ("Sites", "pairs repeats.fa -b few.fa --motifs runs.txt"),
    ("A line", "prepare wide.bed -g million.fa -a line.txt"),
    ("A model", "predict line.txt few.fa"),
    ("A motif file", "scan few.fa --motifs huge.tsv"),
    ("Motifs in a file", "scan few.fa --motifs 10001.txt"),
    ("A motif's width", "scan few.fa --motifs wide.txt"),
    ("Modules", "pairs few.fa --motifs 4001.txt --gaps 1,2,3,4,5,6,7,8"),
    ("Motifs, as published", "pairs few.fa --motifs 4001.txt --as-published"),
    ("A gap", "pairs few.fa --gaps 10001"),
    ("Permutations", "pairs few.fa --as-published --permutations 100001"),
    ("Controls for each", "prepare wide.bed -g million.fa --ratio 1001"),
    ("Conditions", "regress few.fa --values columns.tsv"),
    ("Terms", "regress few.fa --values values.tsv --max-terms 202"),
    ("New motifs", "discover few.fa --motif-count 13"),
]


def write_inputs(folder: Path) -> None:
    draw = random.Random(1)

    def letters(length: int) -> str:
        return "".join(draw.choices("ACGT", k=length))

    def repeated(name: str, text: str, times: int) -> None:
        (folder / name).write_bytes(gzip.compress(text.encode(), 1) * times)

    block = letters(1_000_001)
    inputs.write_fasta(folder / "few.fa", [(f"s{index}", letters(200)) for index in range(60)])
    inputs.write_fasta(folder / "million.fa", [("chr1", block)])
    inputs.write_fasta(folder / "long.fa", [("s1", block * 5)])
    repeated("many.fa", f">s\n{block}\n", 1000)
    repeated("huge.tsv", "chr1\t100\t200\n" * 100_000, 4000)
    repeated("line.txt", "chr1 " * 200_000, 4000)
    with zipfile.ZipFile(folder / "huge.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as workbook:
        workbook.writestr("xl/worksheets/sheet1.xml", b"<c><v>1</v></c>" * 40_000_000)
    inputs.write_fasta(
        folder / "repeats.fa", [(f"r{index}", letters(99) + "A" * 5000) for index in range(400)]
    )
    (folder / "runs.txt").write_text("".join("A" * (8 + index % 9) + "\n" for index in range(1000)))
    (folder / "wide.bed").write_text("chr1\t0\t1000000\n" * 251)
    (folder / "wide.txt").write_text(letters(65) + "\n")
    for count in (4001, 10001):
        (folder / f"{count}.txt").write_text("".join(letters(12) + "\n" for _ in range(count)))
    for name, columns in (("values.tsv", 1), ("columns.tsv", 1001)):
        rows = [["gene", *(f"c{column}" for column in range(columns))]]
        rows += [[f"s{row}", *(f"{draw.random():.2f}" for _ in range(columns))] for row in range(60)]
        (folder / name).write_text("".join("\t".join(row) + "\n" for row in rows))


def cap() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MAX_BYTES, MAX_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MAX_CPU_SECONDS, MAX_CPU_SECONDS))


def attempts(cisweave: Path, folder: Path, failures: list[str]) -> Iterator[Sequence[object]]:
    for limit, line in CASES:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        command = [str(cisweave), *line.split(), "--out", "out"]
        done = subprocess.run(
            command, cwd=folder, preexec_fn=cap, capture_output=True, text=True, check=False
        )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        if done.returncode != 2 or "memory" in done.stderr:
            failures.append(line)
        yield limit, line, done.returncode, f"{seconds:.1f}", done.stderr.strip().replace("\n", " ")[:140]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cisweave", type=inputs.absolute, help="the binary to try")
    cisweave, failures = parser.parse_args().cisweave, list[str]()
    with tempfile.TemporaryDirectory() as name:
        write_inputs(Path(name))
        timing.print_table(
            ["Limit", "Command", "Status", "CPU s", "Message"], attempts(cisweave, Path(name), failures)
        )
    sys.exit(f"not refused: {failures}" if failures else 0)


if __name__ == "__main__":
    main()
