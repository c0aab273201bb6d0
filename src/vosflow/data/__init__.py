"""Frames, masks, data sets and artifact files."""
