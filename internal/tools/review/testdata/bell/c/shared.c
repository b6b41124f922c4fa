extern Desk desk __attribute__((mc_shared));
