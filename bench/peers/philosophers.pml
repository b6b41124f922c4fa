/* N dining philosophers, lower-numbered fork first. The twin of ../models/philosophers. spin -DN=15 -a */
#ifndef N
#define N 10
#endif
byte fork[N];

#define LO (_pid == N-1 -> 0 : _pid)
#define HI (_pid == N-1 -> N-1 : _pid + 1)

active [N] proctype P() {
think:	if :: d_step { !fork[LO] -> fork[LO] = 1 } fi;
hungry:	if :: d_step { !fork[HI] -> fork[HI] = 1 } fi;
eat:	if :: d_step { fork[LO] = 0 } fi;
done:	if :: d_step { fork[HI] = 0 }; goto think fi
}
