"""The load test: how many turns a second real processes hold, on a large PostgreSQL site."""
