"""The extractors' mentions are aligned, and a policy decides which of them stand."""
