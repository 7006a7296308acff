// The primitives in which the meaning of every operation is written. A JIT back end emits these,
// and the loop analyses interpret them, so neither needs to know the operations.
#ifndef ISA_IR_PRIMITIVES_H
#define ISA_IR_PRIMITIVES_H

#include <stdbool.h>
#include <stdint.h>

// Functions of two 32-bit words. Shifts and rotations take their count modulo 32. MULTIPLY_HIGH
// gives the high word of the unsigned product.
#define IR_ARITHMETIC(X) \
    X(ADD)               \
    X(SUBTRACT) X(MULTIPLY) X(MULTIPLY_HIGH) X(AND) X(OR) X(XOR) X(SHL) X(SHR) X(SAR) X(ROTATE)

// LESS is signed and BELOW is unsigned. Each is followed by its opposite.
#define IR_COMPARISONS(X) X(EQUAL) X(UNEQUAL) X(LESS) X(NOT_LESS) X(BELOW) X(NOT_BELOW)

#define IR_KIND(name) IR_##name,
// clang-format off
enum ir_kind {
    IR_ARITHMETIC(IR_KIND)
    IR_COMPARISONS(IR_KIND) // The node's `value` where the comparison holds, else 0.
    IR_READ,  // The word in slot `value`.
    IR_WRITE, // Writes x to slot `value`.
    IR_TEST,  // The branch is taken if x and y meet the comparison in `value`.
    IR_CALL,  // The operation's `compute` function of x and y.
};
// clang-format on
#undef IR_KIND

static inline bool ir_is_commutative(enum ir_kind kind) {
    return kind != IR_SUBTRACT && kind < IR_SHL;
}

static inline bool ir_is_shift(enum ir_kind kind) {
    return kind >= IR_SHL && kind <= IR_ROTATE;
}

static inline bool ir_is_comparison(enum ir_kind kind) {
    return kind >= IR_EQUAL && kind <= IR_NOT_BELOW;
}

static inline enum ir_kind ir_opposite(enum ir_kind comparison) {
    return IR_EQUAL + ((comparison - IR_EQUAL) ^ 1);
}

// Computes an arithmetic primitive or a comparison, which gives `value` if it holds.
uint32_t ir_evaluate(enum ir_kind kind, uint32_t x, uint32_t y, uint32_t value);

// What each primitive computes, as C that is valid for words and for vectors of words. The user
// defines the types op_word and signed_op_word; see semantics.h.
#define AS_SIGNED(x) ((signed_op_word)((op_word){0} + (x)))
#define EVALUATE_ADD(x, y) ((x) + (y))
#define EVALUATE_SUBTRACT(x, y) ((x) - (y))
#define EVALUATE_MULTIPLY(x, y) ((x) * (y))
#define EVALUATE_MULTIPLY_HIGH(x, y) multiply_high(x, y)
#define EVALUATE_AND(x, y) ((x) & (y))
#define EVALUATE_OR(x, y) ((x) | (y))
#define EVALUATE_XOR(x, y) ((x) ^ (y))
#define EVALUATE_SHL(x, y) ((x) << ((y)&31))
#define EVALUATE_SHR(x, y) ((x) >> ((y)&31))
#define EVALUATE_SAR(x, y) ((op_word)(AS_SIGNED(x) >> ((y)&31)))
#define EVALUATE_ROTATE(x, y) (EVALUATE_SHL(x, y) | EVALUATE_SHR(x, -(y)))
#define EVALUATE_EQUAL(x, y) ((x) == (y))
#define EVALUATE_UNEQUAL(x, y) ((x) != (y))
#define EVALUATE_LESS(x, y) (AS_SIGNED(x) < AS_SIGNED(y))
#define EVALUATE_NOT_LESS(x, y) (AS_SIGNED(x) >= AS_SIGNED(y))
#define EVALUATE_BELOW(x, y) ((x) < (y))
#define EVALUATE_NOT_BELOW(x, y) ((x) >= (y))

#endif
