# The full experiment, laid over ../config.yaml by the profile. `--config` overrides any of it.
dataset: davis2016
models: openmmlab
budget: paper
weights: train
shards: 4
