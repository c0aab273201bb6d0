"""Adapters for OpenMMLab's libraries. They run in envs/, on Python 3.10 and an old torch."""
