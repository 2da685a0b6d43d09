"""What is on the wire and how it gets there: records, topic specs, archive and feed sources."""
