"""What the three apps stand on: settings, accounts, the domain, suppliers and the assistant."""
