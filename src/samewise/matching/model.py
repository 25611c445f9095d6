"""A model, and its file: versioned JSON, which holds numbers and text and can run nothing."""

import json
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from samewise.fields.description import field_from_dict, field_to_dict
from samewise.fields.field import Field, Kind
from samewise.fields.frequencies import Frequencies
from samewise.matching.held_out import HeldOut
from samewise.matching.linear import LinearScorer
from samewise.matching.marlin import MarlinScorer, SumScorer
from samewise.matching.presets import PRESETS, Method
from samewise.matching.scorer import Scorer
from samewise.matching.trees import TreeScorer
from samewise.matching.zheng import ZhengScorer
from samewise.places.hierarchy import Hierarchies
from samewise.runtime.errors import InputError
from samewise.runtime.wording import shown_header
from samewise.tables import replacing

FORMAT = "samewise model"
VERSION = 1
_SCORERS: dict[str, type[Scorer]] = {
    scorer.name: scorer
    for scorer in (LinearScorer, TreeScorer, MarlinScorer, SumScorer, ZhengScorer)
}


@dataclass(frozen=True, kw_only=True, repr=False)
class Model:
    """All that was learned from a table, for use on others with the same columns."""

    fields: tuple[Field, ...]
    people: bool
    threshold: float
    matches: int  # The matching pairs, found or labelled, that it learned from.
    frequencies: Frequencies
    scorer: Scorer
    method: Method = "default"
    held_out: HeldOut | None = None  # Where there were enough labels.
    trees: Hierarchies
    yellow_pages: str | None = None  # As in the config that it was learned under.

    def __repr__(self) -> str:
        return f"<Model of {', '.join(shown_header(field.label) for field in self.fields)}>"

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "version": VERSION,
            "fields": [field_to_dict(field) for field in self.fields],
            "people": self.people,
            "threshold": self.threshold,
            "matches": self.matches,
            "method": self.method,
            "held_out": self.held_out.counts if self.held_out else None,
            "scorer": {"name": self.scorer.name, **self.scorer.to_dict(self.fields)},
            "trees": self.trees.to_dict(),
            "yellow_pages": self.yellow_pages,
            "frequencies": asdict(self.frequencies),
        }

    def save(self, path: str | PathLike[str]) -> None:
        with replacing(path) as temporary:
            temporary.write_text(json.dumps(self.to_dict(), ensure_ascii=False), encoding="utf-8")

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Model":
        try:
            saved = json.loads(Path(path).read_bytes())
            if saved["format"] != FORMAT:
                raise ValueError("it is another kind of file")
            version = int(saved["version"])
            if version <= VERSION:
                return model_from_dict(saved)
        except OSError as error:
            raise InputError(f"Cannot read the model {path}: {error.strerror}.") from None
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
            raise InputError(
                f"{path} is not a samewise model, or is damaged or cut short. Save the model again."
            ) from None
        raise InputError(
            f"The model {path} has format version {version}, and this samewise reads up to "
            f"{VERSION}. Upgrade samewise."
        )


def model_from_dict(saved: dict[str, Any]) -> Model:
    json.dumps(saved, ensure_ascii=False).encode()  # JSON can spell half a character; text cannot.
    fields = tuple(map(field_from_dict, saved["fields"]))
    counts = saved["frequencies"]
    frequencies = Frequencies(
        records=int(counts["records"]),
        values=tuple({text: int(n) for text, n in field.items()} for field in counts["values"]),
        words={text: int(n) for text, n in counts["words"].items()},
        slack=None if counts["slack"] is None else float(counts["slack"]),
    )
    numbers = [n for table in (*frequencies.values, frequencies.words) for n in table.values()]
    if not (
        len(fields) == len(frequencies.values)
        and all(field.kind is not Kind.IGNORE for field in fields)
        and all(0 <= n < 2**53 for n in (frequencies.records, *numbers))
        and 0 <= (frequencies.slack or 0) < 1e7
        and 0 < saved["threshold"] <= 1
        and saved.get("method", "default") in PRESETS
    ):
        raise ValueError("its parts do not fit together")
    return Model(
        fields=fields,
        people=bool(saved["people"]),
        threshold=float(saved["threshold"]),
        matches=int(saved["matches"]),
        frequencies=frequencies,
        scorer=_SCORERS[saved["scorer"]["name"]].from_dict(saved["scorer"], fields),
        method=saved.get("method", "default"),
        held_out=None if saved.get("held_out") is None else HeldOut.from_list(saved["held_out"]),
        trees=Hierarchies.from_dict(saved["trees"]),
        yellow_pages=None if saved["yellow_pages"] is None else str(saved["yellow_pages"]),
    )
