/* The session's origin, under one spelling for all versions. */
#ifndef MC_ORIGINS_H
#define MC_ORIGINS_H

#include "server.h"

#include "replication/origin.h"

#if PG_VERSION_NUM >= 190000
#define mc_session_origin replorigin_xact_state.origin
#define mc_session_origin_lsn replorigin_xact_state.origin_lsn
#else
#define mc_session_origin replorigin_session_origin
#define mc_session_origin_lsn replorigin_session_origin_lsn
#endif

#endif
