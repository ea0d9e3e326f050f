"""Hash-chained events, signed checkpoints, and exports that verify offline."""
