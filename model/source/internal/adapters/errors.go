package adapters

import (
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/pg"
)

// severity is a report's level, as c/errors.c numbers them.
type severity int

const (
	debug severity = iota
	log
	warning
	failure
	fatal
	panicking
)

// report is the ereport that is being put together. Its message is the format alone.
type report struct {
	severity severity
	code     int
	message  string
	// outer is the report among whose arguments this one is made.
	outer *report
}

var (
	myReport = model.NewStatic[*report]("ereport", nil)
	myCaught = model.NewStatic[*pg.ErrorData]("caught error", nil)

	// OnError, if set, is told the SQLSTATE of each ERROR or FATAL that the C is about to raise.
	OnError func(sqlstate string)
)

// BeginReport starts an ereport.
//
//mc:c mc_begin_report
func BeginReport(level int) {
	*myReport.Get() = &report{severity: severity(level), outer: *myReport.Get()}
}

// Errmsg keeps a report's format.
//
//mc:c errmsg errmsg_internal errmsg_plural
func Errmsg(format string) { (*myReport.Get()).message = format }

// Errcode keeps a report's SQLSTATE.
//
//mc:c errcode
func Errcode(code int) { (*myReport.Get()).code = code }

// Errfinish makes the report, and does not return from an error.
//
//mc:c errfinish
func Errfinish() {
	r := *myReport.Get()
	*myReport.Get() = r.outer
	switch r.severity {
	case debug:
	case log:
		model.Note("LOG: %s", r.message)
	case warning:
		model.Note("WARNING: %s", r.message)
	default:
		*myReport.Get() = nil
		if OnError != nil {
			OnError(sqlstate(r.code))
		}
		pg.Ereport([]pg.Level{pg.ERROR, pg.FATAL, pg.PANIC}[r.severity-failure], r.message)
	}
}

// Raise is an ERROR of a stand-in, which OnError hears of as of the C's own.
func Raise(sqlstate, message string) {
	if OnError != nil {
		OnError(sqlstate)
	}
	pg.Ereport(pg.ERROR, message)
}

// sqlstate unpacks six bits for each character. An error with no code is an internal one.
func sqlstate(code int) string {
	if code == 0 {
		return "XX000"
	}
	var text []byte
	for range 5 {
		text, code = append(text, byte(code&63)+'0'), code>>6
	}
	return string(text)
}

// Try runs the first branch of a PG_TRY.
//
//mc:c __mc_try
func Try(body func()) (failed bool) {
	caught := pg.PG_TRY(body)
	if caught != nil {
		*myCaught.Get() = caught
	}
	return caught != nil
}

// Rethrow raises the caught error again.
//
//mc:c pg_re_throw
func Rethrow() {
	caught := *myCaught.Get()
	model.Assert(caught != nil, "PG_RE_THROW with no error to throw")
	FlushErrorState()
	pg.PG_RE_THROW(caught)
}

// FlushErrorState forgets the caught error.
//
//mc:c
func FlushErrorState() { *myCaught.Get() = nil }

// ExceptionalCondition is a failed Assert.
//
//mc:c
func ExceptionalCondition(condition string) { model.Assert(false, "Assert("+condition+") fails") }

// Abort crashes the server.
//
//mc:c abort __builtin_unreachable
func Abort() { model.Assert(false, "the C reaches abort() or pg_unreachable()") }
