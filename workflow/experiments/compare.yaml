title: Methods compared

# Each row names its overrides of config.yaml under `set`.
rows:
  wang:
    published: {J_mean: 0.816, F_mean: 0.797}

# The rows' published figures are shown only beside results on the whole of this split.
published_on: {dataset: davis2016, split: val}
