"""Wang et al., unsupervised video object segmentation with distractor-aware adaptation."""
