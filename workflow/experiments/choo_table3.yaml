title: "Choo's Table III: where the streams are fused"
dataset: davis2016
split: val
columns: [J_mean, F_mean, JF_mean]

set: {method: choo, weights: {streams: train}, instances: {use: none}}

rows:
  encoder:
    set: {streams: {fusion: encoder}, crf: {enabled: false}}
    published: {J_mean: 0.7532, F_mean: 0.7455, JF_mean: 0.7493}
  encoder+CRF:
    set: {streams: {fusion: encoder}}
    builds_on: encoder
    published: {J_mean: 0.7889, F_mean: 0.7622, JF_mean: 0.7755}
  full resolution:
    set: {crf: {enabled: false}}
    builds_on: encoder
    published: {J_mean: 0.7686, F_mean: 0.7727, JF_mean: 0.7706}
  full resolution+CRF:
    builds_on: full resolution
    published: {J_mean: 0.7973, F_mean: 0.7779, JF_mean: 0.7876}
