"""The table of stages, and the stages that work on each photo's picture."""
