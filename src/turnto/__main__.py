"""Run the command line as `python -m turnto`."""

from turnto.cli.main import main

if __name__ == "__main__":
    main()
