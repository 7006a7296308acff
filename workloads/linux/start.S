/* The start of a Linux process, and the two system calls that the workloads need. */
        .file   "start.S"

        .section .flipsim.board, "", @progbits
        .asciz  "linux"

        .section .note.GNU-stack, "", @progbits

        .text
        .globl  _start, _exit, write
#ifdef __nios2__
_start: movia   gp, _gp
        call    main
        mov     r4, r2
_exit:  movi    r2, 93
        trap
write:  movi    r2, 64
        trap
        ret
#else
_start: stwu    1, -16(1)
        bl      main
_exit:  li      0, 1
        sc
write:  li      0, 4
        sc
        blr
#endif
