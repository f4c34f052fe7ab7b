"""The timeline stage: finding files, reading them, and deciding which photo each one is."""
