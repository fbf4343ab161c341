"""The words of the design as plain data, with no I/O."""
