"""The UW paper's NomEvent: logistic regression with features from a lexicon of likely triggers."""
