-- A publisher and a chain of N subscribers. The twin of ../models/cascade.
const N: 3;
const VERSIONS: 3;
const ROWS: 4;
const CAP: 2;
type
  node: 0..N-1;
  row_t: 0..ROWS-1;
  version_t: 0..VERSIONS-1;
  change: record row: row_t; version: version_t; end;
var
  published: array [row_t] of version_t;
  next: change;
  committed: boolean;
  chain: array [node] of record
    table: array [row_t] of version_t;
    inbox: array [0..CAP-1] of change;
    head: 0..CAP-1;
    count: 0..CAP;
    held: change;
    pc: enum { receive, apply, pass };
  end;

procedure send(i: node; c: change); begin
  chain[i].inbox[(chain[i].head + chain[i].count) % CAP] := c;
  chain[i].count := chain[i].count + 1;
end;

startstate begin clear published; clear next; clear committed; clear chain; end;

rule !committed ==> begin
  next.version := (published[next.row] + 1) % VERSIONS;
  published[next.row] := next.version; committed := true;
end;
rule committed & chain[0].count < CAP ==> begin
  send(0, next); next.row := (next.row + 1) % ROWS; next.version := 0; committed := false;
end;

ruleset i: node do
  alias s: chain[i] do
    rule s.pc = receive & s.count > 0 ==> begin
      s.held := s.inbox[s.head]; clear s.inbox[s.head];
      s.head := (s.head + 1) % CAP; s.count := s.count - 1; s.pc := apply;
    end;
    rule s.pc = apply ==> begin
      assert s.held.version = (s.table[s.held.row] + 1) % VERSIONS "a change was lost or repeated";
      s.table[s.held.row] := s.held.version;
      if i < N-1 then s.pc := pass; else clear s.held; s.pc := receive; end;
    end;
    rule s.pc = pass & chain[i+1].count < CAP ==> begin
      send(i+1, s.held); clear s.held; s.pc := receive;
    end;
  end;
end;
