"""What the Snakemake rules call: the plan, the inventory and the jobs."""
