"""Running the service: health, metrics, backups, and recovery after a restore."""
