"""`discover` on orthologue pairs with planted muscle modules: ablations, the authors' program, and a search."""

import argparse
import random
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import draws
import gibbs
import inputs
import module_sets
import planting
import timing
from module_sets import MUSCLE, Pairs

PAIRED = ["--orthologs", "second.fa"]
PUBLISHED = ["--as-published", "--motif-count", "5", "--max-sites", "5"]
MODES = {
    "default": PAIRED,
    "no neighbours": [*PAIRED, "--no-neighbours"],
    "no clustering": [*PAIRED, "--no-neighbours", "--no-clustering"],
    "no fragmentation": [*PAIRED, "--no-fragmentation"],
    "one species": [],
    "published": [*PUBLISHED, *PAIRED],
    "published, no neighbours": [*PUBLISHED, *PAIRED, "--no-neighbours"],
    "published, no clustering": [*PUBLISHED, *PAIRED, "--no-neighbours", "--no-clustering"],
    "published, one species": PUBLISHED,
}
# The mode to train in unless it is the last one, a title, and the options of `predict`.
SEARCHES = [
    ("default", "Default, against real background", ["--background", "controls.fa"]),
    ("", "Default, against shuffles", []),
    ("published", "As published", []),
]
MEF2_AND_SRF = [MUSCLE[0], MUSCLE[2]]


def write(made: Pairs, folder: Path, prefix: str = "") -> None:
    inputs.write_fasta(folder / f"{prefix}first.fa", made.first)
    inputs.write_fasta(folder / f"{prefix}second.fa", made.second)


def ours(cisweave: Path, made: Pairs, flags: Sequence[str], folder: Path) -> Counter[str]:
    write(made, folder)
    timing.measure(
        [cisweave, "discover", "first.fa", *flags, "--threads", "1", "--out", "out"], folder=folder
    )
    sites, modules = (module_sets.read_bed(folder / "out" / name) for name in ["sites.bed", "modules.bed"])
    return module_sets.score(made, sites, modules, MEF2_AND_SRF)


def theirs(options: argparse.Namespace, made: Pairs, masks_repeats: bool, folder: Path) -> Counter[str]:
    """The authors' program aligns nothing, so it is given the true alignment."""

    def hidden(letters: str, marked: str) -> str:
        pairs = zip(letters, marked, strict=True)
        return "".join("N" if masks_repeats and mark.islower() else letter for letter, mark in pairs)

    records = [
        record
        for (name, letters), facing, marked in zip(made.first, made.facing, made.marked, strict=True)
        for record in [(name, hidden(letters, marked)), (f"{name}_other", hidden(facing, marked))]
    ]
    command = gibbs.command(options.gibbs, inputs.write_fasta(folder / "pairs.fa", records), 5, 32, 5, folder)
    cost = timing.measure([*command, "-D", "2"])
    sites = gibbs.read_sites(folder, [None if name.endswith("_other") else name for name, _ in records])
    counts = module_sets.score(made, sites, module_sets.modules_of(sites), MEF2_AND_SRF)
    return counts + Counter(seconds=round(cost.cpu_seconds))


def row(title: str, counts: Counter[str]) -> list[object]:
    shares = [("found", "sites"), ("right", "predicted"), ("modules_found", "modules")]
    percentages = [f"{counts[part] / max(counts[whole], 1):.0%}" for part, whole in shares]
    return [
        title + f" ({counts['seconds']} s)" * ("seconds" in counts),
        *percentages,
        f"{counts['apart']:d} of {counts['runs']}",
    ]


def search(
    options: argparse.Namespace,
    human: module_sets.Human,
    motifs: Sequence[planting.Motif],
    training: Sequence[Pairs],
    folder: Path,
) -> Iterator[list[object]]:
    """The paper's search: 2,710 pairs of 10 kb, of which 100 have a module, beside as many that have none."""
    size, planted = 2710, 100
    counts = {title: Counter[str]() for _, title, _ in SEARCHES}
    for draw, made in enumerate(training):
        chance = random.Random(f"search {draw}")
        windows = human.tiles(10_000, 2 * size, chance)
        searched = module_sets.pairs(windows[:size], planted, motifs, chance, "s")
        controls = module_sets.pairs(windows[size:], 0, motifs, chance, "b")
        inputs.write_fasta(folder / "searched.fa", searched.first)
        inputs.write_fasta(folder / "controls.fa", controls.first)
        inputs.write_fasta(folder / "others.fa", searched.second + controls.second)
        for mode, title, background in SEARCHES:
            if mode:
                ours(options.cisweave, made, MODES[mode], folder)
            command = [
                options.cisweave,
                "predict",
                "out",
                "searched.fa",
                "--orthologs",
                "others.fa",
                *background,
            ]
            cost = timing.measure([*command, "--threads", "1", "--out", "found"], folder=folder)
            scores = draws.parse_table((folder / "found/scores.tsv").read_text())
            found = [index for index, score in enumerate(scores) if float(score["q_value"]) <= 0.05]
            false = sum(index >= planted for index in found)
            counts[title].update(found=len(found), false=false, milliseconds=round(1000 * cost.cpu_seconds))
    for title, own in counts.items():
        yield [title, own["found"], own["false"], f"{own['milliseconds'] / 1000 / len(training):.1f} s"]


def main() -> None:
    parser = inputs.parser(__doc__)
    parser.add_argument("--modes", nargs="*", choices=MODES, default=list(MODES))
    parser.add_argument("--draws", type=int, default=10)
    parser.add_argument(
        "--searches", type=int, default=0, help="apply this many draws' models to 2,710 pairs"
    )
    parser.add_argument(
        "--gibbs", type=inputs.absolute, help="the authors' program, which gets the first draw"
    )
    options = parser.parse_args()
    human = module_sets.Human(options.data)
    promoters = human.upstream(3000)
    motifs = [
        motif
        for motif in planting.read_jaspar(options.data / "jaspar/vertebrates.jaspar")
        if motif.id in MUSCLE
    ]
    chances = [random.Random(seed) for seed in range(options.draws)]
    sets = [module_sets.pairs(chance.sample(promoters, 24), 20, motifs, chance, "gene") for chance in chances]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def rows() -> Iterator[list[object]]:
            for mode in options.modes:
                yield row(
                    mode, sum((ours(options.cisweave, made, MODES[mode], folder) for made in sets), Counter())
                )
            if options.gibbs:
                yield row("The authors' program", theirs(options, sets[0], False, folder))
                yield row("The same with repeats masked", theirs(options, sets[0], True, folder))

        timing.print_table(
            ["Mode", "Sites found", "Precision", "Modules found", "MEF2 and SRF apart"], rows()
        )
        if options.searches:
            timing.print_table(
                ["Model", "At q ≤ 0.05", "False", "CPU time"],
                search(options, human, motifs, sets[: options.searches], folder),
            )


if __name__ == "__main__":
    main()
