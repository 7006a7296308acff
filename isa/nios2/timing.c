// What instructions cost. Prediction is static and the bus adds misses, so a core has no timing
// state.
#include "isa/nios2/instruction.h"
#include "isa/nios2/mul_div_shift.h"

// By variant: /e, /s, /f.
typedef uint8_t costs[NIOS2_VARIANT_COUNT];

struct class_timing {
    costs cycles;      // Unless the core's options decide them.
    bool is_late;      // On the /f, its result comes LATE_CYCLES after it.
    bool may_redirect; // The word after it may not be the next to run, or is fetched again.
};

enum { LATE_CYCLES = 2 };

// clang-format off
static const struct class_timing classes[NIOS2_CLASS_COUNT] = {
    [NIOS2_ARITHMETIC]        = {{ 6, 1, 1}},
    [NIOS2_MULTIPLY]          = {.is_late = true},
    [NIOS2_MULTIPLY_EXTENDED] = {.is_late = true},
    [NIOS2_DIVIDE]            = {.is_late = true},
    [NIOS2_LOGICAL]           = {{ 6, 1, 1}},
    [NIOS2_SHIFT]             = {.is_late = true},
    [NIOS2_LOAD_WORD]         = {{ 6, 1, 1}, .is_late = true},
    [NIOS2_LOAD_HALF]         = {{ 9, 1, 1}, .is_late = true},
    [NIOS2_LOAD_BYTE]         = {{10, 1, 1}, .is_late = true},
    [NIOS2_STORE]             = {{ 6, 1, 1}},
    [NIOS2_BRANCH]            = {{ 6, 2, 2}, .may_redirect = true}, // Taken, as predicted.
    [NIOS2_DIRECT_JUMP]       = {{ 6, 4, 2}, .may_redirect = true},
    [NIOS2_INDIRECT_JUMP]     = {{ 6, 4, 3}, .may_redirect = true},
    [NIOS2_RAISE]             = {{ 6, 4, 4}, .may_redirect = true},
    [NIOS2_READ_CONTROL]      = {{ 6, 1, 1}, .is_late = true},
    [NIOS2_CHANGE_CONTROL]    = {{ 6, 4, 4}, .may_redirect = true},
    [NIOS2_DATA_CACHE]        = {{ 6, 1, 2}},
    [NIOS2_PIPELINE_FLUSH]    = {{ 6, 4, 4}, .may_redirect = true},
    [NIOS2_OTHER]             = {{ 6, 1, 1}},
};

static const costs multipliers[] = {
    [NIOS2_MULTIPLIER_LOGIC]    = {0, 11, 11},
    [NIOS2_MULTIPLIER_EMBEDDED] = {0,  5,  5},
    [NIOS2_MULTIPLIER_16_BIT]   = {0,  3,  1},
    [NIOS2_MULTIPLIER_32_BIT]   = {0,  3,  1},
};

static const costs dividers[] = {
    [NIOS2_DIVIDER_VARIABLE] = {0,  4,  4},
    [NIOS2_DIVIDER_RADIX_2]  = {0, 35, 35},
};

static const costs shifters[] = {
    [NIOS2_SHIFTER_SERIAL]    = {7, 1, 1},
    [NIOS2_SHIFTER_BY_FOURS]  = {0, 1, 1},
    [NIOS2_SHIFTER_LOGIC]     = {0, 4, 2},
    [NIOS2_SHIFTER_PIPELINED] = {0, 3, 1},
};
// clang-format on

static uint8_t class_cycles(const struct nios2_core *core, enum nios2_class class) {
    switch (class) {
    case NIOS2_MULTIPLY:
    case NIOS2_MULTIPLY_EXTENDED: {
        bool has_fourth_product = core->multiplier == NIOS2_MULTIPLIER_16_BIT && core->has_mulx;
        return (uint8_t)(multipliers[core->multiplier][core->variant] + has_fourth_product);
    }
    case NIOS2_DIVIDE:
        return dividers[core->divider][core->variant];
    case NIOS2_SHIFT:
        return shifters[core->shifter][core->variant];
    default:
        return classes[class].cycles[core->variant];
    }
}

// A backward branch is predicted as taken and a forward one as not. A wrong guess is a flush.
static struct timing time_conditional_branch(const struct nios2_core *core, uint32_t word) {
    bool is_backward = (int32_t)field_signed_imm16(word) < 0;
    return (struct timing){class_cycles(core, is_backward ? NIOS2_PIPELINE_FLUSH : NIOS2_OTHER),
                           class_cycles(core, is_backward ? NIOS2_BRANCH : NIOS2_PIPELINE_FLUSH)};
}

// The stall of the first of the next two words that needs the late result in `slot`.
static uint8_t stall_for(const struct nios2_core *core, uint8_t slot,
                         const uint32_t words[TIMING_WINDOW]) {
    const struct nios2_instruction *second_row = nios2_row_for(core, words[1]);
    const struct class_timing *between = &classes[second_row->class];
    struct op second;
    nios2_lower(second_row, words[1], &second);
    if (op_has_source(&second, slot))
        return LATE_CYCLES;
    struct op third;
    nios2_lower(nios2_row_for(core, words[2]), words[2], &third);
    bool waits_longer_for_second = between->is_late && op_has_source(&third, second.d);
    if (between->may_redirect || second.d == slot || waits_longer_for_second)
        return 0;
    return op_has_source(&third, slot) ? LATE_CYCLES - 1 : 0;
}

struct timing nios2_timing(const struct core *core, const struct op *op,
                           const uint32_t words[TIMING_WINDOW]) {
    const struct nios2_core *options = nios2_core_of(core);
    const struct nios2_instruction *row = nios2_row_for(options, words[0]);
    if (row->format == FORMAT_A_B_LABEL)
        return time_conditional_branch(options, words[0]);
    uint8_t cycles = class_cycles(options, row->class);
    if (options->variant == NIOS2_FAST && classes[row->class].is_late)
        cycles += stall_for(options, op->d, words);
    if (row->class == NIOS2_SHIFT && op->b == REG_ZERO) {
        struct op shift;
        nios2_lower(row, words[0], &shift);
        cycles += (uint8_t)nios2_shift_steps(options->shifter, shift.imm);
    }
    return (struct timing){cycles, cycles};
}

uint32_t nios2_entry_cycles(const struct nios2_core *core, unsigned exception) {
    uint32_t flush = class_cycles(core, NIOS2_RAISE);
    switch (exception) {
    case NIOS2_INTERRUPT: // It takes the place of an instruction.
        return flush;
    case NIOS2_MISALIGNED_DATA:
    case NIOS2_MISALIGNED_DESTINATION:
    case NIOS2_DIVISION_ERROR:
        return flush - class_cycles(core, NIOS2_OTHER);
    default: // The instruction only raises the exception, and its own cycles cover the flush.
        return 0;
    }
}
