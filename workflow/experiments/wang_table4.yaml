title: "Wang's Table 4: the source of the first mask"
dataset: davis2016
split: val
columns: [first_J, J_mean]
compare_by: J_mean
baseline: PGT_M

set: {method: wang, adaptation: {online: false}, crf: {enabled: false}}

rows:
  erosion:
    set: {pseudo_truth: {source: eroded}}
    published: {first_J: 0.679, J_mean: 0.650}
  dilation:
    set: {pseudo_truth: {source: dilated}}
    published: {first_J: 0.749, J_mean: 0.738}
  PGT_M:
    set: {pseudo_truth: {source: instance}}
    published: {first_J: 0.790, J_mean: 0.758}
  PGT_MD:
    set: {pseudo_truth: {source: semantic}}
    published: {first_J: 0.813, J_mean: 0.767}
  GT:
    set: {pseudo_truth: {source: annotation}}
    builds_on: PGT_MD
    published: {first_J: 1, J_mean: 0.804}
