.section .cpu, worker
.section .stdout_dev, terminal
.equ __alt_mem_ram, 0x10000
.equ __alt_stack_pointer, 0x14000
.mark .entry, 0x10000
.mark .exceptions, 0x10020
.space 32
on_tick:  stwio r0, 0(r9); stwio r11, 0(r8); addi r10, r10, -1; addi ea, ea, -4; eret
_start:   movia r2, terminal; ldw r8, 0(r2); movia r9, 0x20020; movi r10, 3; movi r11, 46
          movia r2, 0x20040; movi r3, 63; stwio r3, 4(r2)
          movi r2, 1; stwio r2, 4(r9); movi r3, 64; wrctl ienable, r3; wrctl status, r2
wait:     bne r10, r0, wait
_exit:    br _exit
terminal: .word 0x20008
.size terminal, 4
