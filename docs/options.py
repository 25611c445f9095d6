"""Write the tables of options in reference.md from the declarations: `python docs/options.py`.

A table follows a comment that names commands, and has the options that only those take, unless
another table names fewer. The table after `shared` has the rest.
"""

import re
from collections import defaultdict
from pathlib import Path

from typer.main import get_command

from samewise.ui.cli.commands import app

REFERENCE = Path(__file__).with_name("reference.md")
TABLE = re.compile(r"(<!-- options: (.*) -->\n)\n(?:\|.*\n)*")
MORE = {
    "--categories": "places.md#categories",
    "--changes": "store.md#ids",
    "--city-structure": "zheng.md#the-city-structure",
    "--columns": "#rules-and-itemsets",
    "--config": "#config-file",
    "--candidates": "#sources-of-candidates",
    "--engine": "spark.md",
    "--entity": "labels.md#known-entities",
    "--id": "files.md#ids",
    "--labels": "labels.md#labelled-pairs",
    "--measure": "variants.md#measures",
    "--merge": "merging.md#rules",
    "--merged": "merging.md",
    "--min-precision": "labels.md#precision-and-recall",
    "--report": "report.md",
    "--review": "labels.md#review-the-doubtful-pairs",
    "--save-mapping": "variants.md#the-mapping",
    "--save-model": "#model-file",
    "--yellow-pages": "places.md#yellow-pages",
}


def row_of(option, context) -> tuple[str, str]:
    flags, meaning = option.get_help_record(context)
    for kind, word in {"int": "N", "float": "X", "str": "TEXT"}.items():
        flags = flags.replace(f"<{kind}>", word)
    meaning, _, extra = meaning.partition("  [")
    if extra.startswith(("default", "required")) and not option.is_flag:
        meaning += f" {extra[:-1].capitalize()}."
    if more := MORE.get(option.opts[0]):
        meaning += f" [More]({more})."
    return f"`{flags}`".replace("|", r"\|"), meaning.replace("*", r"\*")


def with_tables(text: str) -> str:
    takers = defaultdict(list)
    for name, command in get_command(app).commands.items():
        context = command.make_context(name, [], resilient_parsing=True)
        for option in command.params:
            if option.param_type_name == "option":
                takers[row_of(option, context)].append(name)
    headings = sorted((names for _, names in TABLE.findall(text)), key=len)
    tables = defaultdict(list)
    for (flags, meaning), names in sorted(takers.items(), key=lambda row: row[0][0].split("--")[1]):
        fitting = (heading for heading in headings if set(names) <= set(heading.split()))
        tables[next(fitting, "shared")].append(f"| {flags} | {', '.join(names)} | {meaning} |\n")
    head = "\n| Option | Of | Meaning |\n|---|---|---|\n"
    return TABLE.sub(lambda found: found[1] + head + "".join(tables[found[2]]), text)


if __name__ == "__main__":
    REFERENCE.write_text(with_tables(REFERENCE.read_text("utf-8")), "utf-8")
