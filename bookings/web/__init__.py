"""The pages. Views fetch through `bookings.access` and act through `bookings.services`."""
