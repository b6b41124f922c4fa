void
SetLatch(int unrelated)
{
	unrelated++;
}
