# Every job is safe to repeat, so a run that was killed needs only `--unlock`.
rerun-incomplete: true
