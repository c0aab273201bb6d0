title: The parts of Choo's method

rows:
  motion:
    set: {method: choo, streams: {appearance: false}, instances: {use: none}, crf: {enabled: false}}
    published: {JF_mean: 0.6988}
  appearance:
    set: {method: choo, streams: {motion: false}, instances: {use: none}, crf: {enabled: false}}
    published: {JF_mean: 0.6999}
  fusion:
    set: {method: choo, instances: {use: none}, crf: {enabled: false}}
    published: {JF_mean: 0.7706}
  instance only:
    set: {method: choo, instances: {use: only, kalman: {enabled: false}}, crf: {enabled: false}}
    published: {JF_mean: 0.7782}
  best instance only:
    set: {method: choo, instances: {use: best}}
    published: {JF_mean: 0.8233}
  no unions:
    set: {method: choo, objectness: {unions: {enabled: false}}}
  no close-up:
    set: {method: choo, instances: {close_up: {enabled: false}}}
  choo:
    set: {method: choo}
    published: {JF_mean: 0.8398}

published_on: {dataset: davis2016, split: val}
