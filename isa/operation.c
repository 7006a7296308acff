#include "isa/operation.h"

bool op_has_source(const struct op *op, unsigned slot) {
    bool is_store = op->kind >= OP_STORE_8 && op->kind <= OP_STORE_32;
    return slot != REG_ZERO && (op->a == slot || op->b == slot || (is_store && op->d == slot));
}
