"""Hoppers from many documents are linked into incidents, in one pass and without Kafka.

`reports.make_reports` turns a document's results into one report for each event type. A `linker.Linker`
applies the reports of one type to a store. `batch.Incidents` does both for every type in one process.
"""
