package sqltext

import (
	"fmt"
	"strings"
	"testing"
)

func TestCommands(t *testing.T) {
	const enable = "[ALTER SUBSCRIPTION s ENABLE]"
	for sql, want := range map[string]string{
		"/* a /* nested; */ drop subscription x; */ Alter -- x\n SUBSCRIPTION/**/S enable;;":                              enable,
		`SELECT 'a; drop subscription x', E'\'; drop subscription y'; alter subscription s enable`:                        enable,
		`DO $a$ $$; drop subscription x; $a$; alter subscription "s" enable`:                                              enable,
		`SELECT $1, a$b$; alter subscription s enable`:                                                                    enable,
		`SELECT '\'; alter subscription s enable`:                                                                         enable,
		`SELECT 'it\'s; drop subscription x'; alter subscription s enable`:                                                enable,
		"CREATE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT CASE WHEN true THEN 1 END; END; alter subscription s enable": enable,

		`alter subscription a disable; drop subscription if exists "B;""c"`:                          `[ALTER SUBSCRIPTION a DISABLE DROP SUBSCRIPTION "B;""c"]`,
		`create subscription ÜBER connection 'enabled=false' publication p`:                          `[CREATE SUBSCRIPTION "Über"]`,
		`create subscription s connection $$password=x$$ publication p with (binary, ENABLED='Off')`: `[CREATE SUBSCRIPTION s (disabled)]`,
		`create subscription s connection '' publication p with (connect = 0)`:                       `[CREATE SUBSCRIPTION s (disabled)]`,
		`drop subscription U&"d\0061\+000074\D83D\DE00\\"`:                                           `[DROP SUBSCRIPTION "dat😀\"]`,
		`alter subscription u&"!0073" uescape '!' enable`:                                            enable,
		"drop subscription " + strings.Repeat("é", 40):                                               `[DROP SUBSCRIPTION "` + strings.Repeat("é", 31) + `"]`,
		`alter subscription s set publication p; alter subscription s set (binary)`:                  `[ALTER SUBSCRIPTION s REFRESH ALTER SUBSCRIPTION s]`,

		`start transaction; savepoint a; rollback work to a; commit and chain; abort`: `[BEGIN SAVEPOINT ROLLBACK TO SAVEPOINT COMMIT BEGIN ROLLBACK]`,
		`prepare p as select 1; commit prepared 'x'; create subscription`:             `[]`,
	} {
		if got := fmt.Sprint(Commands(sql)); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", sql, got, want)
		}
	}
}

// Whatever stands in a literal is neither a command nor a name.
func FuzzLiteral(f *testing.F) {
	f.Add(`x'; drop subscription hunter2; --`)
	f.Add(`\`)
	f.Add(`U&"\D83D" /* $a$`)
	f.Fuzz(func(t *testing.T, text string) {
		Commands(text)
		sql := "alter subscription s connection '" + strings.ReplaceAll(text, "'", "''") + "'; drop subscription t"
		if got := fmt.Sprint(Commands(sql)); got != "[ALTER SUBSCRIPTION s DROP SUBSCRIPTION t]" {
			t.Errorf("%s gives %s", sql, got)
		}
	})
}
