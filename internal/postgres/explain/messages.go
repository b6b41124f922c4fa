package explain

import (
	"regexp"

	"github.com/mc/mc/internal/postgres/pglog"
)

// The server's messages that the built-in models have a use for.
var (
	serverStart = regexp.MustCompile(`^(starting PostgreSQL|all server processes terminated)`)
	serverStop  = regexp.MustCompile(`^(received (fast|immediate) shutdown request|terminating any other active server processes|database system is shut down)`)

	workerStarted  = regexp.MustCompile(`^logical replication (?:apply|table synchronization) worker for subscription "(.*?)"(?:, table "(.*)")? has started$`)
	workerFinished = regexp.MustCompile(`^logical replication (?:parallel apply|table synchronization) worker for subscription "(.*?)"(?:, table "(.*)")? has finished$`)
	workerLeaves   = regexp.MustCompile(`^logical replication (?:parallel apply |apply )?worker for subscription "(.*)" will (?:stop|restart|not start)`)
	workerReaped   = regexp.MustCompile(`^background worker "(logical replication (?:\w+ )?worker)" \(PID (\d+)\) (?:exited|was terminated)`)
	disabled       = regexp.MustCompile(`subscription "(.*)" (?:will stop because|will not start because|has been disabled because)`)
	launchBegun    = regexp.MustCompile(`^starting logical replication worker for subscription "(.*)"$`)
	launchRefused  = regexp.MustCompile(`^out of (logical replication|background) worker slots`)
	launcherUp     = regexp.MustCompile(`^logical replication launcher started$`)
	tableCopied    = regexp.MustCompile(`^LogicalRepSyncTableStart: `)
	spooling       = regexp.MustCompile(`^logical replication apply worker will serialize the remaining changes`)
	workerFailed   = regexp.MustCompile(`^logical replication parallel apply worker exited due to error$`)
	terminated     = regexp.MustCompile(`^terminating logical replication worker due to administrator command$`)
	deadlock       = regexp.MustCompile(`^deadlock detected$`)
	lockWait       = regexp.MustCompile(`^process \d+ (still waiting for|acquired) (\w+ on (?:remote )?transaction .*) after `)
	originClash    = regexp.MustCompile(`^(?:replication origin with ID (\d+) is already active for|could not drop replication origin with ID (\d+), in use by) PID (\d+)$`)

	wanted = []*regexp.Regexp{
		serverStart, serverStop, workerStarted, workerFinished, workerLeaves, workerReaped, disabled, launchBegun, launchRefused,
		launcherUp, tableCopied, spooling, workerFailed, terminated, deadlock, lockWait, originClash, subscriptionCommand,
	}
	// keywords has a word of each wanted message.
	keywords = []string{
		"logical", "subscription", "starting postgresql", "server processes", "shut", "worker slots", "deadlock detected",
		"lock on ", "replication origin",
	}
)

func isWanted(r *pglog.Record) bool {
	for _, message := range wanted {
		if message.MatchString(r.Message) {
			return true
		}
	}
	return false
}
