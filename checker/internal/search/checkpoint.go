package search

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mc/mc/checker/internal/fault"
	"github.com/mc/mc/checker/internal/reduce"
	"github.com/mc/mc/checker/internal/steps"
	"github.com/mc/mc/checker/internal/store"
	"github.com/mc/mc/internal/base/atomicfile"
)

// A checkpoint is, in order:
//
//	"mc checkpoint 2\n"
//	one line of JSON: the Identity, and the Engine that wrote it
//	the snapshot, in gob
//	the states, then the graph's sections, as in memory
//	the CRC-32C of all that, in 4 bytes, little-endian
//
// It holds the finished levels and whatever the current one has stored; resuming
// expands that level again. Version 1 had the same frame round another snapshot.
const (
	checkpointMagic   = "mc checkpoint "
	checkpointVersion = 2
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Checkpoint says where a search is saved and resumed.
type Checkpoint struct {
	Path, Resume string
	Every        time.Duration
	// Identity lists what must be the same on resuming.
	Identity []Setting
	// Engine identifies the compiled model. Encoded states mean nothing under another.
	Engine string

	older *olderSearch
}

// Setting is one thing that a search's results depend on.
type Setting struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// equals ignores the order of properties, which a built-in model may change between releases.
// The engine's digest then differs too, so no saved state depends on it.
func (s Setting) equals(other Setting) bool {
	sorted := func(list string) []string { return slices.Sorted(strings.SplitSeq(list, ", ")) }
	return s == other || s.Name == PropertiesSetting && slices.Equal(sorted(s.Value), sorted(other.Value))
}

type checkpointHeader struct {
	Identity []Setting `json:"identity"`
	Engine   string    `json:"engine"`
}

type snapshot struct {
	// WalksCut marks a search that was stopped during its random walks. Going on from
	// shorter walks could change the counts, and there is nothing to lose.
	WalksCut bool
	Variable []bool
	Grain    grain
	Table    *steps.Saved
	Reducer  *reduce.Saved
	Random   []byte
	Ledger   ledger
	States   int
	Covered  []bool
}

type checkpointFile struct {
	snapshot
	file   *os.File
	reader *bufio.Reader
}

func (f *checkpointFile) close() {
	if f != nil {
		_ = f.file.Close() // it was only read
	}
}

// save replaces the checkpoint, so that a crash at any moment leaves a whole one.
func (s *search) save() error {
	if err := atomicfile.WriteLarge(s.Checkpoint.Path, s.writeCheckpoint, s.Checkpoint.older.moveAside); err != nil {
		return fault.New("cannot write checkpoint %s: %v; any earlier one is kept", s.Checkpoint.Path, errors.Unwrap(err))
	}
	s.nextSave = time.Now().Add(s.Checkpoint.Every)
	return nil
}

func (s *search) writeCheckpoint(file io.Writer) error {
	saved := snapshot{WalksCut: s.walksCut, Variable: s.variable, Grain: s.grain, Table: s.table.Save(), Ledger: s.ledger, States: s.states.Len(), Covered: slices.Clone(s.Sys.Covered)}
	s.table.Covered(saved.Covered)
	saved.Random, _ = s.source.MarshalBinary() // a PCG always can
	if s.reducer != nil {
		saved.Reducer = &s.reducer.Saved
	}
	sum := crc32.New(castagnoli)
	w := bufio.NewWriter(io.MultiWriter(file, sum))
	_, err := fmt.Fprintf(w, "%s%d\n", checkpointMagic, checkpointVersion)
	err = errors.Join(err, json.NewEncoder(w).Encode(checkpointHeader{s.Checkpoint.Identity, s.Checkpoint.Engine}), gob.NewEncoder(w).Encode(saved))
	if err == nil {
		err = s.states.Save(w)
	}
	for _, section := range s.graphSections() {
		if err == nil {
			_, err = w.Write(section)
		}
	}
	if err = errors.Join(err, w.Flush()); err != nil {
		return err
	}
	return binary.Write(file, binary.LittleEndian, sum.Sum32())
}

// graphSections returns the graph of the finished levels.
func (s *search) graphSections() [][]byte {
	if s.graph == nil {
		return nil
	}
	return s.graph.Sections()
}

// open checks the checkpoint to resume from, if any, and reads up to its states.
func (c Checkpoint) open() (_ *checkpointFile, remarks []string, err error) {
	if c.Resume == "" {
		return nil, nil, nil
	}
	file, err := os.Open(c.Resume)
	if err != nil {
		return nil, nil, fault.New("cannot read checkpoint %s: %v", c.Resume, errors.Unwrap(err))
	}
	f := &checkpointFile{file: file}
	header, err := f.readHeader()
	if err == nil && header.Engine != c.Engine {
		var remark string
		if remark, err = c.migrate(header, f.reader); err == nil {
			f.close()
			return nil, []string{remark}, nil
		}
	}
	if err == nil {
		err = c.matches(header)
	}
	if err == nil && gob.NewDecoder(f.reader).Decode(&f.snapshot) != nil {
		err = errDamaged
	}
	if err != nil {
		f.close()
		return nil, nil, fault.New("checkpoint %s %v", c.Resume, err)
	}
	if f.WalksCut {
		f.close()
		return nil, nil, nil
	}
	return f, nil, nil
}

var errDamaged = errors.New("is truncated or damaged")

func (f *checkpointFile) readHeader() (header checkpointHeader, err error) {
	info, err := f.file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return header, errors.New("is not a regular file")
	}
	body := max(0, info.Size()-4)
	f.reader = bufio.NewReader(io.NewSectionReader(f.file, 0, body))
	line, _ := f.reader.ReadSlice('\n') // a cut line fails below
	number, ok := bytes.CutPrefix(line, []byte(checkpointMagic))
	if !ok && !strings.HasPrefix(checkpointMagic, string(line)) {
		return header, errors.New("is not a checkpoint of mc's")
	}
	if version, _ := strconv.Atoi(strings.TrimSpace(string(number))); version > checkpointVersion {
		return header, fmt.Errorf("has version %d, but this mc reads only up to %d: upgrade mc", version, checkpointVersion)
	}
	sum, stored := crc32.New(castagnoli), uint32(0)
	whole := io.NewSectionReader(f.file, 0, info.Size())
	if _, err := io.CopyN(sum, whole, body); err != nil || binary.Read(whole, binary.LittleEndian, &stored) != nil || stored != sum.Sum32() {
		return header, errDamaged
	}
	if line, err = f.reader.ReadBytes('\n'); err != nil || json.Unmarshal(line, &header) != nil {
		return header, errDamaged
	}
	return header, nil
}

