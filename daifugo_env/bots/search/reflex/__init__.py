"""The small network behind the playouts. `network` sums rows that `features` select, from `summaries`."""
