package cgen

import "strings"

func (g *generator) statements(count, depth int) {
	for range count {
		g.statement(depth)
	}
}

func (g *generator) block(depth int) {
	outer := g.places
	g.printf("{")
	if g.random.IntN(3) == 0 {
		g.declare()
	}
	g.statements(1+g.random.IntN(3), depth-1)
	g.printf("}")
	g.places = outer
}

func (g *generator) statement(depth int) {
	choice := g.random.IntN(16)
	if depth <= 0 {
		choice = 6 + g.random.IntN(10)
	}
	switch choice {
	case 0, 1:
		g.printf("if (%s)", g.effect(2))
		g.block(depth)
		if choice == 1 {
			g.printf("else")
			g.block(depth)
		}
	case 2, 3:
		g.loop(depth)
	case 4:
		g.switchStatement(depth)
	case 5:
		g.jumps(depth)
	case 6:
		if g.inLoop || g.inSwitch {
			g.printf("if (%s) %s;", g.value(1), map[bool]string{true: g.pick("break", "continue"), false: "break"}[g.inLoop])
		}
	case 7, 8, 9:
		g.memory()
	case 10, 11, 12:
		g.printf("out(%s);", g.effect(3))
	default:
		g.printf("%s%s;", g.pick("", "(void) "), g.effect(3))
	}
}

func (g *generator) loop(depth int) {
	outer, counter := g.inLoop, g.name("n")
	g.inLoop = true
	switch g.random.IntN(3) {
	case 0:
		g.printf("{ for (int %s = 0; %[1]s < 3; %[1]s++)", counter)
		g.block(depth)
	case 1:
		g.printf("{ unsigned char %s = 254; while (++%[1]s != 1)", counter)
		g.block(depth)
	default:
		g.printf("{ int %s = %d; do", counter, g.random.IntN(3))
		g.block(depth)
		g.printf("while (%s);", g.pick("0", counter+"-- > 0"))
	}
	g.printf("}")
	g.inLoop = outer
}

func (g *generator) switchStatement(depth int) {
	outer := g.inSwitch
	g.inSwitch = true
	// gcc 12 crashes on some switches whose value is a _Bool.
	g.printf("switch ((%s) (%s %% 5)) {", strings.Replace(g.integerType(), "_Bool", "int", 1), g.effect(2))
	labels := []string{"case 0:", "case 1: case 4:", "case -1:", "case 2 ... 3:", "default:"}
	g.random.Shuffle(len(labels), func(i, j int) { labels[i], labels[j] = labels[j], labels[i] })
	for _, label := range labels[:2+g.random.IntN(4)] {
		g.printf("%s out(%d);", label, g.random.IntN(100))
		g.block(depth)
		g.printf("%s", g.pick("break;", ""))
	}
	g.printf("}")
	g.inSwitch = outer
}

func (g *generator) jumps(depth int) {
	label, counter := g.name("label"), g.name("n")
	switch g.random.IntN(3) {
	case 0:
		g.printf("if (%s) goto %s;", g.value(1), label)
		g.block(depth)
		g.printf("%s: ;", label)
	case 1:
		g.printf("{ int %s = 0; %s:", counter, label)
		g.block(depth)
		g.printf("if (++%s < 2) goto %s; }", counter, label)
	default:
		g.printf("{ int %[1]s = 0; if (%[3]s) goto %[2]s; for (; %[1]s < 2; %[1]s++) { int skipped[2]; out(1); %[2]s: skipped[1] = %[1]s; out(skipped[1]); } }",
			counter, label, g.value(1))
	}
}

// memory writes one of the ways in which C moves values about.
func (g *generator) memory() {
	v, i := g.value(1), g.index(2)
	g.printf("{ %s }", g.pick(
		"p = "+g.pick("&local", "&@records["+i+"]", "@records + "+i)+";",
		"local = @changed(@records["+i+"], "+v+");",
		"@record copy = *p; copy.b = "+v+"; @records[3] = copy;",
		"@bump(&@array["+i+"]); @element mine = "+v+"; @bump(&mine); out(mine);",
		"for (@element *q = @array; q < @array + 4; q++) *q ^= "+g.constant()+";",
		"@element *q = &@array[3]; out(*q--); out(*--q); q += 2; out(q[-1]);",
		"@cell c = { .l = "+v+" }; out(c.l); c.r = p; out(c.r->a); c.i = "+g.constant()+"; out(c.i);",
		"void *any = p; @record *back = any; out(back->b); out(*("+g.fields[0]+" *) any);",
		"uintptr_t word = (uintptr_t) p; out(((@record *) word)->a); word = "+v+"; out((uintptr_t) (void *) word);",
		"@record *made = calloc(1, sizeof *made); made->next = p; out(made->next->a + made->b); free(made);",
		"long *row = malloc(2 * sizeof(long)); row[0] = "+v+"; row[1] = 7; row = realloc(row, 5 * sizeof *row); row[4] = row[0]; out(row[4] - row[1]);",
		"@bag *bag = malloc(offsetof(@bag, items) + 4 * sizeof(short)); memset(bag, 0, sizeof(@bag) + 8); bag->items["+i+"] = "+v+"; out(bag->items[1] + bag->count);",
		"memset(&local, 0, sizeof local); memset(@array, 0, "+i+" * sizeof(@element));",
		"memcpy(&local, &@records["+i+"], sizeof local); memmove(@array + 1, @array, 2 * sizeof @array[0]);",
		"char bytes[8] = \"ab\"; int whole = "+v+"; short half; memcpy(bytes + 2, &whole, 4); memcpy(&half, bytes + 3, 2); out(half); out(bytes[1] + bytes[7]);",
		"char text[12]; out(snprintf(text, sizeof text, \"%s_%u%%%03d%lx\", \"pg\", (unsigned) "+v+", (int) "+g.constant()+", (long) "+i+")); out(strlen(text)); "+
			"for (char *c = text; *c; c++) out(*c); out(strcmp(text, \"pg_1\") > 0); out(strncmp(text, \"pg_\", 3));",
		"int unset; if ("+v+") unset = 1; else unset = 2; out(unset); int **twice = &(int *) { &unset }; **twice += 4; out(unset);",
	))
}
