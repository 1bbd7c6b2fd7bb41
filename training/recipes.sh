#!/usr/bin/env bash
# Makes shipped policies again, into runs/: `training/recipes.sh hard easy`. Run it from the clone's root.
# The schedules follow the clock, so the result is as strong as the shipped file but not identical to it.
set -euo pipefail

self_play() { python -m training --out "runs/$1" --seed 1 "${@:2}"; }
long=(--games 4096 --learning-rate 0.003 --checkpoint-seconds 120)

[ $# -gt 0 ] || set -- ""
mkdir -p runs
for name; do
    case $name in
    easy) python -m training.imitate greedy --out runs/easy.safetensors ;;
    normal) python -m training.imitate orderly --out runs/normal.safetensors ;;
    hard) self_play hard --rules everyday custom uecda --players 3 4 5 --minutes 1 --width 64 --head 64 --games 1024 --learning-rate 0.008 ;;
    selfplay | expert)
        self_play selfplay --rules everyday custom --players 3 4 5 --minutes 25 "${long[@]}"
        self_play selfplay-uecda --rules uecda --minutes 55 "${long[@]}"
        ;;
    *) echo "usage: $0 NAME..., from easy, normal, hard, selfplay, expert" >&2 && exit 2 ;;
    esac
done
