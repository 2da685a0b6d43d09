"""Training a model bundle from labelled corpora."""
