"""How any work on a booking is done: the unit of work, jobs, queues, and who may act."""
