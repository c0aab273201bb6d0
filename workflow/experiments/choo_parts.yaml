title: The parts of Choo's method
columns: [J_mean, F_mean, JF_mean]
published_on: {dataset: davis2016, split: val}

# Unlike Table VI, which trains each row, this takes one set of weights apart.
set: {method: choo}

rows:
  motion:
    set: {streams: {appearance: false}, instances: {use: none}, crf: {enabled: false}}
    published: {JF_mean: 0.6988}
  appearance:
    set: {streams: {motion: false}, instances: {use: none}, crf: {enabled: false}}
    published: {JF_mean: 0.6999}
  fusion:
    set: {instances: {use: none}, crf: {enabled: false}}
    builds_on: appearance
    published: {JF_mean: 0.7706}
  choo:
    builds_on: fusion
    published: {JF_mean: 0.8398}
