"""One class for each kind of job: what it needs, whether its work stands, and how to do it."""
