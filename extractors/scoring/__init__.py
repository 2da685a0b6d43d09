"""TAC KBP scores."""
