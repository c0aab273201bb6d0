title: "Wang's Table 2: FBMS-59"
dataset: fbms  # config.yaml has the paper's settings for it, under by_dataset.
split: test

rows:
  wang:
    set: {method: wang}
    published: {J_mean: 0.791, F_score: 0.858}

quoted:
  NLC: {J_mean: 0.445}
  FST: {J_mean: 0.555, F_score: 0.692}
  CVOS: {F_score: 0.749}
  MP-Net-V: {F_score: 0.775}
  LVO: {F_score: 0.778}
  ARP: {J_mean: 0.598}
  IET: {J_mean: 0.719, F_score: 0.828}
  MBN: {J_mean: 0.739, F_score: 0.832}
