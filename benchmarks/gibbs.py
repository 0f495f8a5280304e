"""Runs the Wadsworth Gibbs sampler, the program of the module sampler's authors."""

import math
import re
import statistics
import subprocess
import time
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from module_sets import Site


def command(
    program: Path,
    sequences: Path,
    motifs: int,
    expected: int,
    max_sites: int,
    folder: Path,
    neighbours: bool = True,
) -> list[str | Path]:
    """The paper's modules: gaps of up to 100, and a Poisson number of sites of width 10. It writes `gibbs.txt`."""
    priors = folder / "priors.txt"
    transitions = ">TRANS\n" + f"{' '.join('1' * motifs)}\n" * motifs + ">\n"
    poisson = " ".join(f"{3.5**count / math.factorial(count):.4f}" for count in range(max_sites + 1))
    priors.write_text(f">FLAT\n100\n>\n{transitions * neighbours}>BLOCKS\n{poisson}\n>\n")
    sizes = [",".join([str(size)] * motifs) for size in (10, expected)]
    flags = ["-n", "-E", str(max_sites), "-s", "1"]
    return [program, sequences, *sizes, *flags, "-P", priors, "-o", folder / "gibbs.txt"]


def seconds_a_sweep(arguments: Sequence[str | Path], sweeps: int) -> float:
    """The median wall time between the first sweeps, each of which it announces after a carriage return."""
    moments: list[float] = []
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, bufsize=0) as process:
        while process.stdout and len(moments) <= sweeps and (byte := process.stdout.read(1)):
            moments += [time.perf_counter()] * (byte == b"\r")
        process.kill()
    return statistics.median(later - earlier for earlier, later in pairwise(moments))


def read_sites(folder: Path, names: Sequence[str | None]) -> list[Site]:
    """The last solution's sites, in the sequences that have a name."""
    sites: dict[str, list[Site]] = {}
    for line in (folder / "gibbs.txt").read_text(errors="replace").splitlines():
        if heading := re.fullmatch(r"\s*MOTIF (\w)\s*", line):
            sites[motif := heading[1]] = []
        elif (site := re.match(r"\s*(\d+),\s*\d+\s+(\d+) [A-Za-z ]+ (\d+)\s", line)) and (
            name := names[int(site[1]) - 1]
        ):
            first, last = sorted([int(site[2]), int(site[3])])
            sites[motif].append(Site(name, first - 1, last, motif))
    return [site for own in sites.values() for site in own]
