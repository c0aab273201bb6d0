title: Methods compared

# Each row names its overrides of config.yaml under `set`.
rows:
  choo:
    set: {method: choo}
    published: {J_mean: 0.849, F_mean: 0.831}
  wang:
    set: {method: wang}
    published: {J_mean: 0.816, F_mean: 0.797}
  chain:
    set: {method: chain}
  track:
    set: {method: track}

# The rows' published figures are shown only beside results on the whole of this split.
published_on: {dataset: davis2016, split: val}
