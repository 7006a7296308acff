// The time limit of a typed query. tests/cli/serve_guards.bats has its other limits.
#include "inject/store/export/user_query.h"
#include "tests/unit/inject/store/fixture.h"

TEST(an_endless_query_ends_at_its_time_limit) {
    OWNED(fixture) fixture = fixture_recorded();
    OWNED(store) store = store_open(fixture->path, STORE_READ, NULL);
    OWNED(query)
    query = query_new(store,
                      "WITH RECURSIVE up(n) AS (VALUES(1) UNION ALL SELECT n + 1 FROM up)"
                      " SELECT max(n) FROM up",
                      (struct query_limits){.seconds = 0, .rows = 10, .bytes = 100}, NULL);
    g_autoptr(GError) error = NULL;
    ck_assert(!query_next(query, &error));
    ck_assert(!query->is_done);
    expect_error(error, ERROR_BAD_INPUT, "the query took over 0 s");
}
