"""One record for each entity, made of the best values among its rows."""

from samewise.resolve.merge.merger import Merged, Merger, merger_of
