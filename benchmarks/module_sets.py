"""Orthologue pairs with planted modules, in the image of the module sampler's muscle set, and how to score them."""

import gzip
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import inputs
import numpy as np
import planting
from inputs import Record

MUSCLE = ["MA0052.5", "MA0500.3", "MA0083.3", "MA0079.5"]  # MEF2A, MYOG, SRF and SP1
# The share of bases that the second species changes outside and inside sites, and the indels a base outside them.
CHANGED, CHANGED_IN_SITES, INDELS = 0.30, 0.08, 0.02


class Site(NamedTuple):
    sequence: str
    start: int
    end: int
    motif: str

    def shared(self, other: "Site") -> int:
        return (min(self.end, other.end) - max(self.start, other.start)) * (self.sequence == other.sequence)

    def matches(self, other: "Site") -> bool:
        """Whether they share half of the shorter one."""
        return 2 * self.shared(other) >= min(self.end - self.start, other.end - other.start)


@dataclass
class Pairs:
    first: list[Record] = field(default_factory=list)
    second: list[Record] = field(default_factory=list)
    facing: list[str] = field(default_factory=list)
    # The first species with its repeats in lower case, apart from planted sites.
    marked: list[str] = field(default_factory=list)
    sites: list[Site] = field(default_factory=list)
    modules: list[Site] = field(default_factory=list)


class Human:
    """Real sequence, with its repeats in lower case."""

    def __init__(self, data: Path) -> None:
        self.genome = dict(inputs.read_fasta(data / "genome-hg19/genome.fa.gz"))
        with gzip.open(data / "genome-hg19/genes.gtf.gz", "rt") as lines:
            self.features = [row for row in (line.split("\t") for line in lines) if len(row) == 9]

    def upstream(self, length: int) -> list[str]:
        """The sequence before each gene, leaving out those that overlap an earlier one or hold N."""
        genes: dict[str, tuple[str, int, int, str]] = {}
        for chromosome, _, _, start, end, _, strand, _, attributes in self.features:
            _, first, last, _ = genes.get(gene := attributes.split(";")[0], ("", int(start), int(end), ""))
            genes[gene] = chromosome, min(first, int(start)), max(last, int(end)), strand
        starts = sorted(
            (name, first - 1 - length if way == "+" else last, way)
            for name, first, last, way in genes.values()
        )
        windows, free = [], ("", 0)
        for chromosome, at, strand in starts:
            letters = self.genome[chromosome][at : at + length]
            if (chromosome, at) >= free and len(letters) == length and "N" not in letters.upper():
                windows.append(letters if strand == "+" else planting.reverse_complement(letters))
                free = chromosome, at + length
        return windows

    def tiles(self, length: int, count: int, chance: random.Random) -> list[str]:
        """Random windows that do not overlap."""
        places = [
            (name, at) for name, whole in self.genome.items() for at in range(0, len(whole) - length, length)
        ]
        chance.shuffle(places)
        windows = (self.genome[name][at : at + length] for name, at in places[: 2 * count])
        return [letters for letters in windows if "N" not in letters.upper()][:count]


def diverged(letters: str, sites: Sequence[Site], chance: random.Random) -> tuple[str, str]:
    """A second species, and what each base truly faces in it. Indels average 3 bases and spare the sites."""
    generator = np.random.default_rng(chance.getrandbits(64))
    in_site = np.zeros(len(letters), dtype=bool)
    for site in sites:
        in_site[site.start : site.end] = True
    alphabet = np.frombuffer(b"ACGT", dtype=np.uint8)
    codes = np.searchsorted(alphabet, np.frombuffer(letters.encode(), dtype=np.uint8))
    changes = generator.random(len(letters)) < np.where(in_site, CHANGED_IN_SITES, CHANGED)
    codes = (codes + changes * generator.integers(1, 4, len(letters))) % 4
    copies = np.ones(len(letters), dtype=int)
    for start in np.flatnonzero((generator.random(len(letters)) < INDELS) & ~in_site):
        size = generator.geometric(0.3)
        if generator.random() < 0.5:
            copies[start] += size
        else:
            copies[start : start + size] = in_site[start : start + size]
    origins = np.repeat(np.arange(len(letters)), copies)
    is_inserted = np.diff(origins, prepend=-1) == 0
    other = alphabet[np.where(is_inserted, generator.integers(0, 4, len(origins)), codes[origins])]
    return bytes(other).decode(), bytes(np.where(copies > 0, alphabet[codes], np.uint8(ord("N")))).decode()


def pairs(
    windows: Sequence[str], planted: int, motifs: Sequence[planting.Motif], chance: random.Random, prefix: str
) -> Pairs:
    """The first `planted` windows get a module of 3 to 5 sites, each of any motif, 0 to 100 bases apart."""
    made = Pairs()
    for index, letters in enumerate(windows):
        name, sites = f"{prefix}{index}", []
        if index < planted:
            start = chance.randint(0, len(letters) - 600)
            for motif in chance.choices(motifs, k=chance.randint(3, 5)):
                letters = planting.overwrite(letters, start, motif.site(chance))
                sites.append(Site(name, start, start + len(motif.counts), motif.id))
                start = sites[-1].end + chance.randint(0, 100)
            made.modules.append(Site(name, sites[0].start, sites[-1].end, "module"))
        made.marked.append(letters)
        made.first.append((name, letters.upper()))
        other, facing = diverged(letters.upper(), sites, chance)
        made.second.append((name, other))
        made.facing.append(facing)
        made.sites += sites
    return made


def read_bed(path: Path) -> list[Site]:
    rows = (line.split("\t") for line in path.read_text().splitlines())
    return [Site(row[0], int(row[1]), int(row[2]), row[3]) for row in rows]


def modules_of(sites: Sequence[Site]) -> list[Site]:
    """The paper's definition: two or more sites, each at most 100 bases from the next."""
    runs: list[list[Site]] = []
    for site in sorted(sites):
        if runs and runs[-1][-1].sequence == site.sequence and site.start - runs[-1][-1].end <= 100:
            runs[-1].append(site)
        else:
            runs.append([site])
    return [Site(run[0].sequence, run[0].start, run[-1].end, "module") for run in runs if len(run) > 1]


def score(truth: Pairs, sites: Sequence[Site], modules: Sequence[Site], apart: Sequence[str]) -> Counter[str]:
    """Counts that add up over runs. A module is found if one prediction covers half of it, as in the paper.

    Two motifs are apart if most sites of each are found, by two different motifs."""

    def finder(motif: str) -> str | None:
        own = [site for site in truth.sites if site.motif == motif]
        finders = Counter(found.motif for site in own for found in sites if site.matches(found))
        return next((name for name, count in finders.most_common(1) if 2 * count > len(own)), None)

    def is_found(module: Site) -> bool:
        return any(2 * module.shared(found) >= module.end - module.start for found in modules)

    return Counter(
        runs=1,
        sites=len(truth.sites),
        found=sum(any(site.matches(found) for found in sites) for site in truth.sites),
        predicted=len(sites),
        right=sum(any(site.matches(found) for site in truth.sites) for found in sites),
        modules=len(truth.modules),
        modules_found=sum(map(is_found, truth.modules)),
        apart=len({finder(motif) for motif in apart} - {None}) == 2,
    )
