"""Acts on a traveler's messages: routes them, collects the request, and answers questions."""
