void
ring(Bell *b)
{
	b->rung = true;
}
