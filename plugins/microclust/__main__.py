"""`python -m microclust`: the command line, for a copied package that has no entry point."""

from microclust.cli import main

main()
