"""Sets `regress` beside R's earth: MARS on feature tables, and held-out variance on reporter activity."""

import csv
import random
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import draws
import inputs
import timing

EARTH = Path(__file__).with_name("earth.R")
FEATURES = 500


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Path:
    """Writes a table with a header."""
    with path.open("w") as sink:
        csv.writer(sink, delimiter="\t", lineterminator="\n").writerows([header, *rows])
    return path


def output_of(*command: object) -> str:
    """What a command prints."""
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True).stdout


def hinge_rows(count: int, seed: int) -> Iterator[list[str]]:
    """Uniform features, and a response of three hinges, two products and noise."""
    chance = random.Random(seed)
    for row in range(count):
        x = [chance.random() for _ in range(FEATURES)]
        singles = 3 * max(x[0] - 0.6, 0) - 2 * max(0.4 - x[1], 0) + 2 * max(x[2] - 0.3, 0)
        products = 9 * max(x[3] - 0.5, 0) * max(x[4] - 0.4, 0) + 8 * max(x[0] - 0.6, 0) * max(0.7 - x[5], 0)
        yield [f"row{row}", *(f"{value:.5f}" for value in [singles + products + chance.gauss(0, 0.5), *x])]


def mars(cisweave: Path, folder: Path, rows: int, seed: int, step: int) -> list[object]:
    """One table, fitted by both. A step of 0 leaves the knots to Friedman's rule."""
    header = ["name", "y", *(f"x{index}" for index in range(FEATURES))]
    table = write_table(folder / "features.tsv", header, hinge_rows(rows, seed))
    theirs, their_whole, their_gcv = map(
        float, output_of("Rscript", EARTH, "exhaustive", table, FEATURES + 1, step, 0).split()
    )
    options = [
        "--column",
        "y",
        "--as-published",
        "--no-screen",
        "--degree",
        "2",
        "--penalty",
        "3",
        "--folds",
        "0",
    ]
    options += ["--knot-spacing", str(step)] if step else []
    command: timing.Command = [cisweave, "regress", "--features", table, *options, "--out", folder / "out"]
    one, two = (timing.measure([*command, "--threads", count], repeats=3) for count in "12")
    gcv = float(draws.parse_table((folder / "out/fit.tsv").read_text())[0]["gcv"])
    times = [
        f"{theirs:.2f}",
        f"{one.cpu_seconds:.3f}",
        *(f"{own / one.cpu_seconds:.1f}" for own in (theirs, their_whole)),
    ]
    scaling = [f"{one.wall_seconds / two.wall_seconds:.2f}", f"{two.peak_megabytes:.0f}"]
    return [rows, seed, *times, *scaling, f"{100 * (gcv / their_gcv - 1):+.2f}%"]


def reporter(cisweave: Path, folder: Path, data: Path, degrees: Sequence[int]) -> Iterator[list[object]]:
    """Held-out variance, with earth on our folds and the same scores."""
    tiles = data / "mpra/tiles.fa.gz"
    values: timing.Command = ["--values", data / "mpra/activity.tsv.gz", "--column", "alpha_HUES64"]
    (fit,), folds = draws.run(
        cisweave, ["regress", tiles, *values, "--folds", "5"], ["fit.tsv", "predictions.tsv"]
    )
    yield ["cisweave", fit["riv_held_out"]]
    yield ["composition alone", fit["riv_held_out_composition"]]
    yield ["ridge", fit["riv_held_out_ridge"]]
    widths = {
        row["id"]: int(row["width"])
        for row in draws.printed(cisweave, "motifs", "list", "jaspar:vertebrates")
    }
    best = draws.printed(cisweave, "scan", tiles, "--best")
    scores = {
        row["sequence"]: [f"{2 ** (float(row[motif]) / width) / 4:.5f}" for motif, width in widths.items()]
        for row in best
    }
    rows = ([row["gene"], row["response"], row["fold"], *scores[row["gene"]]] for row in folds)
    table = write_table(folder / "scores.tsv", ["name", "y", "fold", *widths], rows)
    for degree in degrees:
        yield [
            f"earth, degree {degree}",
            output_of("Rscript", EARTH, "folds", table, len(widths) + 2, degree).strip(),
        ]


def main() -> None:
    """Prints a table for each comparison."""
    parser = inputs.parser(__doc__)
    parser.add_argument("--rows", type=int, nargs="*", default=[1000, 15000], help="the tables' sizes")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1], help="a table is drawn for each")
    parser.add_argument("--knot-spacing", type=int, default=0, help="for both programs")
    parser.add_argument(
        "--degrees", type=int, nargs="*", default=[1, 2], help="of earth, on reporter activity"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        cisweave, folder = arguments.cisweave, Path(name)
        header = [
            "Rows",
            "Seed",
            "earth (s)",
            "cisweave (s)",
            "Ratio",
            "To all of R's process",
            "Two threads",
            "MB",
            "GCV against earth",
        ]
        cases = ((rows, seed) for rows in arguments.rows for seed in arguments.seeds)
        timing.print_table(header, (mars(cisweave, folder, *case, arguments.knot_spacing) for case in cases))
        if arguments.degrees:
            timing.print_table(
                ["Model", "Held-out riv"], reporter(cisweave, folder, arguments.data, arguments.degrees)
            )


if __name__ == "__main__":
    main()
