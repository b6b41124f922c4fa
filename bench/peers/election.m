-- The twin of natural/election, for Rumur. Use --deadlock-detection off.
const N: 3;
const TERMS: 2;
type
  id: 0..N-1;
  term: 1..TERMS;
  kind: enum { ask, grant, lead };
  role: enum { follower, candidate, leader };
  -- N stands for nobody.
  node: record t: 0..TERMS; voted: 0..N; r: role; votes: array[id] of boolean; end;
var
  s: array[id] of node;
  net: array[kind] of array[id] of array[id] of array[term] of boolean;

procedure broadcast(p: id; k: kind); begin
  for q: id do if q != p then net[k][p][q][s[p].t] := true; end; end;
end;
procedure enter(p: id; t: term; r: role; voted: 0..N); begin
  s[p].t := t; s[p].r := r; s[p].voted := voted; clear s[p].votes;
end;

startstate begin
  clear s; clear net;
  for p: id do s[p].voted := N; end;
end;

ruleset p: id do
  rule "time out" s[p].r != leader & s[p].t < TERMS ==> begin
    enter(p, s[p].t + 1, candidate, p); s[p].votes[p] := true; broadcast(p, ask);
  end;
  ruleset k: kind; q: id; t: term do
    rule "receive" net[k][q][p][t] ==> var count: 0..N; begin
      net[k][q][p][t] := false;
      if t > s[p].t then enter(p, t, follower, N); end;
      if t < s[p].t then
      elsif k = ask & s[p].voted = N then s[p].voted := q; net[grant][p][q][t] := true;
      elsif k = grant & s[p].r = candidate then
        s[p].votes[q] := true; count := 0;
        for v: id do if s[p].votes[v] then count := count + 1; end; end;
        if 2 * count > N then s[p].r := leader; broadcast(p, lead); end;
      elsif k = lead then s[p].r := follower;
      end;
    end;
  end;
end;

invariant "one-leader" forall p: id do forall q: id do p = q | s[p].r != leader | s[q].r != leader | s[p].t != s[q].t end end;
invariant "no-message-from-the-future" forall q: id do forall t: term do
  t <= s[q].t | forall k: kind do forall p: id do !net[k][q][p][t] end end end end;
