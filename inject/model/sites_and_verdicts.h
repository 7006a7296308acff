// The plain data that passes from the fault list through an engine to the database: sites, chunks
// and verdicts.
#ifndef INJECT_MODEL_SITES_AND_VERDICTS_H
#define INJECT_MODEL_SITES_AND_VERDICTS_H

#include "inject/model/observation_log.h"

// No impact, value failure, corrected by software, detected by software, detected by hardware and
// time-out.
enum outcome {
    OUTCOME_NI,
    OUTCOME_VF,
    OUTCOME_CSW,
    OUTCOME_DSW,
    OUTCOME_DHW,
    OUTCOME_TO,
    OUTCOME_COUNT
};

const char *outcome_name(enum outcome outcome);

static inline bool outcome_is_detection(enum outcome outcome) {
    return outcome == OUTCOME_DHW || outcome == OUTCOME_DSW;
}

// Each campaign has a list of the ways in which its experiments can end.
enum { VERDICT_KIND_LIMIT = 90 };

struct verdict_kind {
    enum outcome outcome;
    const char *detail; // Or NULL.
};

struct verdict {
    uint8_t kind;
    bool is_hardware_corrected;         // An ECC has corrected a word, or has believed so.
    bool has_timed_out, has_seen_clock; // For the engine; the store keeps neither.
    uint32_t notes;                     // The id of a list in the chunk's observation log.
    uint64_t wrong_globals; // After a latent fault: a bit for each uncovered variable that differs.
    uint64_t time, cycle;   // When the run ended. A detection's latency counts up to these.
};

struct location_text {
    char text[48];
};

// One corruption of one word at one time. A site lists its strikes if its fault has several bits or
// parts, or a duration of its own.
struct strike {
    uint64_t time;
    uint64_t duration; // In the unit of --duration; UINT64_MAX for ever.
    uint32_t pc;       // Of the golden run then.
    uint32_t slot, bits;
    struct location_text location;
    uint8_t bit_offset; // 32 for the high word of a register.
};

// Adjacent bits of one word that are read at one time and have one weight. Each is a fault.
struct site {
    uint64_t id; // Of the first bit. Ids count from 1 without gaps, in order of time.
    uint64_t time, cycle;
    uint64_t weight; // Of each bit.
    uint32_t pc;
    uint32_t slot;             // The word's index in a machine's state; see site_location.h.
    const char *register_name; // Or that of a word of a cache or a device. NULL for memory.
    uint32_t address;          // Of a memory word.
    uint8_t first_bit;         // Counted in the location, so up to 63 in a register of two words.
    uint8_t bits;              // 1 to 32.
    // The program reads it inside the scope. Other sites count in the weighted view only.
    bool is_per_read : 1;
    bool is_read_at_pc : 1; // The instruction there is known to read it, and so takes the blame.
    // With strikes, in order of time, the site is one fault: the lowest bit of the first.
    uint8_t strike_count;
    const struct strike *strikes;
    // Of a stored site: the id of an earlier one whose kinds of verdict and notes it has, or 0.
    uint64_t pattern;
    uint64_t variable; // The id of its struct variable_name, or 0. A chunk_namer sets it.
};

// A site that lists no strikes counts as one, with all of its bits and without a location's name.
static inline unsigned site_part_count(const struct site *site) {
    return MAX(site->strike_count, 1U);
}

static inline struct strike site_part(const struct site *site, unsigned index) {
    return site->strike_count
               ? site->strikes[index]
               : (struct strike){.time = site->time,
                                 .pc = site->pc,
                                 .slot = site->slot,
                                 .bits = (uint32_t)((uint64_t)UINT32_MAX >> (32 - site->bits))
                                         << site->first_bit % 32};
}

// The address that some faults of a site count for in rankings; see blame/blame.h.
struct blame {
    uint64_t site;   // Its id.
    uint32_t faults; // Bit n stands for the fault with the id `site` + n.
    uint32_t address;
};

// Where a blamed address is in the source. What is not known is NULL or 0.
struct code_name {
    uint32_t address;
    unsigned line;
    const char *function, *file;
};

// The bytes of a word may belong to different variables, which then share an id.
struct variable_name {
    uint64_t id;
    unsigned bytes; // Bit n stands for the word's bits from 8n on.
    const char *text;
};

// The name of a word of the stack that holds no known variable.
#define STACK_NAME "(stack)"

// The unit of work and of storage: sites in order of id, perhaps with gaps.
struct chunk {
    GArray *sites;
    size_t faults;            // The bits of all sites.
    struct verdict *verdicts; // One for each of them, once an engine has run.
    struct observation_log *observation_log;
    GArray *blames;                      // Empty until a blamer has run.
    GArray *code_names, *variable_names; // Empty until a chunk_namer has run.
};

struct chunk *chunk_new(void);
// It copies the strikes too.
void chunk_add(struct chunk *chunk, const struct site *site);
DEFINE_OBJECT(chunk)

// From that instruction on, the variable of --task-id has that value.
struct task_switch {
    uint64_t time;
    uint32_t task;
};

// What is known of a campaign before its first experiment.
struct campaign_facts {
    uint64_t instructions, cycles; // Of the golden run.
    uint64_t clock_hz;
    const char *model, *trigger; // The first words of those options. NULL is the default.
    uint64_t planned;            // The faults to run: the population, or the samples.
    bool is_sampled;             // The faults are drawn uniformly, without replacement.
    bool is_by_weight;           // They are drawn from the bit-cycles, and not from the population.
    unsigned margin_checks;      // How often --margin may look at the sample; 0 without it.
    uint64_t population;         // Faults after pruning.
    uint64_t total_weight;       // Their weights; 0 where weights mean nothing.
    uint64_t target_bits;        // The product of these two is the fault space before pruning.
    uint64_t scope_cycles;
};

bool facts_have_trigger(const struct campaign_facts *facts, const char *trigger);
// Returns the size of what a sample is drawn from: faults, or bit-cycles.
uint64_t facts_choices(const struct campaign_facts *facts);
// Whether a run stands for one read, so that counting runs gives the per-read view.
bool facts_count_reads(const struct campaign_facts *facts, uint64_t faults_per_run);
// Returns the column `sampling` of the view `campaigns`.
const char *facts_sampling(const struct campaign_facts *facts);

#endif
