# The programs of rtos-endless.yaml, with each bit of the scheduler flipped before the tasks start.
# docs/studies/case-studies.md has the results.
db: rtos-early.db

trigger: at:main
until: 50ms
cut: "<--"
environment: inversions:values
set: {tick_us: 1000}

matrix:
  # The thesis does not give the priorities.
  urgent:
    sorter: {set: {generator_number: 1}}
    generator: {set: {generator_number: 0}}
  scheduler:
    plain:
      program: "../workloads/de0-nano/rtos-{sort}-endless.elf"
      targets: schedule
      detected: control_flow_error
    cfcss:
      program: "../workloads/de0-nano/rtos-{sort}-cfcss-endless.elf"
      targets: schedule
      detected: control_flow_error
    # The first word is `ret`, so a failed check stops nothing.
    ignoring:
      program: "../workloads/de0-nano/rtos-{sort}-cfcss-endless.elf"
      targets: schedule
      set: {control_flow_error: [0xF800283A, 0, 0, 0, 0, 0]}
    signatures:
      program: "../workloads/de0-nano/rtos-{sort}-cfcss-endless.elf"
      targets: [runtime_signature, signature_adjustment]
      duration: 50ms
      detected: control_flow_error
  sort: [bubble, insertion, merge, selection]
