-- N dining philosophers, lower-numbered fork first. The twin of ../models/philosophers.
const N: 10;
type pid: 0..N-1;
var
  fork: array [pid] of boolean;
  pc: array [pid] of enum { think, hungry, eat, done };

startstate begin
  for i: pid do fork[i] := false; pc[i] := think; end;
end;

ruleset i: pid do
  alias lo: fork[i = N-1 ? 0 : i]; hi: fork[i = N-1 ? N-1 : i+1] do
    rule pc[i] = think & !lo ==> begin lo := true; pc[i] := hungry; end;
    rule pc[i] = hungry & !hi ==> begin hi := true; pc[i] := eat; end;
    rule pc[i] = eat ==> begin lo := false; pc[i] := done; end;
    rule pc[i] = done ==> begin hi := false; pc[i] := think; end;
  end;
end;
