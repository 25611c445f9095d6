"""The options that say what counts as a variant, for the commands that harden and mine."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from samewise.cli.options import file_option

VariantMethodName = Annotated[
    Literal["default", "softapriori"] | None,
    Option(help="default weighs the evidence in the data; softapriori is similarity from 0.7."),
]
Measures = Annotated[
    list[str] | None,
    Option(
        metavar="[FIELD=]NAME[:THRESHOLD]",
        help="evidence, exact, affine, levenshtein, cosine, semantic, numbers or model. "
        "Repeatable.",
    ),
]
Synonyms = Annotated[
    list[str] | None,
    Option(
        metavar="[FIELD=]FILE",
        help="Values that mean the same, a set a line with commas, or WordNet's data.noun. "
        "Repeatable.",
    ),
]
Same = Annotated[
    list[str] | None, Option(metavar="A=B", help="Two values that are variants. Repeatable.")
]
Apart = Annotated[
    list[str] | None, Option(metavar="A=B", help="Two values that are not. Repeatable.")
]
VariantModel = Annotated[
    Path | None, file_option("A model from `train`, as the measure of the fields that it knows.")
]
