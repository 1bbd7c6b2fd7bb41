"""`python -m daifugo_env`, which is the same as `daifugo`."""

from .cli import main

if __name__ == "__main__":
    raise SystemExit(main())
