"""What the feature-based models share: features, weight tables, chain decoding and trainers."""
