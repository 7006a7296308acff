/* The memory layout of a C program on the de0-nano board, to be linked with start.S.
 *
 * Everything is loaded straight into SDRAM, as a debugger would load it, and the stack grows down
 * from its end. */

ENTRY(_start)

MEMORY
{
    sdram : ORIGIN = 0x02000000, LENGTH = 32M
}

PHDRS
{
    code PT_LOAD FLAGS(5);
    data PT_LOAD FLAGS(6);
}

__stack_top = ORIGIN(sdram) + LENGTH(sdram);

SECTIONS
{
    .vectors : { KEEP(*(.vectors)) } > sdram :code
    .text : { *(.text._start) *(.text .text.*) } > sdram
    .rodata : { *(.rodata .rodata.*) } > sdram

    .data : { *(.data .data.*) } > sdram :data
    .sdata : { _gp = . + 0x8000; *(.sdata .sdata.*) } > sdram

    /* start.S clears these two a word at a time. */
    .sbss : ALIGN(4) { __bss_start = .; *(.sbss .sbss.* .scommon) } > sdram
    .bss : { *(.bss .bss.* COMMON) . = ALIGN(4); __bss_end = .; } > sdram
    .noinit (NOLOAD) : { *(.noinit .noinit.*) } > sdram

    .init_array : { KEEP(*(.preinit_array .init_array .init_array.* .ctors .ctors.*)) } > sdram

    .flipsim.board 0 : { KEEP(*(.flipsim.board)) }

    /DISCARD/ : { *(.eh_frame .eh_frame_hdr) }
}

ASSERT(SIZEOF(.init_array) == 0, "start.S runs no constructors: call them from main")
ASSERT(__stack_top - __bss_end - SIZEOF(.noinit) >= 1K,
       "the variables leave less than 1 KB of RAM for the stack")
