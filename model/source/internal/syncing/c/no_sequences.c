/* For a tree without sequencesync.c. */
#include "server.h"

__attribute__((weak)) bool mc_has_sequence_sync(void) { return false; }
__attribute__((weak)) void mc_sequence_sync_main(int slot) { __mc_trap("SequenceSyncWorkerMain", "the tree has no sequencesync.c"); }
