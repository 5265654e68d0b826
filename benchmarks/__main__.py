"""Speed and memory beside the peers. Inputs are generated, and peers run in the same run."""

import argparse
import compileall
import os
import platform
import tempfile
from pathlib import Path
from pkgutil import resolve_name

import colloc_tui

# Each takes a folder for its inputs, and returns its figures by label.
USUAL = {
    "build": "building:against_script",
    "duckdb-build": "compiled:evaluating",
    "duckdb-count": "compiled:counting",
    "curve": "building:against_scikit_learn",
    "bootstrap": "building:bootstrap",
    "scoring": "scoring:against_association_measures",
    "fisher": "scoring:against_scipy",
    "counting": "counting:against_loop",
    "nltk": "counting:against_nltk",
    "readers": "counting:readers",
    "details": "counting:details",
    "growth": "counting:growth",
    "again": "scale:again",
    "learning": "learning:against_plain_build",
    "formula": "learning:typed_formulas",
    "sweep": "sweep:figures",
    "explorer": "explorer:figures",
}
LONG = {
    "grid": "building:whole_grid",
    "huge-table": "building:huge_table",
    "all-words": "scale:all_words",
    "billion": "counting:billion",
    "words": "words:figures",
}
PARTS = USUAL | LONG


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument(
        "parts",
        nargs="*",
        metavar="PART",
        help=f"by default {', '.join(USUAL)}; only when named, {', '.join(LONG)}",
    )
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep and reuse the inputs here")
    arguments = parser.parse_args()
    for name in set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part '{name}'. Choose from: {', '.join(PARTS)}.")
    # As an installation does, and as the peers' libraries are.
    compileall.compile_dir(Path(colloc_tui.__file__).parent, quiet=2)
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        # Never the user's own cache, which would hide work and be filled with ours.
        os.environ["COLLOC_TUI_CACHE"] = scratch
        for name in arguments.parts or USUAL:
            print(f"\n{name}", flush=True)
            for label, figure in resolve_name(f"benchmarks.{PARTS[name]}")(folder).items():
                print(f"  {label:<64}{figure:>16,.{0 if figure >= 100 else 2}f}", flush=True)


if __name__ == "__main__":
    main()
