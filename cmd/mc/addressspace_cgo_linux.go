package main

// In a build with cgo, which package net brings in, threads are the C library's. glibc gives each
// an 8 MiB stack and a 64 MiB arena, and the Go runtime aborts if it cannot have a thread. The
// first threads start before any Go code runs, so only C can make them smaller.

/*
#define _GNU_SOURCE
#include <malloc.h>
#include <pthread.h>
#include <sys/resource.h>

__attribute__((constructor)) static void spare_address_space(void) {
#ifdef __GLIBC__
	struct rlimit limit;
	pthread_attr_t small;
	if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY || pthread_attr_init(&small) != 0)
		return;
	mallopt(M_ARENA_MAX, 1);
	pthread_attr_setstacksize(&small, 256 << 10);
	pthread_setattr_default_np(&small);
	pthread_attr_destroy(&small);
#endif
}
*/
import "C"
