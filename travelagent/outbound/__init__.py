"""HTTP calls to other systems, each with a wall-clock deadline and a limit on its reply's size."""
