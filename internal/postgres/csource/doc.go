// Package csource reads C as a reviewer does: as it is written, without headers or
// a preprocessor. So it takes any file of a tree, also one that mc cannot translate.
//
// Functions finds the definitions in a file and sums each up, for mc drift. Parse goes
// further, for mc review and mc mutate: it cuts a function into statements, and the
// rest of a file into parts that each declare a name or two. Compare then tells which
// statements and parts differ between two versions of some files, leaving out what
// cannot change behaviour: comments, layout, braces round one statement, the order of
// functions, consistent renamings, and the wording of messages.
//
// Nothing here knows types, so a declaration is told from an expression by its shape.
// Where the shape is unclear, two texts count as different.
package csource
