# The recipe of the reference weights: snakemake --configfile workflow/reference.yaml --cores 2
dataset: davis2016
split: dev
rows: [choo]
weights: {streams: train, objectness: train}
budgets:
  cpu:
    streams:
      - {size: 192, chunk: 4, batch: 2, steps: 3000, rate: 1.0e-3}
      - {size: 376, chunk: 4, batch: 1, steps: 1500, rate: 3.0e-4}
