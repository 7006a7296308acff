/* The shortest distances from node 0 of a directed graph, by Dijkstra's algorithm. The edge from
 * node a to node b costs weights[a * nodes + b], where 0 means that there is none. */
#include <stdbool.h>

#include "board.h"
#include "report.h"
#include "scatter.h"
#include "uncleared.h"

enum { NODES_CAPACITY = 80 };

#define UNREACHED UINT32_MAX

/* About one pair in four has an edge. */
#define WEIGHT(n) (uint8_t)((SCATTER(n) < 0x4000) * (1 + SCATTER(n) % 99))

uint8_t weights[NODES_CAPACITY * NODES_CAPACITY] = {
    THOUSAND(WEIGHT, 0),    THOUSAND(WEIGHT, 1000), THOUSAND(WEIGHT, 2000), THOUSAND(WEIGHT, 3000),
    THOUSAND(WEIGHT, 4000), THOUSAND(WEIGHT, 5000), HUNDRED(WEIGHT, 6000),  HUNDRED(WEIGHT, 6100),
    HUNDRED(WEIGHT, 6200),  HUNDRED(WEIGHT, 6300),
};
uint32_t nodes = 22;

UNCLEARED uint32_t distances[NODES_CAPACITY];

/* Returns `nodes` when all that can be reached are settled. */
static uint32_t nearest_unsettled(const bool *is_settled) {
    uint32_t nearest = nodes;
    uint32_t least = UNREACHED;
    for (uint32_t node = 0; node < nodes; node++) {
        if (!is_settled[node] && distances[node] < least) {
            least = distances[node];
            nearest = node;
        }
    }
    return nearest;
}

static void relax_edges(uint32_t from) {
    const uint8_t *edges = &weights[from * nodes];
    for (uint32_t to = 0; to < nodes; to++)
        if (edges[to] && distances[from] + edges[to] < distances[to])
            distances[to] = distances[from] + edges[to];
}

static void dijkstra(void) {
    bool is_settled[NODES_CAPACITY];
    for (uint32_t node = 0; node < nodes; node++) {
        distances[node] = UNREACHED;
        is_settled[node] = false;
    }
    distances[0] = 0;
    for (uint32_t node = 0; node < nodes; node = nearest_unsettled(is_settled)) {
        is_settled[node] = true;
        relax_edges(node);
    }
}

int main(void) {
    if (nodes > NODES_CAPACITY)
        return EXIT_LENGTH_TOO_LARGE;
    dijkstra();
    report(distances, nodes, 1);
    return 0;
}
