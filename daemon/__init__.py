"""The running system: commands, configuration, stages, the voting window, supervisor and metrics."""
