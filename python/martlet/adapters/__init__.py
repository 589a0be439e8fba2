"""The environment, as training libraries want it. Each module needs the extra of its name."""
