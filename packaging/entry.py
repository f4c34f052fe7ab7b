"""Where the frozen program starts."""

from photoorg.cli.main import main

main()
