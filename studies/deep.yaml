# Benyó and Pataricza (1993), Table 1: stuck-at-0 faults in a cache, under a master and a checker.
# docs/studies/case-studies.md has the results.
db: deep.db
name: "{cache}-{fault}"

program: ../workloads/mpc565/quicksort.elf
set: {length: 1000}
lockstep: true

targets: dcache
model: stuck0
trigger: time
samples: 2000

matrix:
  cache:
    back: {board: boards/mc88200-write-back.yaml}
    through: {board: boards/mc88200-write-through.yaml}
    small: {board: boards/small-write-back.yaml}
  fault:
    5-single: {faults: 5}
    1-double: {bits: 2}
    5-double: {faults: 5, bits: 2}
