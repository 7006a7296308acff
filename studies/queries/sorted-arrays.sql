-- On rtos-early.db: Figure C.1 in percent of the runs, with the generator as the more urgent task.
SELECT labels.value AS sort,
       100 * avg(observations.value = 0) FILTER (WHERE campaign LIKE '%-plain-%') AS plain_sorted,
       100 * avg(observations.value != 0) FILTER (WHERE campaign LIKE '%-plain-%') AS plain_unsorted,
       100 * avg(observations.value = 0) FILTER (WHERE campaign LIKE '%-cfcss-%') AS cfcss_sorted,
       100 * avg(observations.value != 0) FILTER (WHERE campaign LIKE '%-cfcss-%') AS cfcss_unsorted
FROM observations JOIN labels USING (campaign)
WHERE name = 'inversions' AND key = 'sort' AND campaign LIKE 'generator-%'
GROUP BY 1;
