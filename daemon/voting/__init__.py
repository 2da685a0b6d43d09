"""The voter's logic, without any I/O."""
