# Every job is safe to repeat, so a run that was killed needs only `--unlock`.
rerun-incomplete: true

# The inventory decides what is stale, from contents. Snakemake need only follow its markers.
rerun-triggers: [mtime]
