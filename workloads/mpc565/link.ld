/* The memory layout of a C program on the mpc565 board, to be linked with start.S.
 *
 * Code and constants lie in flash. Variables are loaded straight into RAM, as a debugger would
 * load them, and the stack grows down from the end of RAM towards them. */

ENTRY(_start)

MEMORY
{
    /* The first 8 KB of flash belong to the exception vectors. */
    vectors    : ORIGIN = 0x000000, LENGTH = 8K
    flash (rx) : ORIGIN = 0x002000, LENGTH = 1M - 8K
    ram (rw)   : ORIGIN = 0x3F7000, LENGTH = 36K
}

__stack_top = ORIGIN(ram) + LENGTH(ram);

SECTIONS
{
    .vectors : { KEEP(*(.vectors)) } > vectors
    .text : { *(.text._start) *(.text .text.*) *(.glink) } > flash
    .rodata : { *(.rodata .rodata.*) } > flash
    .sdata2 : { PROVIDE(_SDA2_BASE_ = . + 0x8000); *(.sdata2 .sdata2.* .sbss2 .sbss2.*) } > flash
    .note.gnu.build-id : { *(.note.gnu.build-id) } > flash

    /* libgcc is position-independent code, and reaches its constants through these tables. */
    .got2 : { *(.got2) } > flash
    .got : { *(.got) } > flash

    .data : { *(.data .data.*) } > ram
    .sdata : { PROVIDE(_SDA_BASE_ = . + 0x8000); *(.sdata .sdata.*) } > ram

    /* start.S clears these two a word at a time. */
    .sbss : ALIGN(4) { __bss_start = .; *(.sbss .sbss.* .scommon) } > ram
    .bss : { *(.bss .bss.* COMMON) . = ALIGN(4); __bss_end = .; } > ram
    .noinit (NOLOAD) : { *(.noinit .noinit.*) } > ram

    .init_array : { KEEP(*(.preinit_array .init_array .init_array.* .ctors .ctors.*)) } > flash

    /DISCARD/ : { *(.eh_frame .eh_frame_hdr) }
}

ASSERT(SIZEOF(.init_array) == 0, "start.S runs no constructors: call them from main")
ASSERT(__stack_top - __bss_end - SIZEOF(.noinit) >= 1K,
       "the variables leave less than 1 KB of RAM for the stack")
