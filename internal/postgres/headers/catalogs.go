package headers

import (
	"fmt"
	"path"
	"regexp"
	"strings"
)

var (
	comment     = regexp.MustCompile(`(?s)/\*.*?\*/`)
	catalogBody = regexp.MustCompile(`(?s)\nCATALOG\(.*?\{(.*?)\}`)
	forClients  = regexp.MustCompile(`(?s)#ifdef EXPOSE_TO_CLIENT_CODE\n(.*?)#endif\s*/\* EXPOSE_TO_CLIENT_CODE`)
)

// catalog writes the header with a catalog's object identifiers and column numbers.
// It is empty if the tree has no such catalog.
func (t *Tree) catalog(name string) string {
	header, table := t.header(name+".h"), path.Base(name)
	if header == "" {
		return ""
	}
	var out strings.Builder
	fmt.Fprintf(&out, "#ifndef MC_%[1]s_D\n#define MC_%[1]s_D\n", table)
	define := func(m []string) string { return "#define " + m[2] + " " + m[1] }
	for _, pattern := range []string{`\nCATALOG\(\w+,(\d+),(\w+)\)`, `BKI_ROWTYPE_OID\((\d+),(\w+)\)`, `\nDECLARE_\w*INDEX\w*\(\w+, *(\d+), *(\w+),`} {
		out.WriteString(lines(pattern, header, define))
	}
	out.WriteString(lines(`\nDECLARE_OID_DEFINING_MACRO\((\w+), *(\d+)\)`, header, func(m []string) string { return "#define " + m[1] + " " + m[2] }))
	if body := catalogBody.FindStringSubmatch(comment.ReplaceAllString(header, "")); body != nil {
		columns := 0
		out.WriteString(lines(`(?m)^\s+\w+\s+(\w+)[^;]*;`, body[1], func(m []string) string {
			columns++
			return fmt.Sprintf("#define Anum_%s_%s %d", table, m[1], columns)
		}))
		fmt.Fprintf(&out, "#define Natts_%s %d\n", table, columns)
	}
	for _, section := range forClients.FindAllStringSubmatch(header, -1) {
		out.WriteString(section[1])
	}
	if table != "pg_proc" { // whose rows have no symbols
		t.symbols(&out, name)
	}
	return out.String() + "#endif\n"
}

func (t *Tree) symbols(out *strings.Builder, catalog string) {
	for _, row := range t.rows(catalog) {
		if row["oid_symbol"] != "" {
			fmt.Fprintf(out, "#define %s %s\n", row["oid_symbol"], row["oid"])
		}
		if name := strings.ToUpper(row["typname"]); name != "" && row["oid"] != "" {
			fmt.Fprintf(out, "#define %sOID %s\n", name, row["oid"])
			if row["array_type_oid"] != "" {
				fmt.Fprintf(out, "#define %sARRAYOID %s\n", name, row["array_type_oid"])
			}
		}
	}
}
