"""The house as its owner sees it: storeys, rooms, openings and the form of the roof."""
