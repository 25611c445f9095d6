"""The part of `samewise demo` that matches places."""

import shlex
from pathlib import Path

import samewise
from samewise.tables import write_table

FILES = ("places.csv", "places_truth.csv", "places_deduped.csv")
_ROWS = 5000


def demo_places(folder: Path) -> None:
    """Write `FILES` in `folder`, which the caller has checked for them."""
    places, truth, deduped = (folder / name for name in FILES)
    for table, path in zip(samewise.generate("places", rows=_ROWS), (places, truth), strict=True):
        write_table(table, path)

    print("$", shlex.join(["samewise", "dedupe", str(places), "-o", str(deduped)]), flush=True)
    result = samewise.dedupe(places, output=deduped)
    print(result.summary, samewise.evaluate(deduped, truth), sep="\n", end="\n\n")
