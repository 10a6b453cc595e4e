"""The one reader of users' files: `read_table` for cells as text."""

from svmqp.data.table import Table, read_table

__all__ = ["Table", "read_table"]
