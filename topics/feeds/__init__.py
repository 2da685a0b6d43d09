"""Live RSS and Atom feeds: polite polling, full articles, and a memory of what was sent."""
