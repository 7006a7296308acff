#include "tests/oracle/differences.h"

enum { CMPLI = 10, CMPI = 11, SC = 17 };
enum { LWZ = 32, LBZU = 35, LHZU = 41, LHAU = 43, LMW = 46, STMW = 47, STFDU = 55 };
enum { SINGLE_ARITHMETIC = 59, DOUBLE_ARITHMETIC = 63 };
enum { COMPARE_RESERVED_AND_L = 3 << 21, PLAIN_SC = SC << 26 | 2 };

// The instruction at which a peer stands.
struct instruction {
    struct peer *peer;
    uint32_t word;
    unsigned opcode, rd, ra;
};

static struct instruction instruction_at(struct peer *peer) {
    uint32_t word = peer_word(peer, peer->state.pc);
    return (struct instruction){peer, word, .opcode = word >> 26, .rd = word >> 21 & 31,
                                .ra = word >> 16 & 31};
}

static int gpr(unsigned number) {
    return UC_PPC_REG_0 + (int)number;
}

static bool updates(struct instruction at) {
    return at.opcode >= LWZ && at.opcode <= STFDU && at.opcode % 2 == 1 && at.opcode != STMW;
}

static uint32_t effective_address(struct instruction at) {
    uint32_t base = at.ra || updates(at) ? peer_register(at.peer, gpr(at.ra)) : 0;
    uint32_t displacement = (uint32_t)(int16_t)at.word;
    return base + displacement;
}

static bool has_float_form(struct instruction at) {
    // fdiv, fsub, fadd, fmul and the four multiply-adds, in both precisions.
    static const unsigned arithmetic[] = {18, 20, 21, 25, 28, 29, 30, 31};
    // Compares, conversions, moves and the status register.
    static const unsigned others[] = {0,   32, 12, 14, 15,  40,  72, 136,
                                      264, 38, 64, 70, 134, 583, 711};
    for (size_t i = 0; i < G_N_ELEMENTS(arithmetic); i++)
        if ((at.word >> 1 & 31) == arithmetic[i])
            return true;
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        if (at.opcode == DOUBLE_ARITHMETIC && (at.word >> 1 & 0x3FF) == others[i])
            return true;
    return false;
}

// Each of these does nothing and gives false unless it applies.

static bool refuse_optional_float(struct instruction at) {
    if ((at.opcode != SINGLE_ARITHMETIC && at.opcode != DOUBLE_ARITHMETIC) || has_float_form(at))
        return false;
    peer_raise(at.peer, "illegal instruction");
    return true;
}

// The opcodes from lmw on are the multiple and the floating-point transfers.
static bool refuse_misaligned(struct instruction at) {
    if (at.opcode < LMW || at.opcode > STFDU || effective_address(at) % 4 == 0)
        return false;
    peer_raise(at.peer, "alignment");
    return true;
}

static bool ignore_reserved_bits(struct instruction at) {
    uint32_t plain = at.word;
    if (at.opcode == CMPI || at.opcode == CMPLI)
        plain &= ~(uint32_t)COMPARE_RESERVED_AND_L;
    else if (at.opcode == SC)
        plain = PLAIN_SC;
    if (plain == at.word)
        return false;
    peer_step_as(at.peer, plain);
    return true;
}

// The form without update does the access, through a borrowed register.
static bool complete_invalid_update(struct instruction at) {
    bool loads_gpr = at.opcode <= LBZU || at.opcode == LHZU || at.opcode == LHAU;
    bool is_invalid = at.ra == 0 || (loads_gpr && at.ra == at.rd);
    if (!updates(at) || !is_invalid)
        return false;
    uint32_t address = effective_address(at);
    unsigned base = at.rd == 1 ? 2 : 1;
    uint32_t borrowed = peer_register(at.peer, gpr(base));
    peer_set_register(at.peer, gpr(base), address);
    peer_step_as(at.peer, (at.opcode - 1) << 26 | at.rd << 21 | base << 16);
    peer_set_register(at.peer, gpr(base), borrowed);
    peer_set_register(at.peer, gpr(at.ra), address);
    return true;
}

static const struct {
    const char *name;
    bool (*step)(struct instruction at);
} differences[] = {
    {"optional floating point", refuse_optional_float},
    {"misaligned multiple or floating point", refuse_misaligned},
    {"reserved bits", ignore_reserved_bits},
    {"invalid update form", complete_invalid_update},
};

static const char *step(struct peer *peer) {
    struct instruction at = instruction_at(peer);
    for (size_t i = 0; i < G_N_ELEMENTS(differences); i++)
        if (differences[i].step(at))
            return differences[i].name;
    peer_run(peer, peer->state.time + 1);
    return NULL;
}

const char *differences_run(struct peer *peer, uint64_t limit) {
    const char *first = NULL;
    do {
        const char *name = step(peer);
        first = first ? first : name;
    } while (peer->stop == PEER_AT_LIMIT && peer->state.time < limit);
    return first;
}
