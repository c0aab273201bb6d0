title: "Choo's Table I: recurrent variants of the motion stream"
dataset: davis2016
split: val
columns: [J_mean, F_mean, JF_mean]

# Every row trains for the budget's steps. Reference weights would favour the one that they fit.
set:
  method: choo
  weights: {streams: train}
  streams: {appearance: false}
  instances: {use: none}
  crf: {enabled: false}

rows:
  2D conv:
    set: {streams: {motion_stream: {grus: 0, direction: forward}}}
    published: {J_mean: 0.6498, F_mean: 0.6338, JF_mean: 0.6418}
  3D conv:
    set: {streams: {motion_stream: {grus: 0, direction: forward, convolution: 3d}}}
    builds_on: 2D conv
    published: {J_mean: 0.6732, F_mean: 0.6648, JF_mean: 0.6690}
  GRU:
    set: {streams: {motion_stream: {direction: forward}}}
    builds_on: 2D conv
    published: {J_mean: 0.6761, F_mean: 0.6815, JF_mean: 0.6788}
  Bi-GRU:
    set: {streams: {motion_stream: {direction: independent}}}
    builds_on: GRU
    published: {J_mean: 0.6932, F_mean: 0.6989, JF_mean: 0.6960}
  Cas-Bi-GRU:
    set: {streams: {motion_stream: {direction: cascaded}}}
    builds_on: Bi-GRU
    published: {J_mean: 0.7005, F_mean: 0.6970, JF_mean: 0.6988}
