-- The twin of natural/mcs, for Rumur. A process has one live node at a time, so its number
-- serves as the pointer, and N as nil. What can no longer be reached is set back.
const N: 4;
type
  id: 0..N-1;
  pointer: 0..N;
  place: enum { swap, raise, link, wait, enter, leave, drop, linked, load, hand };
  proc: record at: place; other, next: pointer; waiting: boolean; end;
var
  p: array[id] of proc;
  tail: pointer;
  inside: boolean;

startstate begin
  clear p; tail := N; inside := false;
  for i: id do p[i].other := N; p[i].next := N; end;
end;

ruleset i: id do alias me: p[i] do
  rule me.at = swap ==> begin me.other := tail; tail := i; me.at := me.other = N ? enter : raise; end;
  rule me.at = raise ==> begin me.waiting := true; me.at := link; end;
  rule me.at = link ==> begin p[me.other].next := i; me.other := N; me.at := wait; end;
  rule me.at = wait & !me.waiting ==> begin me.at := enter; end;
  rule me.at = enter ==> begin assert !inside; inside := true; me.at := leave; end;
  rule me.at = leave ==> begin inside := false; me.at := drop; end;
  rule me.at = drop ==> begin if tail = i then tail := N; me.at := swap; else me.at := linked; end; end;
  rule me.at = linked & me.next != N ==> begin me.at := load; end;
  rule me.at = load ==> begin me.other := me.next; me.next := N; me.at := hand; end;
  rule me.at = hand ==> begin p[me.other].waiting := false; me.other := N; me.at := swap; end;
end; end;
