"""The methods, and the parts of the pipeline that each one picks."""

from dataclasses import dataclass
from typing import Literal

Method = Literal["default", "marlin", "sum", "zheng"]


@dataclass(frozen=True, kw_only=True)
class Preset:
    candidates: str = "default"  # The source, unless the user names others.
    holds_out: bool = False  # Whether it scores each label unseen, and so can estimate precision.
    calibrated: bool = False  # Whether its probabilities are chances, which rivals can share.
    transitive: bool = False  # Whether any chain of matches makes a cluster.


PRESETS: dict[Method, Preset] = {
    "default": Preset(holds_out=True, calibrated=True),
    "marlin": Preset(transitive=True),
    "sum": Preset(transitive=True),
    "zheng": Preset(candidates="nearby", holds_out=True),
}
