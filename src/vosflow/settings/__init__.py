"""The types and limits of every setting. Their defaults and meanings are in config.yaml."""
