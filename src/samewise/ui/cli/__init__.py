"""The `samewise` command: a thin shell over the Python verbs."""

import gc
import os
import sys

from samewise.core.errors import InputError


def main() -> None:
    gc.disable()  # A run is short, and the collector would only rescan the modules being imported.
    from samewise.core.interrupts import stopping_promptly

    try:
        with stopping_promptly():
            from samewise.ui.cli.commands import app

            app(prog_name="samewise")
    except InputError as error:
        print(f"samewise: {error}", file=sys.stderr)
        sys.exit(2)
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    finally:
        gc.freeze()  # Else the interpreter scans every object on its way out.
