"""The CMU slides' second nugget system: a chain trained on its five best sequences, which it merges."""
