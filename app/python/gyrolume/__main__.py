"""The gyrolume command."""

from ._program import main

main()
