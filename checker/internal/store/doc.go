// Package store is the set of visited states. States are rows of words, kept in order of
// discovery, so that the store is also the search's queue. An open-addressed table finds
// them. It holds nothing that the rows do not, so it is rebuilt from them when it grows,
// and the old table and the new never exist together.
//
// Threads insert concurrently, in batches whose cache misses overlap. A thread first claims
// room for its whole batch. If that fails, all of them stop and the store grows: nothing
// moves in memory while an insertion runs.
//
// The kinds differ in where the rows lie and in what the table says of them:
//
//	Fast         rows in memory; the table has a state's index, or a one-word state itself
//	Compact      the same, fuller, and a wide row becomes the indexes of its halves (fold.go)
//	Fingerprint  rows in a file (file.go); the table has their hashes, and trusts them
//	Disk         rows in a file; the table has the block in which to look (disk.go)
package store
