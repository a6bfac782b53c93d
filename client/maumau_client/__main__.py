import gc
import sys


def main() -> int:
    gc.disable()  # Imports make no garbage, and looking for it delays the start. `cli` ends this.
    try:
        from . import cli  # Here, because Ctrl-C may come while the imports run.
    except KeyboardInterrupt:
        return 1
    return cli.main()


if __name__ == "__main__":
    sys.exit(main())
