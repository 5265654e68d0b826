"""The study file, and the build that runs it."""
