"""`python -m training` is `daifugo train`."""

import runpy
import sys

if __name__ == "__main__":
    sys.argv.insert(1, "train")
    runpy.run_module("daifugo_env", run_name="__main__")
