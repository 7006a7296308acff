/*
 * The system of plant.sopcinfo as its core `worker` sees it. Written for the tests.
#define RAM_BASE 0x66660000
 */
#ifndef PLANT_SYSTEM_H
#define PLANT_SYSTEM_H

#define ALT_CPU_NAME "worker"
#define ALT_CPU_ARCHITECTURE "altera_nios2_gen2"
#define ALT_CPU_CPU_IMPLEMENTATION "tiny"
#define ALT_CPU_CPU_FREQ 20000000u
#define ALT_CPU_RESET_ADDR 0x00010000
#define ALT_CPU_EXCEPTION_ADDR 0x00010020
#define ALT_CPU_INST_ADDR_WIDTH 0x11
#define ALT_CPU_DATA_ADDR_WIDTH 0x12
#define ALT_CPU_HAS_DEBUG_CORE 1
#define ALT_CPU_HAS_ILLEGAL_INSTRUCTION_EXCEPTION

#define ALT_SYSTEM_NAME "plant"
#define ALT_IRQ_BASE NULL
#define ALT_STDOUT_BASE 0x20008
#define ALT_STDOUT_TYPE "altera_avalon_jtag_uart"

#define RAM_BASE 0x10000
#define RAM_IRQ -1
#define RAM_NAME "/dev/ram"
#define RAM_SPAN 16384
#define RAM_TYPE "altera_avalon_onchip_memory2"

#define TERMINAL_BASE 0x20008 // Behind the bridge.
#define TERMINAL_IRQ 4
#define TERMINAL_NAME "/dev/terminal"
#define TERMINAL_SPAN 8
#define TERMINAL_TYPE "altera_avalon_jtag_uart"

#define TICK_ALWAYS_RUN 1
#define TICK_BASE 0x20020
#define TICK_FREQ 5000000
#define TICK_IRQ 6
#define TICK_LOAD_VALUE 4999ULL
#define TICK_NAME "/dev/tick"
#define TICK_SPAN 32
#define TICK_TYPE "altera_avalon_timer"

#define MODEM_BASE 0x20040
#define MODEM_NAME "/dev/modem"
#define MODEM_SPAN 32
#define MODEM_TYPE "altera_avalon_uart"

#define VALVE_BASE 0x20060
#define VALVE_NAME "/dev/valve"
#define VALVE_SPAN 2
#define VALVE_TYPE "acme_valve"

#endif
