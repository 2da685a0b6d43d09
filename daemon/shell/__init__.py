"""The only code that knows Faust: it feeds records to a stage. docs/streaming.md lists its rules."""
