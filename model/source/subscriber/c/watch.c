/* The calls of origin.c that the properties watch. */
#include "origins.h"

void
standin_replorigin_session_setup(uint16 origin, int owner)
{
	replorigin_session_setup(origin, owner);
	mc_origin_set_up(owner);
}

void
standin_replorigin_session_reset(void)
{
	mc_origin_release();
	replorigin_session_reset();
}
