"""Text in, events out, without Kafka."""
