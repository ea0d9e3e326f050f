"""The one account of a trip as it stands now, which every page, reply and document reads."""
