title: "Choo's Table V: FBMS-59"
dataset: fbms  # config.yaml has the paper's settings for it, under by_dataset.
split: test

rows:
  choo:
    set: {method: choo}
    published: {J_mean: 0.783, F_score: 0.851}

quoted:
  ARP: {J_mean: 0.598}
  LVO: {J_mean: 0.651, F_score: 0.778}
  MoSal: {J_mean: 0.608}
  Embed: {J_mean: 0.719, F_score: 0.828}
  BNN: {J_mean: 0.739, F_score: 0.832}
  PDB: {J_mean: 0.740}
