"""From a traveler's choice to a quote that can be confirmed."""
