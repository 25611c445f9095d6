"""The part of `samewise demo` that mines rules."""

import shlex
from pathlib import Path

import polars as pl

import samewise
from samewise.synthetic.baskets import dirty_baskets
from samewise.tables import write_table

FILES = ("postings.csv", "rules.csv")
_ROWS = 5000


def demo_rules(folder: Path) -> None:
    """Write `FILES` in `folder`, which the caller has checked for them."""
    postings, output = (folder / name for name in FILES)
    skills = [", ".join(basket) for basket in dirty_baskets(_ROWS)]
    write_table(pl.DataFrame({"skills": skills}).with_row_index("id", 1), postings)

    print("$", shlex.join(["samewise", "rules", str(postings), "-o", str(output)]), flush=True)
    found = samewise.rules(postings, output=output)
    exact = samewise.rules(postings, exact=True)
    print(found.summary)
    for rule in found.text.head(2).iter_rows(named=True):
        print(
            f"  {rule['antecedent']}\n    => {rule['consequent']}\n"
            f"    in {rule['count']:,} records, {rule['exact_count']:,} of them in these spellings"
        )
    print(f"Exact mining finds {len(exact):,} rules, and counts each spelling apart.", end="\n\n")
