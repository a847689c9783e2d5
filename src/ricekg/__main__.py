"""Where the `ricekg` command starts."""

import signal


def main() -> None:
    # While modules load there is nothing to clear up, so Ctrl-C just ends the process.
    handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    from ricekg.cli.main import main as run_command

    signal.signal(signal.SIGINT, handler)
    run_command()


if __name__ == "__main__":
    main()
