package csource

import (
	"slices"
	"strings"
	"testing"
)

const ovenSource = `#define HOT 200
typedef enum Heat { COLD, WARM } Heat;
typedef struct Oven { int trays; Heat heat; void (*bell) (int); } Oven;
static int	timer = 5;
static void bake(Oven *oven, int trays);

static void
bake(Oven *oven, int trays)
{
	int			left = trays;

	Lock(oven, EXCLUSIVE);
	if (oven->trays > 0)
		ereport(ERROR, errcode(FULL), errmsg("full"));
	else
		oven->trays = trays;
	if (timer > HOT)
	{
		Cool(oven);
		Ring(oven);
	}
	if (left)
	{
		Wait(oven);
	}
	foreach(cell, loaves)
		left--;
}

void serve(void) { bake(&oven, 2); }
`

// differences lists what Compare finds, with - for the earlier version and + for the later.
func differences(before, after string) (found []string) {
	d := Compare([]*File{Parse("a.c", []byte(before))}, []*File{Parse("a.c", []byte(after))})
	for _, pair := range d.Functions {
		for i, version := range []*Definition{pair.Before, pair.After} {
			if version == nil {
				continue
			}
			for _, s := range version.Statements {
				if pair.Twin[s] == nil && s.Kind != Log {
					found = append(found, "-+"[i:i+1]+s.String())
				}
			}
		}
	}
	for i, parts := range [][]*Part{d.Removed, d.Added} {
		for _, part := range parts {
			found = append(found, "-+"[i:i+1]+strings.Join(part.Declares, ","))
		}
	}
	return found
}

func TestCompare(t *testing.T) {
	for name, c := range map[string]struct{ edits, want []string }{
		"comment and layout":    {edits: []string{"\tLock(oven, ", "/* first */ Lock (oven,\n"}},
		"braces":                {edits: []string{"left--;", "{ left--; }"}},
		"local renamed":         {edits: []string{"left", "remaining"}},
		"function renamed":      {edits: []string{"bake", "roast", "HOT", "LIMIT", "timer", "clock", "WARM", "MILD"}},
		"field renamed":         {edits: []string{"->trays", "->racks", "{ int trays", "{ int racks"}},
		"log line":              {edits: []string{"Cool(oven);", `elog(DEBUG1, "%d", oven->trays); Cool(oven);`}},
		"error reworded":        {edits: []string{`errmsg("full")`, `errmsg("no room"), errhint("Wait.")`}},
		"another error":         {[]string{"FULL", "BUSY"}, []string{`-ereport(ERROR, errcode(FULL), errmsg("full"));`, `+ereport(ERROR, errcode(BUSY), errmsg("full"));`}},
		"error made a warning":  {[]string{"ERROR", "WARNING"}, []string{`-ereport(ERROR, errcode(FULL), errmsg("full"));`}},
		"log with an effect":    {[]string{"Cool(oven);", `elog(LOG, "%d", left++); Cool(oven);`}, []string{`+elog(LOG, "%d", left++);`}},
		"log with a call":       {[]string{"Cool(oven);", `elog(LOG, "%d", Open()); Cool(oven);`}, []string{`+elog(LOG, "%d", Open());`}},
		"log takes the branch":  {[]string{"loaves)\n", `loaves) elog(LOG, "x");`}, []string{"-left--;", "+left--;"}},
		"no rename of a symbol": {[]string{"EXCLUSIVE", "SHARED"}, []string{"-Lock(oven, EXCLUSIVE);", "+Lock(oven, SHARED);"}},
		"condition":             {[]string{"timer > HOT", "timer >= HOT"}, []string{"-if (timer > HOT)", "+if (timer >= HOT)"}},
		"out of its block":      {[]string{"\t\tRing(oven);\n\t}", "}\nRing(oven);"}, []string{"-Ring(oven);", "+Ring(oven);"}},
		"switched off":          {[]string{"\t\tRing(oven);\n", "#ifdef X\nRing(oven);\n#endif\n"}, []string{"+#ifdef X", "+#endif"}},
		"renamed and changed":   {[]string{"HOT 200", "LIMIT 300", "HOT", "LIMIT"}, []string{"-HOT", "+LIMIT"}},
		"field's type":          {[]string{"{ int trays", "{ char trays", "(int);", "(long);"}, []string{"-.trays", "-.bell", "+.trays", "+.bell"}},
		"enumerator and value":  {[]string{"COLD,", "COLD, OFF = 7,", "= 5", "= 6"}, []string{"-timer", "+OFF", "+timer"}},
	} {
		got := differences(ovenSource, strings.NewReplacer(c.edits...).Replace(ovenSource))
		for i := range got {
			got[i] = strings.TrimSpace(got[i])
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

// However the diff pairs the lines, the statement that has changed its branch is named.
func TestAStatementMovedToAnotherBranchHasChanged(t *testing.T) {
	got := differences(ovenSource, strings.NewReplacer("\t\tRing(oven);\n", "", "Wait(oven);", "Ring(oven); Wait(oven);").Replace(ovenSource))
	if !slices.Contains(got, "-Ring(oven);") || !slices.Contains(got, "+Ring(oven);") {
		t.Errorf("got %q", got)
	}
}

func FuzzCompare(f *testing.F) {
	f.Add(ovenSource, ovenSource[:300])
	f.Add("f(){do while}g(){case}h(){if(\n#if\n}", "enum{\n#if\n,}};int(*)(;f(){for(a b)x:}")
	f.Fuzz(func(t *testing.T, a, b string) {
		differences(a, b)
		if found := differences(a, a); found != nil {
			t.Errorf("a text differs from itself in %q", found)
		}
	})
}
