# Doležel (2020), chapter 5, with what the thesis states: the tasks never end, and a flip strikes the
# scheduler's code at any time in the first second. docs/studies/case-studies.md has the results.
db: rtos-endless.db

targets: schedule
model: flip
trigger: U(0us, 1000000us)
duration: U(0us, 1000000us)
samples: 2000

until: 1100ms
detected: control_flow_error
cut: "<--"
environment: inversions:values
log: is_sorted
set: {tick_us: 1000}

matrix:
  scheduler:
    plain: {program: "../workloads/de0-nano/rtos-{sort}-endless.elf"}
    cfcss: {program: "../workloads/de0-nano/rtos-{sort}-cfcss-endless.elf"}
  sort: [bubble, insertion, merge, selection]
