"""Read and write files and frames. No other package knows a format."""

from samewise.tables.columns import added_column, free_name, require_columns, row_ids, stack
from samewise.tables.files import check_output, holds_lists, is_map, read_table, write_table
from samewise.tables.frames import as_table, to_kind_of, with_columns_like
from samewise.tables.geometry import (
    as_wkb,
    geometry_in,
    is_geometry,
    points_as_wkb,
    projection_of,
    shapes_in,
)
from samewise.tables.headers import plain_headers
from samewise.tables.outputs import check_writable, replacing
from samewise.tables.streams import ending_of, read_utf8
from samewise.tables.text import as_text
