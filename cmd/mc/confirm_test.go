//go:build unix

package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/mc/mc/internal/postgres/confirm/confirmtest"
)

func TestConfirmFormats(t *testing.T) {
	confirmWith := func(format string) string {
		var stdout, stderr strings.Builder
		args := []string{"confirm", "sync-lost-rows", "--bindir", confirmtest.Bindir(t, "17.6"), "--user", confirmtest.User(), "--format", format}
		if code := run(t.Context(), newConsole(nil, &stdout, &stderr), args); code != exitFail {
			t.Fatalf("exit %d, want %d\n%s%s", code, exitFail, &stdout, &stderr)
		}
		return stdout.String()
	}
	if tap := confirmWith("tap"); !strings.HasPrefix(tap, "TAP version 13\n1..1\nnot ok 1 - sync-lost-rows on PostgreSQL 17.6\n# reproduced: ") {
		t.Errorf("got\n%s", tap)
	}
	var got struct {
		Schema  int
		Verdict string
		Results []struct{ Control struct{ Verdict string } }
	}
	err := json.Unmarshal([]byte(confirmWith("json")), &got)
	if err != nil || got.Schema != 1 || got.Verdict != "reproduced" || len(got.Results) != 1 || got.Results[0].Control.Verdict != "not reproduced" {
		t.Errorf("got %+v, %v", got, err)
	}
}
