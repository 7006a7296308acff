# For random_laps.c. Only the first three timers can be delayed.
from: de0-nano
core: {exception_address: 0x02100000}
remove: [timer, uart, keys]
devices:
  first: {type: timer, address: 0x100, irq: 0, period: 90}
  second: {type: timer, address: 0x120, irq: 2, period: 700}
  watchdog: {type: timer, address: 0x140, period: 2000, watchdog: yes}
  slow: {type: timer, address: 0x160, irq: 3, period: 30, clock: 7 MHz}
  endless: {type: timer, address: 0x180, irq: 4, period: 9000, always_run: yes}
  forced: {type: timer, address: 0x1A0, irq: 5, period: 50}
  port: {type: uart, address: 0x1C0, irq: 6}
  button: {type: pio, address: 0x1E0, irq: 7, direction: input, edges: any}
values:
  forced: {300us: 1}
  button: {150us: 1}
