/* Consumer 0 and producers 1..N-1 over a ring of Q slots, with latches.
   The twin of ../models/latchq. spin -DN=4 -DQ=2 -a */
#ifndef N
#define N 3
#endif
#ifndef Q
#define Q 1
#endif
bit lock;
byte head, count, buf[Q];
byte waiting[N];	/* entry 0 is never used */
byte isset[N], sleeping[N], wake[N];

active [N] proctype P() {
	byte t;
acquire: if :: d_step { !lock -> lock = 1 } fi;
work:	if
	:: d_step { _pid > 0 && count < Q ->
		buf[(head + count) % Q] = _pid; count++; waiting[_pid] = 0 }
	:: d_step { _pid > 0 && count == Q -> waiting[_pid] = 1 }; goto unlockw
	:: d_step { _pid == 0 && count > 0 ->
		assert(buf[head] != 0); buf[head] = 0; head = (head + 1) % Q; count--;
		t = 1;
		do :: t < N && !waiting[t] -> t++ :: else -> break od;
		if :: t < N -> waiting[t] = 0 :: else -> t = 0 fi }
	:: d_step { _pid == 0 && count == 0 }; goto unlockw
	fi;
unlock:	if
	:: d_step { _pid == 0 && t == 0 -> lock = 0 }; goto acquire
	:: d_step { _pid != 0 || t != 0 -> lock = 0 }
	fi;
test:	if
	:: d_step { isset[t] -> t = 0 }; goto acquire
	:: d_step { !isset[t] }
	fi;
set:	if :: d_step { isset[t] = 1 } fi;
signal:	if :: d_step { wake[t] = wake[t] | sleeping[t]; t = 0 }; goto acquire fi;
unlockw: if :: d_step { lock = 0 } fi;
announce: if :: d_step { sleeping[_pid] = 1 } fi;
check:	if
	:: d_step { isset[_pid] -> sleeping[_pid] = 0 }; goto reset
	:: d_step { !isset[_pid] }
	fi;
sleep:	if :: d_step { wake[_pid] -> wake[_pid] = 0 }; goto check fi;
reset:	if :: d_step { isset[_pid] = 0 }; goto acquire fi
}
