package main

import (
	"path"
	"strings"
)

// A job is a model at one size.
type job struct {
	// model is a built-in name, or a folder relative to the repository.
	model string
	// params are separated by spaces. One named variant picks the variant.
	params string
}

func (j job) name() string   { return path.Base(j.model) }
func (j job) String() string { return strings.TrimSpace(j.name() + " " + j.params) }

func (j job) natural() bool { return strings.HasPrefix(j.model, naturalModels) }

// A contest is a job that the peers run too. They are told its size in advance.
type contest struct {
	job
	counts
	// depth and vector bound SPIN's stack, and its state in bytes.
	depth, vector int
}

type sizes struct {
	peers     []contest
	natural   []contest
	liveness  []job // with a parameter "liveness"
	reduction []job
	protocols []job
	scale     [][2]job
	disk      []confined
	tables    []int // bytes of memory to probe
}

const (
	filter       = "bench/models/filter"
	philosophers = "bench/models/philosophers"
	latchq       = "bench/models/latchq"
	cascade      = "bench/models/cascade"
	locks        = "bench/models/launcher-locks"

	naturalModels = "bench/natural/"
	lamport       = naturalModels + "lamport"
	paxosCommit   = naturalModels + "paxoscommit"
	election      = naturalModels + "election"
	requests      = naturalModels + "requests"
	mcs           = naturalModels + "mcs"
)

var fullProtocols = []job{
	{"launcher", "subs=3 exit=1"},
	{"parallel-apply", "chunks=2 prepare=false"},
	{"origin", "txns=3 workers=2 exits=2 crashes=1 outsider=1 ordered=false"},
	{"tablesync", "variant=resume-catchup apply-crashes=1"},
	{"worker-reuse", "tables=5 workers=2"},
}

var full = sizes{
	peers: []contest{
		{job{filter, "n=5"}, counts{7_288_528, 28_955_392}, 1_200_000, 64},
		{job{philosophers, "n=14"}, counts{4_782_969, 44_641_044}, 4_100_000, 96},
		{job{latchq, "n=4 q=2"}, counts{5_358_952, 19_448_352}, 1_600_000, 64},
		{job{cascade, "n=6 versions=3"}, counts{8_503_056, 47_239_200}, 7_000_000, 136},
	},
	natural: []contest{
		{job: job{lamport, ""}, counts: counts{724_274, 2_496_350}},
		{job: job{paxosCommit, ""}, counts: counts{1_321_761, 15_242_978}},
		{job: job{election, "n=3 terms=3"}, counts: counts{11_587_165, 91_066_881}},
		{job: job{requests, "clients=5 servers=3 parts=1"}, counts: counts{3_284_224, 19_332_480}},
		{job: job{mcs, "n=6"}, counts: counts{1_383_655, 5_878_260}},
	},
	liveness:  []job{{latchq, "n=4 q=2"}},
	reduction: append([]job{{locks, "subs=2 stops=1"}, {locks, "subs=2 stops=1 monitors=1"}, {locks, "subs=2 stops=1 monitors=2"}}, fullProtocols...),
	protocols: append([]job{{"subscriber", "create=false exits=3"}}, fullProtocols...),
	scale: [][2]job{
		{{philosophers, "n=14"}, {philosophers, "n=16"}},
		{{cascade, "n=6 versions=2"}, {cascade, "n=7 versions=2"}},
	},
	disk:   []confined{{job{cascade, "n=6 versions=3"}, "128MiB"}, {job{cascade, "n=7 versions=3"}, "512MiB"}},
	tables: []int{128 << 20, 1 << 30},
}

var quick = sizes{
	peers: []contest{
		{job{filter, "n=3"}, counts{1_806, 4_532}, 10_000, 64},
		{job{philosophers, "n=5"}, counts{243, 810}, 10_000, 96},
		{job{latchq, "n=3 q=1"}, counts{32_524, 89_667}, 40_000, 64},
		{job{cascade, "n=3 versions=3"}, counts{11_664, 37_584}, 20_000, 96},
	},
	natural: []contest{
		{job: job{lamport, "n=2"}, counts: counts{1_043, 1_908}},
		{job: job{paxosCommit, "n=1"}, counts: counts{1_461, 8_843}},
		{job: job{election, "n=4 terms=1"}, counts: counts{14_153, 66_668}},
		{job: job{requests, "clients=3"}, counts: counts{13_745, 51_690}},
		{job: job{mcs, "n=4"}, counts: counts{5_117, 14_912}},
	},
	liveness:  []job{{latchq, "n=3 q=1"}},
	reduction: []job{{"launcher", "subs=1"}},
	protocols: []job{{"launcher", "subs=1"}},
	scale:     [][2]job{{{philosophers, "n=5"}, {philosophers, "n=7"}}},
	disk:      []confined{{job{philosophers, "n=7"}, "1GiB"}},
	tables:    []int{1 << 16},
}
