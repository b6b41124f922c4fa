// Package adapters stands in for the server round the C under check. It gives the
// C's calls of PostgreSQL's primitives to package pg, which the Go models use too.
//
// The folder c has the side that sees the tree's types and constants. Only
// integers, strings and opaque pointers cross to Go. A latch or a lock in the C's
// memory holds the number of its twin here.
//
//mc:library
package adapters

// A Datum may carry a pointer, and these types are used as void * is.
//
//mc:word Datum
//mc:opaque Pointer Node varlena text HeapTupleHeaderData

// The real state of these lives in package pg, so the C under check must not look inside.
//
//mc:sealed Latch
//mc:sealed LWLock
//mc:sealed ConditionVariable
//mc:sealed PGPROC except pid procLatch
//mc:sealed MemoryContextData

// Memory is never given back, so a use after a free goes unnoticed.
//
//mc:ignore pfree list_free list_free_deep MemoryContextDelete MemoryContextReset MemoryContextResetAndDeleteChildren
//mc:ignore MemoryContextSetIdentifier

// What only informs people, and barriers, since memory is sequentially consistent.
//
//mc:ignore errdetail errdetail_internal errdetail_log errdetail_plural errhint errhint_plural errcontext_msg set_errcontext_domain
//mc:ignore errhidestmt errhidecontext errcode_for_file_access EmitErrorReport pg_prevent_errno_in_scope
//mc:ignore pgstat_report_activity pgstat_report_stat pgstat_report_appname pgstat_report_wait_start pgstat_report_wait_end set_ps_display
//mc:ignore pg_memory_barrier pg_read_barrier pg_write_barrier pg_compiler_barrier INJECTION_POINT
//mc:ignore ProcessConfigFile SetConfigOption RequestAddinShmemSpace
