"""The page: recent events and incidents, the article view, and a box to paste text into."""
