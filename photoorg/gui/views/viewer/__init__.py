"""The viewer, which shows one photo over everything else."""
