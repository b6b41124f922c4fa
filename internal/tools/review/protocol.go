package review

import (
	"regexp"
	"slices"
	"strings"

	"github.com/mc/mc/internal/postgres/csource"
)

var (
	// A process has one latch for all its waits, so any code that touches one can lose a wakeup.
	latchPrimitive = regexp.MustCompile(`^(Set|Reset|Wait|Own|Disown)Latch(OrSocket)?$`)
	otherPrimitive = regexp.MustCompile(`^(LWLock(Acquire|Conditional|Release|WaitFor|Update)\w*|SpinLock(Acquire|Release)|ConditionVariable\w+` +
		`|shm_mq_\w+|dsm_(attach|detach)|(Conditional)?(Lock|Unlock)(Shared|Database|Relation|Apply)\w*|Lock(Acquire|Release)\w*|XactLockTable\w+` +
		`|\w+BackgroundWorker(Startup|Shutdown|Pid)?|kill|SendProcSignal|pqsignal|ProcSendSignal|ProcWaitForSignal|WaitEventSetWait|Proc(Sleep|Wakeup|Kill)|DeadLockCheck` +
		`|(cancel_)?before_shmem_exit|on_(shmem|proc)_exit|proc_exit|pg_atomic_\w+|pg_(memory|read|write)_barrier|pg_usleep)$`)
)

// barrier matches what mc has no use for, since its memory is sequentially consistent.
var barrier = regexp.MustCompile(`^pg_(memory|read|write|compiler)_barrier$`)

func isPrimitive(name string) bool {
	return latchPrimitive.MatchString(name) || otherPrimitive.MatchString(name)
}

// vocabulary holds the names by which other code could take part in a protocol.
type vocabulary struct {
	// files are the .c files of which some function is run, and functions are those
	// with their neighbours that call one of them, or touch a latch.
	files, functions map[string]bool
	// locks are the named LWLocks that they take, and data the fields and variables that they write.
	locks, data map[string]bool
}

func (u *uses) newVocabulary(files []*csource.File) vocabulary {
	v := vocabulary{files: map[string]bool{}, functions: map[string]bool{}, locks: map[string]bool{}, data: map[string]bool{}}
	for _, file := range files {
		for _, d := range file.Definitions {
			if len(u.runBy(d)) == 0 || !strings.HasSuffix(file.Name, ".c") {
				continue
			}
			v.files[file.Name], v.functions[d.Name] = true, true
			for _, s := range d.Statements {
				if names := s.Names(); len(names) > 1 && names[0] == "LWLockAcquire" && !d.IsLocal(names[1]) {
					v.locks[names[1]] = true
				}
				for _, name := range s.Writes() {
					v.data[name] = v.data[name] || !d.IsLocal(name)
				}
			}
		}
	}
	// To drop a call of a function that only wakes somebody is to drop the wakeup.
	var wrappers []string
	for _, file := range files {
		for _, d := range file.Definitions {
			if v.files[file.Name] && slices.ContainsFunc(d.Calls(), func(name string) bool { return v.functions[name] || latchPrimitive.MatchString(name) }) {
				wrappers = append(wrappers, d.Name)
			}
		}
	}
	for _, name := range wrappers {
		v.functions[name] = true
	}
	return v
}

// protocolWork says how a change in a function that is not run bears on a protocol, or returns "".
func (u *uses) protocolWork(d *csource.Definition, c change) string {
	if !mayBeLinked(d.File) || c.Kind == csource.Passive {
		return ""
	}
	if does := u.does(d, c.Statement); does != "" || c.through != "" {
		return does
	}
	if does := u.decides(d, c.Statement, map[*csource.Statement]bool{}); does != "" {
		return "decides whether or how " + d.Name + " " + does
	}
	return ""
}

// decides follows a statement to the protocol work that depends on it: a condition, a jump
// or a label to the statements that it lets run, and an assignment to the readers of its local.
func (u *uses) decides(d *csource.Definition, s *csource.Statement, seen map[*csource.Statement]bool) string {
	seen[s] = true
	steering, written := steers(d, s), slices.DeleteFunc(s.Writes(), func(name string) bool { return !d.IsLocal(name) })
	for _, t := range d.Statements {
		reads := t.Kind != csource.Passive && t.Kind != csource.Log && slices.ContainsFunc(written, func(name string) bool { return len(t.Find(name)) > 0 })
		if !steering && !reads && !t.Within(s) {
			continue
		}
		does := u.does(d, t)
		if does == "" && reads && !seen[t] {
			does = u.decides(d, t, seen)
		}
		// Elsewhere in the server, most functions that wait have nothing to do with a protocol.
		if does != "" && (u.isNear(d.File) || !latchPrimitive.MatchString(strings.TrimPrefix(does, "calls "))) {
			return does
		}
	}
	return ""
}

// steers is true of a statement that can send control past code which it does not enclose.
func steers(d *csource.Definition, s *csource.Statement) bool {
	leaves := func(t *csource.Statement) bool {
		last := t == d.Statements[len(d.Statements)-1] && t.Parent == nil
		return t.Kind == csource.Jump && !last || t.Kind == csource.Simple && (t.Word() == "ereport" || t.Word() == "elog")
	}
	return leaves(s) || s.Kind == csource.Directive && !slices.Contains(s.Names(), "define") || s.Kind == csource.Marker && s.Word() != "else" ||
		slices.ContainsFunc(d.Statements, func(t *csource.Statement) bool { return t.Within(s) && leaves(t) })
}

// isNear is true of the files in which any primitive is likely to be part of a protocol.
func (u *uses) isNear(file string) bool {
	return u.vocabulary.files[file] || u.primitiveFiles[file] || csource.IsLogicalReplication(file)
}

// invokes finds a protocol's functions and locks, and the primitives, in the code of a function or a macro.
func (u *uses) invokes(code csource.Code, self string, near bool) string {
	for _, name := range u.calls(code) {
		if u.vocabulary.functions[name] && name != self || latchPrimitive.MatchString(name) || near && isPrimitive(name) {
			return "calls " + name
		}
	}
	names := code.Names()
	for _, macro := range u.macrosIn(code) {
		names = append(names, macro.Names()...)
	}
	if i := slices.IndexFunc(names, func(name string) bool { return u.vocabulary.locks[name] }); i >= 0 {
		return "uses " + names[i]
	}
	return ""
}

func (u *uses) does(d *csource.Definition, s *csource.Statement) string {
	v, near := u.vocabulary, u.isNear(d.File)
	if does := u.invokes(s.Code, d.Name, near); does != "" {
		return does
	}
	for _, name := range s.Names() {
		if v.functions[name] && name != d.Name && !d.IsLocal(name) {
			return "hands on " + name
		}
	}
	for _, name := range s.Writes() {
		if near && v.data[name] && !d.IsLocal(name) {
			return "writes " + strings.TrimPrefix(name, ".")
		}
	}
	return ""
}
