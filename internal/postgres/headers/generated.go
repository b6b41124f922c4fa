package headers

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var generators = map[string]func(*Tree) string{
	"utils/errcodes.h":         (*Tree).errorCodes,
	"utils/wait_event_types.h": (*Tree).waitEvents,
	"utils/fmgroids.h":         (*Tree).functionOids,
	"utils/fmgrprotos.h":       (*Tree).functionPrototypes,
	"utils/probes.h":           func(*Tree) string { return "" },
	"nodes/nodetags.h":         (*Tree).nodeTags,
	"catalog/syscache_ids.h":   (*Tree).cacheIDs,
	"storage/lwlocknames.h":    (*Tree).lwlockNames,
}

// lines joins what write makes of each match, but for repeats.
func lines(pattern, text string, write func(match []string) string) string {
	var out strings.Builder
	seen := map[string]bool{}
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		if line := write(match); !seen[line] {
			seen[line] = true
			out.WriteString(line + "\n")
		}
	}
	return out.String()
}

func (t *Tree) errorCodes() string {
	return lines(`\n(\w)(\w)(\w)(\w)(\w)\s+\w\s+(ERRCODE_\w+)`, t.text("src/backend/utils/errcodes.txt"), func(m []string) string {
		return fmt.Sprintf("#define %s MAKE_SQLSTATE('%s')", m[6], strings.Join(m[1:6], "','"))
	})
}

func (t *Tree) waitEvents() string {
	names := lines(`\n([A-Z][A-Z0-9_]+)\t`, t.text("src/backend/utils/activity/wait_event_names.txt"), func(m []string) string { return "WAIT_EVENT_" + m[1] + "," })
	return "#ifndef MC_WAIT_EVENTS\n#define MC_WAIT_EVENTS\n" + t.header("utils/wait_classes.h") + "\nenum { MC_NO_WAIT_EVENT,\n" + names + "};\n#endif\n"
}

// rows returns the entries of a catalog's initial data, as their keys and values.
func (t *Tree) rows(catalog string) (rows []map[string]string) {
	for entry := range strings.SplitSeq(t.header(catalog+".dat"), "\n{") {
		row, parts := map[string]string{}, strings.Split(entry, " => '")
		for i, part := range parts[1:] {
			key := parts[i][strings.LastIndexAny(parts[i], " \n")+1:]
			row[key], _, _ = strings.Cut(part, "'")
		}
		rows = append(rows, row)
	}
	return rows
}

func (t *Tree) functionOids() string {
	rows, namesakes := t.rows("catalog/pg_proc"), map[string]int{}
	for _, row := range rows {
		namesakes[row["proname"]]++
	}
	var out strings.Builder
	for _, row := range rows {
		name := row["proname"]
		if namesakes[name] > 1 {
			name = strings.Join(append([]string{name}, strings.Fields(row["proargtypes"])...), "_")
		}
		if row["oid"] != "" {
			fmt.Fprintf(&out, "#define F_%s %s\n", strings.ToUpper(name), row["oid"])
		}
	}
	return out.String()
}

func (t *Tree) functionPrototypes() string {
	var names []string
	for _, row := range t.rows("catalog/pg_proc") {
		if row["prosrc"] != "" && row["prolang"] == "" && row["prokind"] != "a" {
			names = append(names, row["prosrc"])
		}
	}
	slices.Sort(names)
	return "#ifndef MC_PROTOTYPES\n#define MC_PROTOTYPES\n#include \"fmgr.h\"\ntypedef Datum mc_sql_function(PG_FUNCTION_ARGS);\nextern mc_sql_function " +
		strings.Join(append(slices.Compact(names), "mc_no_function"), ",\n") + ";\n#endif\n"
}

func (t *Tree) nodeTags() string {
	script := t.text("src/backend/nodes/gen_node_support.pl")
	listed := func(array string) []string {
		_, rest, _ := strings.Cut(script, "my @"+array+" = qw(")
		list, _, _ := strings.Cut(rest, ")")
		return strings.Fields(list)
	}
	tags := append(listed("extra_tags"), "List")
	structs := regexp.MustCompile(`\n(?:typedef )?struct (\w+)\s*(?:/\*.*\*/\s*)?\{|\ntypedef (?:struct )?\w+ (\w+);`)
	for _, file := range listed("all_input_files") {
		for line := range strings.SplitSeq(t.header(file), "\n}") {
			if at := strings.Index(line, "\ntypedef "); at >= 0 || strings.Contains(line, "\nstruct ") {
				for _, m := range structs.FindAllStringSubmatch(line, -1) {
					tags = append(tags, m[1]+m[2])
				}
			}
		}
	}
	slices.Sort(tags)
	return "T_" + strings.Join(slices.Compact(tags), ",\nT_") + "\n"
}

func (t *Tree) cacheIDs() string {
	catalogs, _ := fs.Glob(t.files, path.Join(t.Include, "catalog/pg_*.h")) // the pattern is valid
	var all strings.Builder
	for _, name := range catalogs {
		all.WriteString(t.text(name))
	}
	ids := lines(`\nMAKE_SYSCACHE\((\w+),`, all.String(), func(m []string) string { return m[1] + "," })
	return "typedef enum SysCacheIdentifier { SYSCACHEID_INVALID = -1,\n" + ids + "MC_CACHES } SysCacheIdentifier;\n#define SysCacheSize MC_CACHES\n"
}

// lwlocks gives each named lock's number.
func (t *Tree) lwlocks(write func(name, number string) string) string {
	if t.installed {
		return lines(`#define (\w+)\s+\(&MainLWLockArray\[(\d+)\]`, t.header("storage/lwlocknames.h"), func(m []string) string { return write(m[1], m[2]) })
	}
	return lines(`\nPG_LWLOCK\((\d+), *(\w+)\)`, t.header("storage/lwlocklist.h"), func(m []string) string { return write(m[2]+"Lock", m[1]) }) +
		lines(`\n(\w+Lock)\s+(\d+)`, t.text("src/backend/storage/lmgr/lwlocknames.txt"), func(m []string) string { return write(m[1], m[2]) })
}

func (t *Tree) lwlockNames() string {
	count := 0
	names := t.lwlocks(func(name, number string) string {
		n, _ := strconv.Atoi(number) // digits
		count = max(count, n+1)
		return fmt.Sprintf("#define %s (&MainLWLockArray[%s].lock)", name, number)
	})
	return names + fmt.Sprintf("#define NUM_INDIVIDUAL_LWLOCKS %d\n", count)
}

// lwlockList has a line MC_LWLOCK(number, "name") for each named lock, for a harness to create them.
func (t *Tree) lwlockList() string {
	return t.lwlocks(func(name, number string) string { return fmt.Sprintf("MC_LWLOCK(%s, %q)", number, name) })
}
