"""Text becomes a `Parse`, through one of the back ends."""
