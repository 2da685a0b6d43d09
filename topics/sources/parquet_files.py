"""Parquet, a few rows at a time."""

import os
from collections.abc import Iterator

# Arrow's own allocator holds on to freed pages, which adds a third to the peak. It reads this on import.
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")

import pyarrow
from pyarrow.parquet import ParquetFile

from .columns import require_columns
from .items import Found, ReadOptions, Row
from .streams import BUFFER_BYTES, Member, blaming_the_input

_BATCH_ROWS = 16


def read(member: Member, options: ReadOptions) -> Iterator[Found]:
    with blaming_the_input(), member.random_access() as file:
        table = ParquetFile(file, buffer_size=BUFFER_BYTES, pre_buffer=False)
        require_columns(table.schema_arrow.names, options.fields)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        chunks = [group.column(index) for group in groups for index in range(group.num_columns)]
        member.expansion.expect(
            sum(chunk.total_compressed_size for chunk in chunks),
            sum(chunk.total_uncompressed_size for chunk in chunks),
        )
        batches = table.iter_batches(_BATCH_ROWS, use_threads=False)
        rows = (row for batch in batches for row in _in_microseconds(batch).to_pylist())
        yield from (Row(f"{member.name}, row {number}", row) for number, row in enumerate(rows, 1))


def _in_microseconds(batch: pyarrow.RecordBatch) -> pyarrow.RecordBatch:
    """pandas writes nanoseconds, which Python's datetime cannot hold."""
    for index, column in enumerate(batch.schema):
        if pyarrow.types.is_timestamp(column.type):
            coarser = batch[index].cast(pyarrow.timestamp("us", column.type.tz), safe=False)
            batch = batch.set_column(index, column.name, coarser)
    return batch
