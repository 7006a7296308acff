#include "tests/oracle/differences.h"

// The instruction at which a peer stands.
struct instruction {
    struct peer *peer;
    uint32_t word;
    unsigned opcode, extended, rd, ra;
};

static struct instruction instruction_at(struct peer *peer) {
    uint32_t word = peer_word(peer, peer->state.pc);
    return (struct instruction){peer, word, .opcode = word >> 26, .extended = word >> 1 & 0x3FF,
                                .rd = word >> 21 & 31, .ra = word >> 16 & 31};
}

enum { LWZ = 32, STHU = 45, LMW = 46, STMW = 47, LFS = 48, STFDU = 55 };
enum { SINGLE_ARITHMETIC = 59, DOUBLE_ARITHMETIC = 63 };

static bool is_floating_point(struct instruction at) {
    return (at.opcode >= LFS && at.opcode <= STFDU) || at.opcode == SINGLE_ARITHMETIC ||
           at.opcode == DOUBLE_ARITHMETIC;
}

static bool is_misaligned_multiple(struct instruction at) {
    uint32_t base = at.ra ? peer_register(at.peer, UC_PPC_REG_0 + (int)at.ra) : 0;
    return (at.opcode == LMW || at.opcode == STMW) && (base + at.word) % 4 != 0;
}

struct difference {
    const char *name;
    bool (*applies)(struct instruction at);
    const char *exception; // With which flipsim refuses the instruction.
};

static const struct difference refused_by_flipsim[] = {
    {"floating point", is_floating_point, "unsupported floating-point instruction"},
    {"misaligned lmw or stmw", is_misaligned_multiple, "alignment"},
};

static const struct difference refused_by_unicorn[] = {
};

static const char *refusal_by_unicorn(struct replay *replay, const struct experiment *experiment,
                                      struct ending unicorn) {
    bool flipsim_ended_sooner =
        experiment->ending.latency > 0 && experiment->ending.latency < unicorn.latency;
    if (g_strcmp0(unicorn.detail, "illegal instruction") != 0 || flipsim_ended_sooner)
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(refused_by_unicorn); i++)
        if (refused_by_unicorn[i].applies(instruction_at(replay->runner)))
            return refused_by_unicorn[i].name;
    return NULL;
}

// Unicorn must come to such an instruction at just the time of flipsim's exception.
static const char *refusal_by_flipsim(struct replay *replay, const struct experiment *experiment) {
    if (!g_str_equal(experiment->ending.outcome, "DHW"))
        return NULL;
    replay_start(replay, peer_locate(experiment->location), experiment->bit);
    peer_run(replay->runner, experiment->time + experiment->ending.latency - 1);
    if (replay->runner->stop != PEER_AT_LIMIT)
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(refused_by_flipsim); i++)
        if (g_strcmp0(experiment->ending.detail, refused_by_flipsim[i].exception) == 0 &&
            refused_by_flipsim[i].applies(instruction_at(replay->runner)))
            return refused_by_flipsim[i].name;
    return NULL;
}

const char *difference_behind(struct replay *replay, const struct experiment *experiment,
                              struct ending unicorn) {
    const char *name = refusal_by_unicorn(replay, experiment, unicorn);
    return name ? name : refusal_by_flipsim(replay, experiment);
}
