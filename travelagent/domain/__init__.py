"""Money, places, trip requests and offers. Pure: no Django, no network."""
