"""One translation a supplier, between its wire format and the simulation."""
