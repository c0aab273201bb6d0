title: "Choo's Table II: the number of GRUs"
dataset: davis2016
split: val
columns: [JF_mean]

set:
  method: choo
  weights: {streams: train}
  streams: {motion_stream: {direction: forward}}
  instances: {use: none}
  crf: {enabled: false}

rows:
  M 0 GRUs:
    set: {streams: {appearance: false, motion_stream: {grus: 0}}}
    published: {JF_mean: 0.6418}
  M 1 GRU:
    set: {streams: {appearance: false, motion_stream: {grus: 1}}}
    builds_on: M 0 GRUs
    published: {JF_mean: 0.6607}
  M 3 GRUs:
    set: {streams: {appearance: false, motion_stream: {grus: 3}}}
    builds_on: M 1 GRU
    published: {JF_mean: 0.6827}
  M 5 GRUs:
    set: {streams: {appearance: false, motion_stream: {grus: 5}}}
    builds_on: M 3 GRUs
    published: {JF_mean: 0.6828}
  M+A 0 GRUs:
    set: {streams: {motion_stream: {grus: 0}}}
    builds_on: M 0 GRUs
    published: {JF_mean: 0.7204}
  M+A 1 GRU:
    set: {streams: {motion_stream: {grus: 1}}}
    builds_on: M+A 0 GRUs
    published: {JF_mean: 0.7446}
  M+A 3 GRUs:
    set: {streams: {motion_stream: {grus: 3}}}
    builds_on: M+A 1 GRU
    published: {JF_mean: 0.7472}
  M+A 5 GRUs:
    set: {streams: {motion_stream: {grus: 5}}}
    builds_on: M+A 3 GRUs
    published: {JF_mean: 0.7522}

notes:
  - M is the motion stream and A the appearance stream. The GRUs run forward only.
