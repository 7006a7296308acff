// The jobs of one submission, as an array of struct slurm_job. The one that is in no job array is
// the merge. Private to this folder.
#ifndef CLI_CLUSTER_QUEUE_H
#define CLI_CLUSTER_QUEUE_H

#include "cli/cluster/slurm.h"
#include "cli/table.h"

bool queue_has_merge(const GArray *queue);
bool queue_cancel_merges(GArray *queue, GError **error);

// The option of sbatch that waits for them all, or NULL if there are none. The caller frees it.
char *queue_dependency(const GArray *queue);

void queue_print(const GArray *queue, enum format format);

#endif
