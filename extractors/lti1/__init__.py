"""The CMU slides' first nugget system: an averaged perceptron with joint labels for double tagging."""
