/* Data has pages of its own, as QEMU would take a store beside code for a change of it. */
ENTRY(_start)

SECTIONS
{
    . = 0x10000000 + SIZEOF_HEADERS;
    .text : { *(.text .text.*) }
    .rodata : { *(.rodata .rodata.* .sdata2) }
    . = ALIGN(0x10000);
    _gp = . + 0x8000;
    .data : { *(.data .data.* .sdata .sdata.*) }
    .bss : { *(.sbss .sbss.* .bss .bss.* COMMON) }
    .flipsim.board 0 : { KEEP(*(.flipsim.board)) }
}
