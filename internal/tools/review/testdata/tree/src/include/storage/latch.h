#define LATCH_SPINS 3

typedef struct Latch
{
	bool		is_set;
} Latch;

extern void SetLatch(int process);
extern void ResetLatch(void);
extern void WaitLatch(int timeout);
