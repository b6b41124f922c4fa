/* Peterson's filter lock for N processes. The twin of ../models/filter. spin -DN=5 -a */
#ifndef N
#define N 3
#endif
byte level[N];
byte victim[N];	/* entry 0 is never used */
bit incs;

#define PASS (k == _pid || level[k] < l || victim[l] != _pid)

active [N] proctype P() {
	byte l, k;
idle:	if :: d_step { l = 1 } fi;
raise:	if :: d_step { level[_pid] = l } fi;
yield:	if :: d_step { victim[l] = _pid } fi;
scan:	if
	:: d_step { k < N-1 && PASS -> k++ }; goto scan
	:: d_step { k == N-1 && l < N-1 && PASS -> k = 0; l++ }; goto raise
	:: d_step { k == N-1 && l == N-1 && PASS -> k = 0; l = 0; assert(!incs); incs = 1 }
	fi;
crit:	if :: d_step { incs = 0; level[_pid] = 0 }; goto idle fi
}
