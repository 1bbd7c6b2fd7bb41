#!/usr/bin/env bash
# Makes shipped policies again, into runs/: `training/recipes.sh hard-v1 normal-v0`. Run it from the clone's root.
# The result is as strong as the shipped file, but other hardware or libraries give other numbers.
set -euo pipefail

self_play() { python -m daifugo_env train --out "runs/$1" "${@:2}"; }
on_two_cores() { torchrun --standalone --nproc-per-node 2 -m daifugo_env train --out "runs/$1" "${@:2}"; }
imitate() { python -m training.imitate "$1" --out "runs/$2.safetensors" "${@:3}"; }
distil() { python -m training.distil "$1" --seed 1 --out "runs/$2.safetensors" "${@:3}"; }
# refit_critic RUN OUT FLAGS... keeps the policy of a run on title values, and teaches its critic the round's own reward again.
refit_critic() {
    on_two_cores "$1-critic" --start-from "runs/$1/policy.safetensors" --decisions 3211264 --games 2048 \
        --learning-rate 0.0003 --entropy 0.005 --final-entropy 0.005 "${@:3}"
    python -m training.average "runs/$1/policy.safetensors" "runs/$1-critic/policy.safetensors" --share 0 --out "runs/$2.safetensors"
}

long=(--seed 1 --mix-seed 1 --games 4096 --learning-rate 0.003 --checkpoint-seconds 120)
further=(--rules uecda --games 8192 --steps 12 --final-entropy 0.01)
small=(--seed 1 --mix-seed 1 --width 64 --head 64 --games 1024 --learning-rate 0.008)
sizes=(--players 2 3 3 4 4 4 4 4 4 4 5 5)
rare=(president party local local custom-v1 custom-v1)
family=("${sizes[@]}" --rules everyday "${rare[@]}")
styles=(runs/hard-v0.safetensors heuristic-v0 normal-v1 easy-v1)

[ $# -gt 0 ] || set -- ""
mkdir -p runs
for name; do
    case $name in
    easy | easy-v1) imitate greedy easy "${family[@]}" uecda ;;
    normal | normal-v1) imitate orderly normal "${family[@]}" uecda ;;
    hard | hard-v1) self_play hard "${small[@]}" --decisions 3000000 "${family[@]}" uecda ;;
    selfplay | selfplay-v2)
        mix=(--mix-seed 21 "${sizes[@]}" --rules standard standard standard standard everyday all-in "${rare[@]}" custom-v1 custom-v1)
        python -m training.widen selfplay-v1 --critic-width 320 --out runs/selfplay-v2-1.safetensors
        self_play selfplay-v2-2 --start-from runs/selfplay-v2-1.safetensors --seed 11 --decisions 62455808 --games 4096 \
            --learning-rate 0.0012 --entropy 0.06 --final-entropy 0.005 --rules standard --place-values 1.07 0.41 -0.56 -0.93
        on_two_cores selfplay-v2-3 --start-from runs/selfplay-v2-2/policy.safetensors --seed 21 --decisions 153092096 --games 8192 \
            --learning-rate 0.0011 --entropy 0.06 --final-entropy 0.005 --title-values "${mix[@]}"
        refit_critic selfplay-v2-3 selfplay-v2-4 --seed 22 "${mix[@]}"
        python -m training.widen runs/selfplay-v2-4.safetensors --width 320 --head 192 --out runs/selfplay-v2-5.safetensors
        mix=(--mix-seed 31 --players 2 3 3 4 4 4 4 4 4 4 4 4 4 5 5
            --rules standard standard standard standard standard standard standard standard standard
            everyday everyday all-in "${rare[@]}" custom-v1 custom-v1)
        on_two_cores selfplay-v2-6 --start-from runs/selfplay-v2-5.safetensors --seed 31 --decisions 184025088 --games 8192 \
            --learning-rate 0.0011 --entropy 0.1 --final-entropy 0.005 --gae-lambda 0.75 --title-values "${mix[@]}"
        refit_critic selfplay-v2-6 selfplay-v2 --seed 32 "${mix[@]}"
        ;;
    selfplay-v1)
        # The shipped run had a budget of 36,000,000 and was stopped here, so its learning rate fell less.
        self_play selfplay-1 --start-from selfplay-v0 --seed 4 --mix-seed 4 --decisions 6750000 --games 4096 \
            --learning-rate 0.0015 --entropy 0.05 --final-entropy 0.04 "${family[@]}"
        self_play selfplay-2 --start-from runs/selfplay-1/policy.safetensors --seed 5 --mix-seed 5 --decisions 14000000 --games 4096 \
            --learning-rate 0.0011 --entropy 0.04 --final-entropy 0.01 "${family[@]}"
        python -m training.average selfplay-v0 runs/selfplay-2/policy.safetensors --out runs/selfplay-3.safetensors
        self_play selfplay --start-from runs/selfplay-3.safetensors --seed 6 --mix-seed 6 --decisions 36000000 --games 4096 \
            --learning-rate 0.0009 --entropy 0.03 --final-entropy 0.01 "${sizes[@]}" --rules everyday everyday all-in "${rare[@]}"
        ;;
    expert | expert-v1)
        git show a380a0e:policies/hard-v0.safetensors >runs/hard-v0.safetensors # retired since that commit
        # The shipped files were made with runs/selfplay-2's policy where selfplay-v1's everyday network stands here.
        distil selfplay-v1 reflex --steps 3000 --styles selfplay-v0 "${styles[@]}" --players 3 4 4 4 4 4 4 5 \
            --rules standard standard standard everyday president party local custom-v1 custom-v1
        distil selfplay-v1 reflex-uecda --steps 3000 --styles policies/selfplay-v1.safetensors "${styles[@]}" --rules uecda
        ;;
    normal-v0) imitate orderly normal-v0 ;;
    selfplay-v0)
        self_play selfplay-v0 --rules everyday custom --players 3 4 5 --minutes 25 "${long[@]}"
        self_play uecda-1 --rules uecda --minutes 55 "${long[@]}"
        # The shipped run had a budget of 45 minutes and was stopped after 17, so its learning rate fell less.
        self_play uecda-2 --start-from runs/uecda-1/policy.safetensors --seed 2 --decisions 15728640 \
            --learning-rate 0.0012 --entropy 0.035 "${further[@]}" --final-entropy 0.025
        self_play selfplay-uecda-v0 --start-from runs/uecda-2/policy.safetensors --seed 3 --minutes 28 \
            --learning-rate 0.0009 --entropy 0.025 --place-values 1.09 0.57 -0.15 -0.6 -0.91 "${further[@]}"
        ;;
    *) echo "usage: $0 NAME..., from easy, normal, hard, selfplay, expert, normal-v0, selfplay-v0 and selfplay-v1" >&2 && exit 2 ;;
    esac
done
