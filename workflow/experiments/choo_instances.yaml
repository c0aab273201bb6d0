title: Choo's instances without the pixel map
columns: [J_mean, F_mean, JF_mean]
published_on: {dataset: davis2016, split: val}

# These rows of Table VI differ only after the streams, so one set of weights serves them all.
set: {method: choo}

rows:
  choo:
    published: {JF_mean: 0.8398}
  best instance only:
    set: {instances: {use: best}}
    builds_on: choo
    published: {JF_mean: 0.8233}
  no streams:
    set: {instances: {use: only, kalman: {enabled: false}}, crf: {enabled: false}}
    builds_on: choo
    published: {JF_mean: 0.7782}

notes:
  - In "best instance only" the streams choose the instance, and add none of their own pixels.
  - In "no streams" objectness alone chooses it, with no Kalman gate or CRF, as in Table VI's row I.
