// Operations give the same results when they are executed and when they are lowered. The condition
// codes are laid out as ARM's, so that nothing here can rely on PowerPC's.
#include <glib.h>

#include "isa/cpu/cpu.h"
#include "isa/ir/lower.h"
#include "tests/unit/runner.h"

enum { D = 1, A, B, APSR = REG_SPECIAL };

#define N 0x80000000U
#define Z 0x40000000U
#define C 0x20000000U
#define V 0x10000000U

static const struct status_layout status = {.condition_slot = APSR,
                                            .field_width = 2,
                                            .field = N | Z,
                                            .less = N,
                                            .equal = Z,
                                            .sticky_slot = REG_ZERO,
                                            .carry_slot = APSR,
                                            .carry = C};

// clang-format off
static const struct example {
    uint8_t kind, flags;
    uint32_t imm, mask, a, b, apsr;
    uint32_t result, new_apsr;
} examples[] = {
    {OP_ADD,             OP_RECORD,   0, 0, 1, UINT32_MAX, N | V, 0, Z | V},
    {OP_SUBTRACT,        OP_RECORD,   0, 0, 1, 2, Z | C, UINT32_MAX, N | C},
    {OP_MULTIPLY,        OP_RECORD,   2, 0, 6, 5, N, 42, 0},
    {OP_MULTIPLY_HIGH,   0,           0, 0, UINT32_MAX, UINT32_MAX, 0, 0xFFFFFFFE, 0},
    {OP_MULTIPLY_HIGH_MIXED,  0,      0, 0, UINT32_MAX, UINT32_MAX, 0, UINT32_MAX, 0},
    {OP_MULTIPLY_HIGH_SIGNED, 0,      0, 0, UINT32_MAX, UINT32_MAX, 0, 0, 0},
    {OP_NAND,            0,           0, 0, 0xFF00, 0x0FF0, 0, 0xFFFFF0FF, 0},
    {OP_ROTATE,          0,           4, 0xFFFFFFF0, 0x87654321, 0, 0, 0x76543210, 0},
    {OP_ROTATE,          0,           4, 0x0000000F, 0x87654321, 0, 0, 0x00000008, 0},
    {OP_ROTATE,          0,           8, 0x00000FF0, 0x87654321, 0, 0, 0x00000180, 0},
    {OP_ROTATE,          0,           8, 0x00FF0000, 0x87654321, 0, 0, 0x00430000, 0},
    {OP_ROTATE_RIGHT_BY, 0,           0, 0, 0x87654321, 36, 0, 0x18765432, 0},
    {OP_ROTATE_INSERT,   0,           8, 0xFF00, 0x12, 0xAABBCCDD, 0, 0xAABB12DD, 0},
    {OP_SHIFT_LEFT,      0,           0, 0, 3, 33, 0, 6, 0},
    {OP_SHIFT_LEFT,      0,           0, 0xE0, 3, 33, 0, 0, 0},
    {OP_EXTEND_SIGN,     0,          24, 0, 0x1280, 0, 0, 0xFFFFFF80, 0},
    {OP_SET_LESS,        0,           0, 0, UINT32_MAX, 0, 0, 1, 0},
    {OP_SET_BELOW,       0,           0, 0, UINT32_MAX, 0, 0, 0, 0},
    {OP_ADD_CARRYING,    OP_RECORD,   0, 0, 0x80000000, 0x80000000, V, 0, Z | C | V},
    {OP_ADD_CARRYING,    OP_CARRY_IN, 0, 0, UINT32_MAX, 0, C, 0, C},
    {OP_ADD_CARRYING,    OP_CARRY_IN, 0, 0, 7, 1, C, 9, 0},
    {OP_ADD_CARRYING,    OP_CARRY_ONE | OP_RECORD, 0, UINT32_MAX, 5, 3, C, 0xFFFFFFFE, N},
    {OP_SHIFT_CARRYING,  0,           1, 0, 0xFFFFFFFD, 0, 0, 0xFFFFFFFE, C},
    {OP_SHIFT_CARRYING,  0,           0, 0, 0xFFFFFFFC, 2, C, UINT32_MAX, 0},
    {OP_SHIFT_CARRYING,  0,           0, 0, 0x80000000, 32, 0, UINT32_MAX, C},
};
// clang-format on

