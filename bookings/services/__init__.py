"""What people can do. The pages, the API and the admin all call these."""
