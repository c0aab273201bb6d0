title: "Choo's Table VI: ablation"
dataset: davis2016
split: val
columns: [JF_mean]

set:
  method: choo
  weights: {streams: train}
  instances: {use: none, kalman: {enabled: false}}
  crf: {enabled: false}

rows:
  M:
    set: {streams: {appearance: false, motion_stream: {direction: independent}}}
    published: {JF_mean: 0.6930}
  A:
    set: {streams: {motion: false}}
    published: {JF_mean: 0.6999}
  I:
    set: {instances: {use: only}}
    published: {JF_mean: 0.7782}
  M+A:
    set: {streams: {motion_stream: {direction: independent}}}
    builds_on: A
    published: {JF_mean: 0.7627}
  M+A+cascade:
    builds_on: M+A
    published: {JF_mean: 0.7706}
  M+A+cascade+CRF:
    set: {crf: {enabled: true}}
    builds_on: M+A+cascade
    published: {JF_mean: 0.7876}
  M+A+cascade+I:
    set: {instances: {use: boost}}
    builds_on: M+A+cascade
    published: {JF_mean: 0.8240}
  M+A+cascade+I+CRF:
    set: {instances: {use: boost}, crf: {enabled: true}}
    builds_on: M+A+cascade+I
    published: {JF_mean: 0.8387}
  M+A+cascade+I+CRF+Kalman:
    set: {instances: {use: boost, kalman: {enabled: true}}, crf: {enabled: true}}
    builds_on: M+A+cascade+I+CRF
    published: {JF_mean: 0.8398}
  # From Section IV-B-3
  best instance only:
    set: {instances: {use: best}}
    builds_on: M+A+cascade+I
    published: {JF_mean: 0.8232}
  best instance only+CRF+Kalman:
    set: {instances: {use: best, kalman: {enabled: true}}, crf: {enabled: true}}
    builds_on: M+A+cascade+I+CRF+Kalman
    published: {JF_mean: 0.8233}

notes:
  - M is the motion stream, A the appearance stream and I the instances.
