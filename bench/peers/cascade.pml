/* A publisher and a chain of N subscribers. The twin of ../models/cascade.
   spin -DN=6 -DVERSIONS=3 -a */
#ifndef N
#define N 3
#endif
#ifndef VERSIONS
#define VERSIONS 3
#endif
#define ROWS 4
#define CAP 2
byte published[ROWS];
byte table[N*ROWS], inrow[N*CAP], inversion[N*CAP], head[N], count[N];

#define OLDEST (_pid*CAP + head[_pid])
#define FREE(s) ((s)*CAP + (head[s] + count[s]) % CAP)
#define PUT(s) inrow[FREE(s)] = row; inversion[FREE(s)] = version; count[s]++
#define APPLY assert(version == (table[_pid*ROWS + row] + 1) % VERSIONS); table[_pid*ROWS + row] = version

active [N] proctype Subscriber() {
	byte row, version;
receive: if :: d_step { count[_pid] > 0 ->
		row = inrow[OLDEST]; version = inversion[OLDEST]; inrow[OLDEST] = 0; inversion[OLDEST] = 0;
		head[_pid] = (head[_pid] + 1) % CAP; count[_pid]-- } fi;
apply:	if
	:: d_step { _pid == N-1 -> APPLY; row = 0; version = 0 }; goto receive
	:: d_step { _pid < N-1 -> APPLY }
	fi;
forward: if :: d_step { count[_pid+1] < CAP -> PUT(_pid+1); row = 0; version = 0 }; goto receive fi
}

active proctype Publisher() {
	byte row, version;
commit:	if :: d_step { version = (published[row] + 1) % VERSIONS; published[row] = version } fi;
send:	if :: d_step { count[0] < CAP -> PUT(0); row = (row + 1) % ROWS; version = 0 }; goto commit fi
}
