-- On rtos-early.db: the thesis's classes in percent, with the four sorts pooled. The last column has
-- only the faults in as many bytes as the plain scheduler has, from the start.
WITH runs AS (
    SELECT campaign, id, outcome,
           max(name = 'inversions' AND value = 0) AS is_sorted,
           max(CASE name WHEN '@console' THEN value END) AS console
    FROM experiments JOIN observations USING (campaign, id)
    GROUP BY campaign, id),
plain AS (SELECT max(id) AS bits FROM runs WHERE campaign LIKE '%-plain-%')
SELECT urgent.value AS urgent, scheduler.value AS scheduler, count(*) AS runs,
       round(100 * avg(is_sorted), 1) AS sorted,
       round(100 * avg(console = 'correct'), 1) AS correct,
       round(100 * avg(console = 'incorrect'), 1) AS incorrect,
       round(100 * avg(console = 'missing'), 1) AS no_output,
       round(100 * avg(outcome = 'DSW' AND console != 'correct'), 1) AS lost_to_detection,
       round(100 * avg(console = 'correct') FILTER (WHERE id <= bits), 1) AS correct_at_start
FROM runs, plain
JOIN labels AS urgent ON urgent.campaign = runs.campaign AND urgent.key = 'urgent'
JOIN labels AS scheduler ON scheduler.campaign = runs.campaign AND scheduler.key = 'scheduler'
GROUP BY 1, 2;
