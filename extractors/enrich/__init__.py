"""What an analyst needs of a hopper: names, a calendar date, a place on the map, and numbers."""
