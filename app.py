"""`python app.py` is `pbem serve`."""

import sys

from pbem.cli import main

if __name__ == "__main__":
    main(["serve", *sys.argv[1:]])
