#!/usr/bin/env bash
# Makes shipped policies again, into runs/: `training/recipes.sh hard easy`. Run it from the clone's root.
# The schedules follow the clock, so the result is as strong as the shipped file but not identical to it.
set -euo pipefail

self_play() { python -m daifugo_env train --out "runs/$1" "${@:2}"; }
long=(--seed 1 --games 4096 --learning-rate 0.003 --checkpoint-seconds 120)
further=(--rules uecda --games 8192 --steps 12 --final-entropy 0.01)

[ $# -gt 0 ] || set -- ""
mkdir -p runs
for name; do
    case $name in
    easy) python -m training.imitate greedy --out runs/easy.safetensors ;;
    normal) python -m training.imitate orderly --out runs/normal.safetensors ;;
    hard) self_play hard --seed 1 --rules everyday custom uecda --players 3 4 5 --minutes 1 --width 64 --head 64 --games 1024 --learning-rate 0.008 ;;
    selfplay)
        self_play selfplay --rules everyday custom --players 3 4 5 --minutes 25 "${long[@]}"
        self_play uecda-1 --rules uecda --minutes 55 "${long[@]}"
        timeout --foreground 17m python -m daifugo_env train --out runs/uecda-2 --start-from runs/uecda-1/policy.safetensors \
            --seed 2 --minutes 45 --learning-rate 0.0012 --entropy 0.035 "${further[@]}" || [ $? = 124 ]
        self_play selfplay-uecda --start-from runs/uecda-2/policy.safetensors --seed 3 --minutes 28 \
            --learning-rate 0.0009 --entropy 0.025 --place-values 1.09 0.57 -0.15 -0.6 -0.91 "${further[@]}"
        ;;
    expert) python -m training.distil selfplay --seed 1 --out runs/reflex-uecda.safetensors ;;
    *) echo "usage: $0 NAME..., from easy, normal, hard, selfplay, expert" >&2 && exit 2 ;;
    esac
done
