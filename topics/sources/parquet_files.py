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

_BATCH_ROWS = 4


def read(member: Member, options: ReadOptions) -> Iterator[Found]:
    with blaming_the_input(), member.random_access() as file:
        table = ParquetFile(file, buffer_size=BUFFER_BYTES, pre_buffer=False)
        require_columns(table.schema_arrow.names, options.fields)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        chunks = [group.column(index) for group in groups for index in range(group.num_columns)]
        packed = sum(chunk.total_compressed_size for chunk in chunks)
        member.expansion.expect(packed, sum(chunk.total_uncompressed_size for chunk in chunks))
        decoded = number = 0
        for batch in table.iter_batches(_BATCH_ROWS, use_threads=False):
            # The stated sizes count a dictionary's value once, however many rows repeat it.
            decoded += batch.nbytes
            member.expansion.expect(packed, decoded)
            for row in _in_microseconds(batch).to_pylist():
                number += 1
                yield Row(f"{member.name}, row {number}", row)


def _in_microseconds(batch: pyarrow.RecordBatch) -> pyarrow.RecordBatch:
    """pandas writes nanoseconds, which Python's datetime cannot hold."""
    for index, column in enumerate(batch.schema):
        if pyarrow.types.is_timestamp(column.type):
            coarser = batch[index].cast(pyarrow.timestamp("us", column.type.tz), safe=False)
            batch = batch.set_column(index, column.name, coarser)
    return batch