func (c Checkpoint) matches(header checkpointHeader) error {
	for _, theirs := range header.Identity {
		if i := slices.IndexFunc(c.Identity, func(s Setting) bool { return s.Name == theirs.Name }); i < 0 || !c.Identity[i].equals(theirs) {
			ours := "none"
			if i >= 0 {
				ours = strconv.Quote(c.Identity[i].Value)
			}
			return fmt.Errorf("is from another search: its %s is %q, but this one's is %s", theirs.Name, theirs.Value, ours)
		}
	}
	if len(header.Identity) == 0 {
		return errDamaged
	}
	return nil
}

// resume puts a new attempt where a saved one was.
func (s *search) resume(f *checkpointFile) error {
	s.table.Restore(f.Table)
	s.ledger, s.source = f.Ledger, &rand.PCG{}
	s.random = rand.New(s.source)
	s.workers[0].cursor.Cover(f.Covered)
	if f.Reducer != nil {
		s.newReducer(f.Reducer)
	}
	if err := errors.Join(s.source.UnmarshalBinary(f.Random), s.newStores()); err != nil {
		return err
	}
	read := func(bytes []byte) error {
		if _, err := io.ReadFull(f.reader, bytes); err != nil {
			return errDamaged
		}
		return nil
	}
	err := s.states.Restore(f.States, read)
	if err == nil && s.graph != nil {
		err = s.graph.Resize(s.Graph)
		for _, section := range s.graphSections() {
			if err == nil {
				err = read(section)
			}
		}
	}
	if _, inFile := errors.AsType[*store.FileError](err); inFile {
		return err
	}
	if err != nil {
		return fault.New("cannot resume from checkpoint %s: %v", s.Checkpoint.Resume, err)
	}
	s.publish(f.States, int(s.Transitions))
	return nil
}
