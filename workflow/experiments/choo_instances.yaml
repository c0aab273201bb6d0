title: Choo's best instance without the pixel map
columns: [J_mean, F_mean, JF_mean]
published_on: {dataset: davis2016, split: val}

# These rows of Table VI differ only after the streams, so one set of weights serves both.
set: {method: choo}

rows:
  choo:
    published: {JF_mean: 0.8398}
  best instance only:
    set: {instances: {use: best}}
    builds_on: choo
    published: {JF_mean: 0.8233}

notes:
  - In "best instance only" the streams choose the instance, and add none of their own pixels.
