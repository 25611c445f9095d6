"""`python -m samewise` is the `samewise` command."""

from samewise.ui.cli import main

if __name__ == "__main__":
    main()
