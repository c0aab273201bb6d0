"""Choo et al., motion-appearance stream fusion and instance-aware segmentation."""
