/* What the board's assembly files share. */

/* Each function has its own section, so that --gc-sections drops those that are not called. */
.macro  function name, binding
        .section .text.\name, "ax", @progbits
        .balign 4
        \binding \name
        .type   \name, @function
\name:
.endm

.macro  end_function name
        .size   \name, . - \name
.endm

/* Applies stw or ldw to the registers and to consecutive words of the stack, from `first` on. */
.macro  on_stack instruction, first, registers:vararg
        .set    .Loffset, \first
        .irp    register, \registers
        \instruction \register, .Loffset(sp)
        .set    .Loffset, .Loffset + 4
        .endr
.endm
