title: "Wang's Table 3: the parts of online adaptation"
dataset: davis2016
split: val
columns: [J_mean]
compare_by: J_mean

set: {method: wang, crf: {enabled: false}}

rows:
  one-shot:
    set: {adaptation: {online: false}}
    published: {J_mean: 0.767}
  N:
    set: {adaptation: {hard_negatives: false, motion_positives: false}}
    builds_on: one-shot
    published: {J_mean: 0.789}
  N+HN:
    set: {adaptation: {motion_positives: false}}
    builds_on: N
    published: {J_mean: 0.801}
  N+HN+MP:
    builds_on: N+HN
    published: {J_mean: 0.806}
  N+HN+MP+CRF:
    set: {crf: {enabled: true}}
    builds_on: N+HN+MP
    published: {J_mean: 0.816}

notes:
  - N adds negatives, HN hard negatives, and MP limits the positives to what moves.
