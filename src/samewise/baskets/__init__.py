"""Records as sets of numbered items, from every shape of input."""

from samewise.baskets.cells import Cells, split_cells
from samewise.baskets.interned import Baskets
from samewise.baskets.reading import BasketSource, read_baskets

__all__ = ["BasketSource", "Baskets", "Cells", "read_baskets", "split_cells"]
