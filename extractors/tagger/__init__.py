"""A small fine-tuned encoder that finds triggers, realis and arguments in one pass."""
