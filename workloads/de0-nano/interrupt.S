/* The exception handler of a program that uses timer.h. The timer is its only interrupt.
 *
 * All that a C function may change is saved on the interrupted code's own stack, so
 * timer_interrupt() is free to switch tasks. */
#include "assembly.inc"

        .file   "interrupt.S"
        .set    noat

#define CALLER_SAVED ra, r1, r2, r3, r4, r5, r6, r7, r8, r9, r10, r11, r12, r13, r14, r15
#define EA_AT 64
#define ESTATUS_AT 68
#define FRAME_BYTES 72

function exception_entry, .globl
        addi    sp, sp, -FRAME_BYTES
        on_stack stw, 0, CALLER_SAVED
        rdctl   r2, estatus
        stw     r2, ESTATUS_AT(sp)

        /* It was an interrupt only if one is pending and they were enabled. */
        rdctl   r3, ipending
        andi    r2, r2, 1
        beq     r2, zero, 1f
        beq     r3, zero, 1f

        addi    ea, ea, -4              /* The interrupted instruction has not run yet. */
        stw     ea, EA_AT(sp)
        call    timer_interrupt

        ldw     ea, EA_AT(sp)
        ldw     r2, ESTATUS_AT(sp)
        wrctl   estatus, r2
        on_stack ldw, 0, CALLER_SAVED
        addi    sp, sp, FRAME_BYTES
        eret

1:      jmpi    unhandled_exception
end_function exception_entry
