#include "cli/shared_options.h"

#include <stdio.h>

const struct option_spec machine_options[] = {
    {"board", "NAME|FILE", "The board (default: from the ELF)"},
    {"until", "WHEN",
     "Where or when the run ends: a count of instructions, a time (20ms), a symbol, "
     "an address or its Nth visit (loop#5) (default: _exit)"},
    {"until-text", "TEXT", "End the run when the console has shown this"},
    {"limit", "WHEN", "The longest fault-free run (default: 2,000,000,000 instructions)"},
    {"set", "SYMBOL=VALUE", "Patch the program with a number, text or @file"},
    {"set-at", "WHEN", "Apply --set then, and not to the load image"},
    {"input", "FILE", "What the console, or standard input, gives to the program"},
    {"arg", "TEXT", "The next argument of a Linux program"},
    {"stub", "FUNCTION=VALUE", "Have the function return that at once"},
    {"deliver-exceptions", NULL,
     "Send every exception to the program's handler, and let the run go on"},
    {0},
};

const struct option_spec judging_options[] = {
    {"output", "WHAT",
     "The result: a symbol, ADDRESS:BYTES, a register, @console, @status or "
     "@writes:ADDRESS (default: @console and @status)"},
    {"detected", "SYMBOL[=VALUE]",
     "Software noticed: that code is reached, or the variable holds "
     "VALUE (also !=) at the end"},
    {"corrected", "SYMBOL[=VALUE]", "Software repaired, likewise"},
    {"timeout", "10x|WHEN", "Past this a faulty run is a hang (default: 10x)"},
    {0},
};

const struct option_spec scope_options[] = {
    {"in", "CODE", "Only in this function's own instructions, or this address range"},
    {"not-in", "CODE", "Not there"},
    {"under", "FUNCTION", "Only in this function and its callees"},
    {"during", "WHEN..WHEN", "Only in this span of time"},
    {0},
};

const struct option_spec fault_options[] = {
    {"targets", "LIST",
     "gpr, fpr, pc, mem, code, registers, symbols, sections or address ranges "
     "(default: the user registers, pc and mem)"},
    {"samples", "N", "Take N of the faults at random (default: all)"},
    {"seed", "S", "Of the sample (default: 1)"},
    {0},
};

void warn_of_board(const struct board *board) {
    for (unsigned i = 0; i < board->warnings->len; i++) {
        g_autofree char *text = printable(board->warnings->pdata[i]);
        fprintf(stderr, "flipsim: warning: %s\n", text);
    }
}
