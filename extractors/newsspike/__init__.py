"""NewsSpike (Zhang, Soderland and Weld, 2015): an extractor learned from parallel news, without labels."""
