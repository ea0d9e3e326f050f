"""The base of the three apps: settings, accounts, the domain, suppliers and the assistant."""
