# The system of plant.sopcinfo as its core `worker` sees it.
clock: 20 MHz
core:
  variant: e
  exception_address: 0x10020
memories:
  ram: {address: 0x10000, size: 16K, kind: on_chip}
devices:
  terminal: {type: jtag_uart, address: 0x20008, irq: 4}
  tick: {type: timer, address: 0x20020, irq: 6, clock: 5 MHz, period: 1ms, always_run: true}
  modem: {type: uart, address: 0x20040, console: false}
  valve: {type: stub, address: 0x20060}
