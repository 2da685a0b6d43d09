"""The voter's logic and its state. Only `journal.py` does any I/O."""
