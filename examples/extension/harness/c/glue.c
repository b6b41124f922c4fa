/* Read after courier.c, so it can use that file's static names. */
#include "server.h"

void
mc_set_up(void)
{
	courier_shmem_startup();
	mc_guard_spin(&mailbox->parcels, &mailbox->mutex);
	mc_guard_spin(&mailbox->courier, &mailbox->mutex);
}

void mc_run_courier(void) { courier_main((Datum) 0); }
void mc_post(void) { courier_post(NULL); }
int mc_parcels(void) { return mailbox->parcels; }
