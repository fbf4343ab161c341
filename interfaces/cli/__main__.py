"""`python -m interfaces.cli`, for when the program is not on the path."""

from interfaces.cli.main import main

main()
