-- The twin of natural/requests, for Rumur. A client has one request at a time, so its number
-- serves as the pointer, and CLIENTS as nil. Use --deadlock-detection off.
const CLIENTS: 4;
const SERVERS: 2;
const PARTS: 2;
type
  client: 0..CLIENTS-1;
  server: 0..SERVERS-1;
  request: record live: boolean; left: 0..PARTS; cancelled, done: boolean; end;
  queue: record n: 0..CLIENTS; at: array[client] of client; end;
var
  r: array[client] of request;
  q: array[server] of queue;
  serving: array[server] of 0..CLIENTS;

startstate begin
  clear r; clear q;
  for s: server do serving[s] := CLIENTS; end;
end;

ruleset c: client do
  ruleset parts: 1..PARTS; s: server do
    rule "submit" !r[c].live ==> begin
      r[c].live := true; r[c].left := parts; q[s].at[q[s].n] := c; q[s].n := q[s].n + 1;
    end;
  end;
  rule "wait" r[c].live & (r[c].done | !r[c].cancelled) ==> begin
    if r[c].done then assert r[c].cancelled | r[c].left = 0; clear r[c]; else r[c].cancelled := true; end;
  end;
end;

ruleset s: server do
  rule "take" serving[s] = CLIENTS & q[s].n > 0 ==> begin
    serving[s] := q[s].at[0];
    for i: 0..CLIENTS-2 do q[s].at[i] := q[s].at[i+1]; end;
    q[s].at[CLIENTS-1] := 0; q[s].n := q[s].n - 1;
  end;
  rule "work" serving[s] != CLIENTS ==> begin
    alias it: r[serving[s]] do
      if it.cancelled | it.left = 0 then it.done := true; serving[s] := CLIENTS; else it.left := it.left - 1; end;
    end;
  end;
end;

invariant "queued-are-open" forall s: server do forall i: client do i >= q[s].n | !r[q[s].at[i]].done end end;
