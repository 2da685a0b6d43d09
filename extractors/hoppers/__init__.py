"""Event coreference within a document: the CMU slides' latent antecedent tree."""
