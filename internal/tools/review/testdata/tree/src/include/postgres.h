/* The least that a tree needs. This whole tree is made up, for the tests. */
#ifndef POSTGRES_H
#define POSTGRES_H

#include <stdbool.h>

#define DEBUG1 14
#define ERROR 21
#define elog(level, ...) report(level)
#define CHECK_FOR_INTERRUPTS() ProcessInterrupts()

extern void report(int level);
extern void ProcessInterrupts(void);

#endif
