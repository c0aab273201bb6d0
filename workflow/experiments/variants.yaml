title: Variants of Choo, Wang and the chain
columns: [J_mean, F_mean, JF_mean, T_mean, seconds_per_frame]

rows:
  choo:
    set: {method: choo}
  choo, streams only:
    set: {method: choo, instances: {use: none}}
  choo, no Kalman:
    set: {method: choo, instances: {kalman: {enabled: false}}}
  choo, no unions:
    set: {method: choo, objectness: {unions: {enabled: false}}}
  choo, no close-up:
    set: {method: choo, instances: {close_up: {enabled: false}}}
  wang:
    set: {method: wang}
  wang, one-shot:
    set: {method: wang, adaptation: {online: false}}
    builds_on: wang
  wang, no hard negatives:
    set: {method: wang, adaptation: {hard_negatives: false}}
    builds_on: wang
  wang, the paper's examples:
    set: {method: wang, adaptation: {confirm_positives: false, reach: null}}
    builds_on: wang
  chain:
    set: {method: chain}
  chain, one-shot:
    set: {method: chain, adaptation: {online: false}}
    builds_on: chain
  chain, no hard negatives:
    set: {method: chain, adaptation: {hard_negatives: false}}
    builds_on: chain
