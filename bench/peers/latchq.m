-- Consumer 0 and producers 1..N-1 over a ring of Q slots, with latches. The twin of ../models/latchq.
const N: 3;
const Q: 1;
type pid: 0..N-1;
var
  lock: boolean;
  head: 0..Q-1;
  count: 0..Q;
  buf: array [0..Q-1] of pid;
  waiting, isset, sleeping, wake: array [pid] of boolean;
  t: array [pid] of pid;
  pc: array [pid] of enum { acquire, work, unlock, test, set, signal,
                            unlockw, announce, check, sleep, reset };

startstate begin
  lock := false; head := 0; count := 0;
  for j: 0..Q-1 do buf[j] := 0; end;
  for i: pid do
    waiting[i] := false; isset[i] := false; sleeping[i] := false; wake[i] := false;
    t[i] := 0; pc[i] := acquire;
  end;
end;

ruleset i: pid do
  rule pc[i] = acquire & !lock ==> begin lock := true; pc[i] := work; end;
  rule pc[i] = work ==> begin
    if i > 0 & count < Q then
      buf[(head + count) % Q] := i; count := count + 1; waiting[i] := false; pc[i] := unlock;
    elsif i > 0 then
      waiting[i] := true; pc[i] := unlockw;
    elsif count > 0 then
      assert buf[head] != 0 "empty slot";
      buf[head] := 0; head := (head + 1) % Q; count := count - 1;
      for j: pid do
        if t[i] = 0 & waiting[j] then t[i] := j; waiting[j] := false; end;
      end;
      pc[i] := unlock;
    else
      pc[i] := unlockw;
    end;
  end;
  rule pc[i] = unlock ==> begin
    lock := false;
    if i = 0 & t[i] = 0 then pc[i] := acquire; else pc[i] := test; end;
  end;
  rule pc[i] = test ==> begin
    if isset[t[i]] then t[i] := 0; pc[i] := acquire; else pc[i] := set; end;
  end;
  rule pc[i] = set ==> begin isset[t[i]] := true; pc[i] := signal; end;
  rule pc[i] = signal ==> begin
    if sleeping[t[i]] then wake[t[i]] := true; end;
    t[i] := 0; pc[i] := acquire;
  end;
  rule pc[i] = unlockw ==> begin lock := false; pc[i] := announce; end;
  rule pc[i] = announce ==> begin sleeping[i] := true; pc[i] := check; end;
  rule pc[i] = check ==> begin
    if isset[i] then sleeping[i] := false; pc[i] := reset; else pc[i] := sleep; end;
  end;
  rule pc[i] = sleep & wake[i] ==> begin wake[i] := false; pc[i] := check; end;
  rule pc[i] = reset ==> begin isset[i] := false; pc[i] := acquire; end;
end;
