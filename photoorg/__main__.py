"""`python -m photoorg`."""

from photoorg.cli.main import main

if __name__ == "__main__":
    main()
