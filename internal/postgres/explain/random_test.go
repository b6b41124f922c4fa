package explain

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/internal/postgres/health"
	"github.com/mc/mc/internal/postgres/history"
)

// randomLines gives a server's lines in an order that no server need have written.
func randomLines(random *rand.Rand) (lines []string, end float64) {
	texts := []string{
		started, started, starts("r"), conflict, refused, noSlot, terminated, lockWait, tick[4:], reload[4:], boot[5:],
		copies("t", "started"), copies("t", "finished"), reaps("apply worker", 300)[4:], reaps("launcher", 301)[4:], reaps("parallel worker", 302)[4:],
		sql + "ALTER SUBSCRIPTION s ENABLE", sql + "ALTER SUBSCRIPTION r ENABLE", sql + "ALTER SUBSCRIPTION s DISABLE", sql + "DROP SUBSCRIPTION s",
		sql + "CREATE SUBSCRIPTION s", sql + "ALTER SUBSCRIPTION s RENAME TO r", sql + "ALTER SUBSCRIPTION s REFRESH PUBLICATION", sql + "BEGIN", sql + "COMMIT",
		" LOG:  received fast shutdown request", " LOG:  terminating any other active server processes", " ERROR:  deadlock detected",
		` LOG:  subscription "s" has been disabled because of an error`, ` DEBUG:  starting logical replication worker for subscription "s"`,
		` LOG:  logical replication worker for subscription "s" will stop because the subscription was disabled`,
		` LOG:  logical replication worker for subscription "r" will restart because of a parameter change`,
		" ERROR:  replication origin with ID 1 is already active for PID 300", " ERROR:  logical replication parallel apply worker exited due to error",
	}
	gaps := []float64{0, 0.01, 0.01, 0.1, 5, 40, 180}
	for range random.IntN(25) {
		end += gaps[random.IntN(len(gaps))]
		lines = append(lines, fmt.Sprintf("%.2f %d%s", end, 300+random.IntN(4), texts[random.IntN(len(texts))]))
	}
	return lines, end
}

// Whatever came before it, a loop at the end of a log is a fault.
func TestALoopAfterAnything(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 600 {
		lines, end := randomLines(random)
		before := script(append(lines, fmt.Sprintf("%.2f%s", end+60, tick))...)
		lines = append(lines, fmt.Sprintf("%.2f 100 LOG:  database system is ready to accept connections", end+1))
		for n := 1; n <= 2; n++ {
			at := fmt.Sprintf("%.2f %d", end+5*float64(n), 900+n)
			lines = append(lines, at+started, at+conflict)
		}
		assess(t, before)
		isLoop := func(s health.Status) bool { return s.Subscription == "s" && s.Concern == health.Fault }
		if statuses := assess(t, script(lines...)); !slices.ContainsFunc(statuses, isLoop) {
			t.Fatalf("%s\ngives %+v", script(lines...), statuses)
		}
	}
}

func assess(t *testing.T, text string) []health.Status {
	log, err := history.Read(strings.NewReader(text), history.Options{})
	if err != nil {
		t.Fatal(err)
	}
	report := health.Assess(log, DefaultSettle)
	withoutRepeats(builtinEpisodes(log, report.Waits, DefaultSettle))
	return report.Statuses
}
