title: "Choo's Table VII: speed and accuracy"
dataset: davis2016
split: val
columns: [seconds_per_frame, J_mean, F_mean, T_mean]
compare_by: J_mean
stage_times: true

set: {method: choo}

rows:
  choo:
    published: {seconds_per_frame: 0.7, J_mean: 0.849, F_mean: 0.831, T_mean: 0.187}
  choo without CRF:
    set: {crf: {enabled: false}}
    published: {seconds_per_frame: 0.3, J_mean: 0.828, F_mean: 0.820}

quoted:
  OnAVOS: {seconds_per_frame: 13, J_mean: 0.861, F_mean: 0.849, T_mean: 0.190}
  Lucid: {seconds_per_frame: 40, J_mean: 0.848, F_mean: 0.823, T_mean: 0.158}
  FAVOS-ref: {seconds_per_frame: 1.8, J_mean: 0.824, F_mean: 0.795, T_mean: 0.263}
  OSVOS: {seconds_per_frame: 10, J_mean: 0.798, F_mean: 0.806, T_mean: 0.378}
  FAVOS-part: {seconds_per_frame: 0.6, J_mean: 0.779, F_mean: 0.760, T_mean: 0.229}
  ARP: {J_mean: 0.762, F_mean: 0.706, T_mean: 0.393}
  LVO: {J_mean: 0.759, F_mean: 0.721, T_mean: 0.265}
  FSEG: {seconds_per_frame: 7, J_mean: 0.707, F_mean: 0.653, T_mean: 0.328}
  FAVOS-part, timed by Choo et al.: {seconds_per_frame: 6, J_mean: 0.779, F_mean: 0.760, T_mean: 0.229}

notes:
  - Published times are from other hardware. Choo et al. used one Titan Xp.
