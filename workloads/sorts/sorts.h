/* Textbook sorts, each in a file of its own so that a program holds only the one that it runs. */
#ifndef WORKLOADS_SORTS_SORTS_H
#define WORKLOADS_SORTS_SORTS_H

#include <stdint.h>

enum { SORT_CAPACITY = 100 };

/* These put up to SORT_CAPACITY items in ascending order. */
void bubble_sort(int32_t *items, uint32_t count);
void insertion_sort(int32_t *items, uint32_t count);
void merge_sort(int32_t *items, uint32_t count);
void selection_sort(int32_t *items, uint32_t count);

#endif
