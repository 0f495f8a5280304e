"""Times every analysis on inputs of many kinds and sizes, to find the worst case. Nothing is tuned on these."""

import importlib
import random
import tempfile
import time
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import inputs
import planting
import timing
import windows
from inputs import Record

# The command, and its options. `predict` applies the model of the last `run`.
JOBS: dict[str, tuple[str, dict[str, object]]] = {
    "scan": ("scan", {}),
    "pairs": ("pairs", {"background": "bg.fa"}),
    "triples": ("pairs", {"background": "bg.fa", "size": 3}),
    "signature": ("signature", {"background": "bg.fa"}),
    "discover": ("discover", {"background": "bg.fa"}),
    "regress": ("regress", {"values": "values.tsv"}),
    "run": ("run", {"background": "bg.fa"}),
    "predict": ("predict", {}),
}
SIMPLE = ["A", "CA", "GT", "CAG", "GGAA", "TTTA", "CCCTAA", "G"]


class Case(NamedTuple):
    library: str
    pool: list[Record]
    size: int
    planted: int = 3


def cases(data: Path, chance: random.Random) -> dict[str, Case]:
    def simple(letters: str) -> str:
        for _ in range(4):
            repeat = (chance.choice(SIMPLE) * 80)[: chance.randint(30, 80)]
            letters = planting.overwrite(letters, chance.randrange(len(letters) - 80), repeat)
        return letters

    human, fly = windows.unique(data, 400), inputs.read_fasta(data / "orthologs/fly_pseudoobscura.fa.gz")
    genome = inputs.read_fasta(data / "genome-hg19/genome.fa.gz")[0][1]
    long = [(f"long{at}", genome[at * 10**6 :][:500_000]) for at in range(31, 43)]
    poor = [(f"poor{at}", "".join(chance.choices("ACGT", [43, 7, 7, 43], k=800))) for at in range(2000)]
    return {
        "30 peaks": Case("vertebrates", human[:330], 30),
        "2,000 peaks": Case("vertebrates", human[:4000], 2000),
        "20,000 peaks, 12 motifs": Case("vertebrates", human[:40_000], 20_000, 12),
        "Fly enhancers": Case("insects", fly, 150),
        "Yeast promoters, plant motifs": Case(
            "plants", inputs.read_fasta(data / "yeast/upstream600.fa.gz"), 500
        ),
        "Four of 500 kb": Case("vertebrates", long, 4),
        "Half microsatellite": Case("vertebrates", [(name, simple(own)) for name, own in human[:4000]], 2000),
        "86% A and T": Case("nematodes", poor, 1000),
    }


def write_sets(case: Case, data: Path, chance: random.Random, folder: Path) -> None:
    """A third of the foreground gets the first two motifs together, and a quarter gets each of the others."""
    library = planting.read_jaspar(data / "jaspar/vertebrates.jaspar")
    motifs = chance.sample([motif for motif in library if 9 <= len(motif.counts) <= 14], case.planted)
    pool = [record for record in case.pool if len(record[1]) >= 100]
    foreground, values = [], ["gene\tvalue"]
    for index, record in enumerate(pool[: case.size]):
        for motif in motifs[2:]:
            if chance.random() < 0.25:
                record = planting.apart(record, [motif.site(chance)], chance)
        if index % 3 == 0:
            record = planting.together(record, [motif.site(chance) for motif in motifs[:2]], 30, chance)
        foreground.append(record)
        values.append(f"{record[0]}\t{chance.gauss(index % 3 == 0, 1):.3f}")
    inputs.write_fasta(folder / "fg.fa", foreground)
    inputs.write_fasta(folder / "bg.fa", pool[case.size :])
    (folder / "values.tsv").write_text("\n".join(values) + "\n")


def time_job(cisweave: Path, job: str, case: Case, in_python: bool, folder: Path) -> str:
    command, own = JOBS[job]
    if command == "regress" and case.size < 40:
        return "too few rows"
    first = [folder / "out-run"] * (command == "predict") + [folder / "fg.fa"]
    options = {name: folder / value if isinstance(value, str) else value for name, value in own.items()}
    options |= {} if command == "predict" else {"motifs": f"jaspar:{case.library}"}
    flags = [f"--{name}={value}" for name, value in options.items()]
    cost = timing.measure([cisweave, command, *first, *flags, "--out", folder / f"out-{job}"])
    cell = f"{cost.wall_seconds:.2f} s, {cost.peak_megabytes:.0f} MB"
    if in_python:
        function, start = getattr(importlib.import_module("cisweave"), command), time.perf_counter()
        function(*first, **options)
        cell += f", ×{(time.perf_counter() - start) / cost.wall_seconds:.2f}"
    return cell


def main() -> None:
    parser = inputs.parser(__doc__)
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=list(JOBS))
    parser.add_argument("--cases", nargs="+", default=[""], help="the starts of their titles")
    parser.add_argument("--python", action="store_true", help="also give a Python call's time, as a ratio")
    parser.add_argument("--keep", type=inputs.absolute, help="a folder for the inputs and results")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    if options.python:
        # The first call imports pandas.
        importlib.import_module("cisweave").scan("ACGT" * 10)

    def rows(scratch: Path) -> Iterator[Sequence[object]]:
        for index, (title, case) in enumerate(cases(options.data, random.Random(1)).items()):
            if title.startswith(tuple(options.cases)):
                (folder := scratch / str(index)).mkdir(parents=True, exist_ok=True)
                write_sets(case, options.data, random.Random(title), folder)
                yield [
                    title,
                    *(time_job(options.cisweave, job, case, options.python, folder) for job in options.jobs),
                ]

    with tempfile.TemporaryDirectory() as name:
        timing.print_table(["Foreground", *options.jobs], rows(options.keep or Path(name)))


if __name__ == "__main__":
    main()
