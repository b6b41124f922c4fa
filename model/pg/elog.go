package pg

import "github.com/mc/mc/model"

// Level is the severity of an error.
type Level int

const (
	// ERROR jumps to the nearest PG_TRY. If there is none, the process exits.
	ERROR Level = iota
	// FATAL makes the process exit.
	FATAL
	// PANIC fails the property "assertions", unless the model has called OnPanic.
	PANIC
)

// ErrorData is an error on its way up the stack, as a Go panic.
type ErrorData struct {
	Level   Level
	Message string
}

// Ereport raises an error and does not return. It undoes no write to shared memory.
// An ERROR ends any HOLD_INTERRUPTS, and is FATAL during an exit. Any error is a PANIC
// in a critical section.
//
//mc:mirrors elog.c:errfinish
func Ereport(level Level, message string) {
	if myHoldoffs.Get().critical > 0 {
		level = PANIC
	} else if level == ERROR && ProcExitInProgress() {
		level = FATAL
	}
	model.Note("%v: %s", level, message)
	if level == PANIC {
		panicServer(message)
	}
	requireNoSpinLock("raises an error")
	if level == ERROR {
		resetHoldoffs()
	}
	panic(ErrorData{Level: level, Message: message})
}

// misuse is an ERROR that only a bug raises. The process would exit unnoticed, so it
// fails an assertion, unless the model has taken on judging such things with OnPanic.
func misuse(message string) {
	if panicHook == nil {
		model.Assert(false, "ERROR: "+message)
	}
	Ereport(ERROR, message)
}

// PG_TRY runs body and returns the ERROR that ended it, or nil. FATAL passes
// through. Nothing is released until AbortCurrentTransaction or exit.
func PG_TRY(body func()) (caught *ErrorData) {
	defer func() {
		r := recover()
		if e, ok := r.(ErrorData); ok && e.Level == ERROR {
			caught = &e
		} else if r != nil {
			panic(r)
		}
	}()
	body()
	return nil
}

// PG_RE_THROW raises again an error that PG_TRY caught.
func PG_RE_THROW(e *ErrorData) { panic(*e) }
