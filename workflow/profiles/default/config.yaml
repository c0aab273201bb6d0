# Every job is safe to repeat, and the results folder has a lock that ends with its process.
# So a run that was killed needs only to be started again.
rerun-incomplete: true
nolock: true

# The inventory decides what is stale, from contents. Snakemake need only follow its markers.
rerun-triggers: [mtime]
