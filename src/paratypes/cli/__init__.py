"""The `paratypes` command: argument parsing and terminal output, one module per subcommand.

Subcommands import slow dependencies inside their functions, so that `--help` starts quickly.
"""
