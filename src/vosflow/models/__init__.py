"""The pretrained and trained models, one module per role."""
