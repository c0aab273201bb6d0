title: "Choo's Table IV: DAVIS 2016"
dataset: davis2016
split: val

rows:
  choo:
    set: {method: choo}
    published:
      {J_mean: 0.849, J_recall: 0.968, J_decay: 0.019, F_mean: 0.831, F_recall: 0.896, F_decay: 0.023, T_mean: 0.187}

quoted:
  OSVOS (semi-supervised):
    {J_mean: 0.798, J_recall: 0.936, J_decay: 0.149, F_mean: 0.806, F_recall: 0.926, F_decay: 0.150, T_mean: 0.376}
  OSVOS-S (semi-supervised):
    {J_mean: 0.856, J_recall: 0.968, J_decay: 0.055, F_mean: 0.875, F_recall: 0.959, F_decay: 0.082, T_mean: 0.214}
  OnAVOS (semi-supervised):
    {J_mean: 0.861, J_recall: 0.961, J_decay: 0.052, F_mean: 0.849, F_recall: 0.897, F_decay: 0.058, T_mean: 0.185}
  LVO:
    {J_mean: 0.759, J_recall: 0.891, J_decay: 0.000, F_mean: 0.721, F_recall: 0.834, F_decay: 0.013, T_mean: 0.265}
  PDB:
    {J_mean: 0.772, J_recall: 0.901, J_decay: 0.009, F_mean: 0.745, F_recall: 0.844, F_decay: -0.002, T_mean: 0.291}
  MoSal:
    {J_mean: 0.776, J_recall: 0.886, J_decay: 0.044, F_mean: 0.750, F_recall: 0.869, F_decay: 0.042, T_mean: 0.243}
  Embed:
    {J_mean: 0.785, F_mean: 0.755}
  BNN:
    {J_mean: 0.804, J_recall: 0.932, J_decay: 0.048, F_mean: 0.785, F_recall: 0.886, F_decay: 0.044, T_mean: 0.278}
