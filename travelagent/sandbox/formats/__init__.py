"""One package for each supplier, translating between its wire format and the simulation."""
