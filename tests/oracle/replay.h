// Fault injection on Unicorn, with the outcomes of flipsim's fault model.
//
//     replay_seek(replay, experiment->time);
//     struct ending ending = replay_run(replay, peer_locate(experiment->location), bit);
#ifndef TESTS_ORACLE_REPLAY_H
#define TESTS_ORACLE_REPLAY_H

#include "tests/oracle/campaign.h"
#include "tests/oracle/peer.h"

struct replay {
    struct guest *guest;
    struct peer *golden; // At the end of the fault-free run.
    struct peer *walker; // At the time of the fault.
    struct peer *runner;
    uint32_t status_address; // Zero unless the workload votes.
    uint64_t timeout;
};

struct replay *replay_new(const struct workload *workload, enum peer_counting counting);
void replay_free(struct replay *replay);

// Takes the checkpoint from which faults start. Going back is slow.
void replay_seek(struct replay *replay, uint64_t time);
// Puts the runner at the checkpoint, with that bit flipped.
void replay_start(struct replay *replay, struct peer_location location, unsigned bit);
// Of a runner that has stopped. The detail of NI is left open, as a campaign can do without it.
struct ending replay_ending(const struct replay *replay);
// Starts, and runs to the end.
struct ending replay_run(struct replay *replay, struct peer_location location, unsigned bit);
// The detail of the last run, if that was NI.
const char *replay_impact(struct replay *replay);

#endif
