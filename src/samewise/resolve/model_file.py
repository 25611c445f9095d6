"""What a model file may hold. Pydantic takes a while to import, so only loading imports this."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict
from pydantic import Field as Bounds

from samewise.core.things import Thing
from samewise.records import Field
from samewise.resolve.methods.presets import Method

_Count = Annotated[int, Bounds(ge=0, lt=2**53)]
_Counts = dict[str, _Count]
_Crowded = dict[str, Annotated[float, Bounds(ge=1, lt=2**53)]]
_Weight = Annotated[float, Bounds(gt=-1e6, lt=1e6)]
_Number = Annotated[int, Bounds(ge=-(2**62), le=2**62)]
_Measure = dict[str, Any]  # Each checks its own, since `measures.from_dict` takes them too.


class _Part(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False, defer_build=True)


class _Forest(_Part):
    roots: list[_Number]
    feature: list[_Number]
    value: list[Annotated[float, Bounds(gt=-1e30, lt=1e30)]]
    below: list[_Number]
    above: list[_Number]


class _Crowding(_Part):
    values: tuple[_Crowded, ...] = ()
    words: _Crowded = {}


class _Linear(_Part):
    name: Literal["linear"] = "linear"
    weights: dict[str, _Weight]
    spellings: list[_Measure | None]
    crowding: _Crowding = _Crowding()
    by_name: bool = False


class _Trees(_Part):
    name: Literal["trees"]
    linear: _Linear
    words: tuple[tuple[Literal[0, 1, 2], str, str, Annotated[float, Bounds(gt=-1e3, lt=1e3)]], ...]
    forest: _Forest
    features: list[str] | None = None  # The linear ones that the forest numbers.
    link: bool
    slope: _Weight
    shift: _Weight


class _Marlin(_Part):
    name: Literal["marlin", "sum"]
    measures: list[list[_Measure]]
    weights: list[list[_Weight]]
    bias: _Weight


class _Lexicon(_Part):
    records: _Count
    joins: _Counts
    holders: _Counts


class _Zheng(_Part):
    name: Literal["zheng"]
    forest: _Forest
    lexicon: _Lexicon


class _Frequencies(_Part):
    records: _Count
    values: tuple[_Counts, ...]
    words: _Counts
    slack: Annotated[float, Bounds(ge=0, lt=1e7)] | None


class Header(_Part):
    """What every version of the format starts with."""

    format: Literal["samewise model"]
    version: int


class SavedModel(Header):
    fields: tuple[Field, ...]
    thing: Thing | None = None
    people: bool = False  # All that version 1 knew of the thing.
    threshold: Annotated[float, Bounds(gt=0, le=1)]
    matches: _Count
    method: Method
    held_out: tuple[tuple[Annotated[float, Bounds(ge=0, le=1)], _Count, _Count], ...] | None
    scorer: Annotated[_Linear | _Trees | _Marlin | _Zheng, Bounds(discriminator="name")]
    trees: dict[Literal["categories", "city"], dict[str, list[str]]]
    yellow_pages: str | None
    frequencies: _Frequencies
