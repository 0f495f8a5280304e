"""Times default `pairs` on 100,000 against 100,000 windows of 500 bp, with a pair and other motifs planted."""

import random
import tempfile
from pathlib import Path

import draws
import inputs
import sweep
import timing

SIZE, WIDTH = 100_000, 500


def main() -> None:
    parser = inputs.parser(__doc__)
    parser.add_argument("--planted", type=int, nargs="+", default=[4, 12], help="the numbers of motifs")
    options = parser.parse_args()
    genome = inputs.read_fasta(options.data / "genome-hg19/genome.fa.gz")
    tiles = [
        (f"{name}_{at}", whole[at : at + WIDTH])
        for name, whole in genome
        for at in range(0, len(whole) - WIDTH, WIDTH)
    ]
    pool = random.Random(1).sample([tile for tile in tiles if "N" not in tile[1]], 2 * SIZE)

    def row(planted: int) -> list[object]:
        with tempfile.TemporaryDirectory() as name:
            folder, case = Path(name), sweep.Case("vertebrates", pool, SIZE, planted)
            sweep.write_sets(case, options.data, random.Random(planted), folder)
            command: timing.Command = [options.cisweave, "pairs", "fg.fa", "-b", "bg.fa", "--out", "out"]
            cost = timing.measure(command, folder=folder)
            pairs = draws.significant(draws.parse_table((folder / "out/pairs.tsv").read_text()))
        cooperative = [f"{own['name_a']} + {own['name_b']}" for own in pairs if own["kind"] == "cooperative"]
        return [
            planted,
            *(f"{figure:.0f}" for figure in [cost.wall_seconds, cost.cpu_seconds, cost.peak_megabytes]),
            len(pairs),
            ", ".join(cooperative),
        ]

    timing.print_table(
        ["Motifs", "Wall (s)", "CPU (s)", "MB", "Significant", "Cooperative"], map(row, options.planted)
    )


if __name__ == "__main__":
    main()
