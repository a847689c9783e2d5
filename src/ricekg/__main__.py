"""Where the `ricekg` command starts."""

import sys


def main() -> None:
    try:
        from ricekg.cli.main import main as run_command
    except KeyboardInterrupt:  # too early for the command's own handler
        sys.exit(130)
    run_command()


if __name__ == "__main__":
    main()
