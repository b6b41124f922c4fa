-- The twin of natural/paxoscommit, for Rumur. The set of messages is laid out by hand: a field for
-- each message that can be sent at most once. Use --deadlock-detection off.
const N: 2;
const BALLOTS: 2;
type
  instance: 0..N-1;
  acceptor: 0..2;
  ballot: 0..BALLOTS-1;
  value: enum { none, prepared, aborted };
  -- bal is 1 + the ballot of the vote, or 0 for none.
  vote: record mbal: ballot; bal: 0..BALLOTS; val: value; end;
  promise: record sent: boolean; bal: 0..BALLOTS; val: value; end;
var
  rm: array[instance] of enum { working, ready, gaveup, committed };
  votes: array[instance] of array[acceptor] of vote;
  m1a: array[instance] of array[1..BALLOTS-1] of boolean;
  m1b: array[instance] of array[1..BALLOTS-1] of array[acceptor] of promise;
  m2a: array[instance] of array[ballot] of value;
  m2b: array[instance] of array[ballot] of array[acceptor] of value;
  commit, abort: boolean;

function decided(i: instance; v: value): boolean; begin
  return exists b: ballot do
    (m2b[i][b][0] = v & (m2b[i][b][1] = v | m2b[i][b][2] = v)) | (m2b[i][b][1] = v & m2b[i][b][2] = v) end;
end;

startstate begin
  clear rm; clear votes; clear m1a; clear m1b; clear m2a; clear m2b; commit := false; abort := false;
end;

ruleset i: instance do
  rule "prepare" rm[i] = working ==> begin rm[i] := ready; m2a[i][0] := prepared; end;
  rule "give up" rm[i] = working ==> begin rm[i] := gaveup; m2a[i][0] := aborted; end;
  rule "hear commit" commit ==> begin rm[i] := committed; end;
  rule "hear abort" abort ==> begin rm[i] := gaveup; end;

  ruleset b: 1..BALLOTS-1 do
    rule "1a" begin m1a[i][b] := true; end;
    -- A quorum is all the acceptors but one.
    ruleset out: acceptor do
      rule "2a" m2a[i][b] = none & forall a: acceptor do a = out | m1b[i][b][a].sent end ==>
      var best: 0..BALLOTS; begin
        best := 0; m2a[i][b] := aborted;
        for a: acceptor do
          if a != out & m1b[i][b][a].bal > best then best := m1b[i][b][a].bal; m2a[i][b] := m1b[i][b][a].val; end;
        end;
      end;
    end;
    ruleset a: acceptor do
      rule "1b" m1a[i][b] & votes[i][a].mbal < b ==> begin
        votes[i][a].mbal := b;
        m1b[i][b][a].sent := true; m1b[i][b][a].bal := votes[i][a].bal; m1b[i][b][a].val := votes[i][a].val;
      end;
    end;
  end;

  ruleset b: ballot; a: acceptor do
    rule "2b" m2a[i][b] != none & votes[i][a].mbal <= b ==> begin
      votes[i][a].mbal := b; votes[i][a].bal := b + 1; votes[i][a].val := m2a[i][b]; m2b[i][b][a] := m2a[i][b];
    end;
  end;
end;

rule "commit" forall i: instance do decided(i, prepared) end ==> begin commit := true; end;
rule "abort" exists i: instance do decided(i, aborted) end ==> begin abort := true; end;

invariant "consistent" !(exists i: instance do rm[i] = gaveup end & exists i: instance do rm[i] = committed end);
