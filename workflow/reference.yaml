# The recipe of the shipped streams: the cpu budget, then a phase at the paper's resolution.
#
#   snakemake --cores 2 --configfile workflow/reference.yaml --config data=DIR
dataset: davis2016
split: dev
rows: [choo]
weights: {streams: train}
budgets:
  cpu:
    streams:
      - {size: 192, chunk: 4, batch: 2, steps: 3000, rate: 1.0e-3}
      - {size: 376, chunk: 4, batch: 1, steps: 1000, rate: 3.0e-4}
