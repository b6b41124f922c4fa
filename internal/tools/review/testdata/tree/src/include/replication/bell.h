#define PORTER 0
#define MOST_GUESTS 9
#define TIP 1

typedef struct Desk
{
	int			waiting;
	int			served;
	bool		express;
} Desk;

extern Desk desk;
extern void RingBell(void);
