title: "Wang's Table 1: DAVIS 2016"
dataset: davis2016
split: val
columns: [J_mean, F_mean]

rows:
  wang:
    set: {method: wang}
    published: {J_mean: 0.816, F_mean: 0.797}

quoted:
  OnAVOS (semi-supervised): {J_mean: 0.861, F_mean: 0.849}
  OSVOS (semi-supervised): {J_mean: 0.798, F_mean: 0.806}
  MSK (semi-supervised): {J_mean: 0.797, F_mean: 0.754}
  LVO: {J_mean: 0.759, F_mean: 0.721}
  LMP: {J_mean: 0.700, F_mean: 0.659}
  FSEG: {J_mean: 0.707, F_mean: 0.653}
  ARP: {J_mean: 0.762, F_mean: 0.706}
  IET: {J_mean: 0.786, F_mean: 0.761}
  MBN: {J_mean: 0.804, F_mean: 0.785}
