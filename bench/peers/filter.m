-- Peterson's filter lock for N processes. The twin of ../models/filter.
const N: 3;
type pid: 0..N-1;
var
  level, victim, l, k: array [pid] of pid;
  incs: boolean;
  pc: array [pid] of enum { idle, raise, yield, scan, crit };

startstate begin
  incs := false;
  for i: pid do level[i] := 0; victim[i] := 0; l[i] := 0; k[i] := 0; pc[i] := idle; end;
end;

ruleset i: pid do
  rule pc[i] = idle ==> begin l[i] := 1; pc[i] := raise; end;
  rule pc[i] = raise ==> begin level[i] := l[i]; pc[i] := yield; end;
  rule pc[i] = yield ==> begin victim[l[i]] := i; pc[i] := scan; end;
  rule pc[i] = scan & (k[i] = i | level[k[i]] < l[i] | victim[l[i]] != i) ==> begin
    if k[i] < N-1 then k[i] := k[i] + 1;
    elsif l[i] < N-1 then k[i] := 0; l[i] := l[i] + 1; pc[i] := raise;
    else k[i] := 0; l[i] := 0; assert !incs "mutual exclusion"; incs := true; pc[i] := crit;
    end;
  end;
  rule pc[i] = crit ==> begin incs := false; level[i] := 0; pc[i] := idle; end;
end;