static void interpret(const struct ir *ir, uint32_t *registers) {
    uint32_t values[IR_NODE_LIMIT] = {0};
    for (unsigned i = 1; i <= ir->count; i++) {
        const struct ir_node *node = &ir->nodes[i];
        uint32_t x = node->x.node ? values[node->x.node] : node->x.constant;
        uint32_t y = node->y.node ? values[node->y.node] : node->y.constant;
        if (node->uses && node->kind == IR_WRITE)
            registers[node->value] = x;
        else if (node->uses)
            values[i] = node->kind == IR_READ ? registers[node->value]
                                              : ir_evaluate(node->kind, x, y, node->value);
    }
}

static struct op op_of(uint8_t kind, uint8_t flags, uint32_t imm, uint32_t mask) {
    return (struct op){
        .kind = kind, .d = D, .a = A, .b = B, .flags = flags, .imm = imm, .mask = mask};
}

TEST_EACH(an_operation_means_the_same_executed_and_lowered, examples) {
    const struct example *example = &examples[_i];
    struct op op = op_of(example->kind, example->flags, example->imm, example->mask);
    for (int lowers = 0; lowers < 2; lowers++) {
        uint32_t registers[REG_FILE_SIZE] = {
            [A] = example->a, [B] = example->b, [APSR] = example->apsr};
        struct core core = {.arch = &(struct arch){.status = &status}};
        struct ir ir;
        ir_lower(&ir, &op, &status);
        if (lowers)
            interpret(&ir, registers);
        else
            cpu_execute(&(struct cpu){.core = &core, .registers = registers}, &op);
        ck_assert_uint_eq(registers[D], example->result);
        ck_assert_uint_eq(registers[APSR], example->new_apsr);
    }
}

static slot_set slots_of(const struct ir *ir, enum ir_kind kind) {
    slot_set slots = 0;
    for (unsigned i = 1; i <= ir->count; i++)
        if (ir->nodes[i].kind == kind)
            slots |= slot_bit(ir->nodes[i].value);
    return slots;
}

TEST(the_table_of_operands_agrees_with_what_is_lowered) {
    for (unsigned kind = 0; kind < OP_KIND_COUNT; kind++) {
        for (unsigned flags = 0; flags <= OP_RECORD; flags++) {
            struct op op = op_of((uint8_t)kind, (uint8_t)flags, 1, 2);
            struct ir ir;
            if (op_class(&op) != CLASS_REGISTERS && (!op_is_branch(&op) || flags))
                continue;
            ir_lower(&ir, &op, &status);
            ck_assert_uint_eq(slots_of(&ir, IR_READ), op_reads(&op, &status));
            ck_assert_uint_eq(slots_of(&ir, IR_WRITE), op_writes(&op, &status));
        }
    }
}

static bool is_taken(const struct ir *ir, const uint32_t *registers) {
    struct ir copy = *ir;
    struct ir_node *test = &copy.nodes[copy.count];
    uint32_t results[REG_FILE_SIZE];
    *test = (struct ir_node){test->x, test->y, 1, (uint8_t)test->value, 1};
    copy.count++;
    test[1] = (struct ir_node){.x.node = ir->count, .value = D, .kind = IR_WRITE, .uses = 1};
    interpret(&copy, memcpy(results, registers, sizeof results));
    return results[D];
}

TEST(a_branch_is_fused_with_the_comparison_whose_outcome_it_tests) {
    static const uint32_t words[] = {0, 6, 7, 8, 0x80000000, UINT32_MAX};
    for (unsigned form = 0; form < 8; form++) {
        bool is_signed = form & 1;
        bool is_set = form & 2;
        bool tests_equal = form & 4;
        struct op compare = {.kind = is_signed ? OP_COMPARE_SIGNED : OP_COMPARE_UNSIGNED,
                             .d = APSR,
                             .a = A,
                             .b = REG_ZERO,
                             .imm = 7,
                             .shift = 4};
        struct op branch = {.kind = is_set ? OP_BRANCH_SET : OP_BRANCH_CLEAR,
                            .a = APSR,
                            .b = REG_ZERO,
                            .mask = (tests_equal ? Z : N) >> 4};
        struct ir ir;
        ck_assert(ir_lower_fused_branch(&ir, &compare, &branch, &status));
        for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
            bool is_less = is_signed ? (int32_t)words[i] < 7 : words[i] < 7;
            ck_assert_int_eq(is_taken(&ir, (uint32_t[REG_FILE_SIZE]){[A] = words[i]}),
                             (tests_equal ? words[i] == 7 : is_less) == is_set);
        }
        branch.mask = N; // That is in another field.
        ck_assert(!ir_lower_fused_branch(&ir, &compare, &branch, &status));
    }
}
