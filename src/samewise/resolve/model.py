"""A model, and its file: versioned JSON, which holds numbers and text and can run nothing."""

import json
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from samewise.core.errors import InputError, cause_of
from samewise.core.things import Thing
from samewise.core.wording import shown_header
from samewise.geo.hierarchy import Hierarchies, Hierarchy
from samewise.kinds import UnknownKind
from samewise.records import Field
from samewise.records.frequencies import Frequencies
from samewise.resolve.learn.held_out import HeldOut
from samewise.resolve.learn.linear import LinearScorer
from samewise.resolve.learn.scorer import Scorer
from samewise.resolve.learn.trees import TreeScorer
from samewise.resolve.methods.marlin import MarlinScorer, SumScorer
from samewise.resolve.methods.presets import Method
from samewise.resolve.methods.zheng.scorer import ZhengScorer
from samewise.tables import replacing

FORMAT = "samewise model"
VERSION = 2
_FREQUENCIES = ("records", "values", "words", "slack")  # The file's names for its parts.
_KINDS: list[type[Scorer]] = [LinearScorer, TreeScorer, MarlinScorer, SumScorer, ZhengScorer]
_SCORERS = {scorer.name: scorer for scorer in _KINDS}


@dataclass(frozen=True, kw_only=True, repr=False)
class Model:
    """All that was learned from a table, for use on others with the same columns."""

    fields: tuple[Field, ...]
    thing: Thing
    threshold: float
    matches: int  # The matching pairs, found or labelled, that it learned from.
    frequencies: Frequencies
    scorer: Scorer
    method: Method = "default"
    held_out: HeldOut | None = None  # Where there were enough labels.
    hierarchies: Hierarchies
    yellow_pages: str | None = None  # As in the config that it was learned under.

    def __repr__(self) -> str:
        return f"<Model of {', '.join(shown_header(field.label) for field in self.fields)}>"

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "version": VERSION,
            "fields": [field.to_dict() for field in self.fields],
            "thing": self.thing,
            "threshold": self.threshold,
            "matches": self.matches,
            "method": self.method,
            "held_out": self.held_out.counts if self.held_out else None,
            "scorer": {"name": self.scorer.name, **self.scorer.to_dict(self.fields)},
            "trees": self.hierarchies.to_dict(),
            "yellow_pages": self.yellow_pages,
            "frequencies": dict(zip(_FREQUENCIES, self.frequencies, strict=True)),
        }

    def save(self, path: str | PathLike[str]) -> None:
        with replacing(path) as temporary:
            temporary.write_text(json.dumps(self.to_dict(), ensure_ascii=False), encoding="utf-8")

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Model":
        from samewise.resolve.model_file import Header

        try:
            text = Path(path).read_text(encoding="utf-8-sig")
            if (version := Header.model_validate_json(text).version) <= VERSION:
                return model_from_json(text)
        except OSError as error:
            raise InputError(f"Cannot read the model {path}: {error.strerror}.") from None
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError) as error:
            if isinstance(cause := cause_of(error), UnknownKind):
                raise InputError(f"In the model {path}: {cause}") from None
            raise InputError(
                f"{path} is not a samewise model, or is damaged or cut short. Save the model again."
            ) from None
        raise InputError(
            f"The model {path} has format version {version}, and this samewise reads up to "
            f"{VERSION}. Upgrade samewise."
        )


def model_from_json(text: str) -> Model:
    from samewise.resolve.model_file import SavedModel

    saved = SavedModel.model_validate_json(text)
    fields, counts = saved.fields, saved.held_out
    frequencies = Frequencies(*(getattr(saved.frequencies, part) for part in _FREQUENCIES))
    if len(fields) != len(frequencies.values) or not all(f.type.compared for f in fields):
        raise ValueError("the fields are not those of the counts")
    if counts is not None and not (any(c[1] for c in counts) and all(any(c[1:]) for c in counts)):
        raise ValueError("these are not counts of answers")
    return Model(
        fields=fields,
        thing=saved.thing or ("person" if saved.people else "other"),
        threshold=saved.threshold,
        matches=saved.matches,
        frequencies=frequencies,
        scorer=_SCORERS[saved.scorer.name].from_dict(saved.scorer.model_dump(), fields),
        method=saved.method,
        held_out=None if counts is None else HeldOut(counts),
        hierarchies=Hierarchies(
            **{name: Hierarchy.from_dict(t) for name, t in saved.trees.items()}
        ),
        yellow_pages=saved.yellow_pages,
    )
