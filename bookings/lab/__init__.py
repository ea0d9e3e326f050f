"""The demo's failure lab: one fault, met by the product and by a baseline. Nothing imports it."""
