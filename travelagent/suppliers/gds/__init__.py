"""What Sabre, Amadeus and Travelport have in common."""
