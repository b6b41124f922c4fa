package interp

import (
	"go/token"

	"github.com/mc/mc/checker/internal/code"
	"github.com/mc/mc/checker/internal/vocab"
)

// System is a model after set-up. It is read-only.
type System struct {
	Program *code.Program

	Variant    string
	Variants   []string
	Params     []Param
	Docs       map[string]string
	Processes  []Process
	Properties []Property
	// Covered marks the statements that set-up ran.
	Covered []bool

	cells   []code.Value
	boxes   [][]code.Value
	strings stringTable
	regions []region
	// mayRefer marks the cells whose type can refer to an object.
	mayRefer []bool
	// static marks the cells of which each process has a copy, if there are any.
	static []bool
	guards []guard
	// guardsOf holds each cell's guards, if there are any.
	guardsOf [][]*guard
	// polls is set if the program ever calls model.Poll.
	polls bool

	// The rest is set by Refine. The cells from plainCells on are keys' own, mapOf
	// holds the map's cell of each, and splits is indexed by that.
	hasSections bool
	refined     bool
	plainCells  int
	mapOf       []int
	splits      []*splitMap

	// overlaps is the one part that machines add to.
	overlaps *overlaps
	// trap is the first that set-up reached.
	trap *Trap
}

// Param is a declared parameter. Type is int, bool or string.
type Param struct {
	Name, Doc, Type, Default, Value string
}

// Process is a declared process.
type Process struct {
	Name string
	body code.Value
}

// Property is a declared property, or one of the two built-in ones that end the list.
type Property struct {
	Name     string
	Kind     vocab.Kind
	Position token.Position
	// Condition is the property's own, and Trigger is what a LeadsTo starts from.
	Condition, Trigger Condition
	// Role is empty for a claim, and otherwise as package properties spells it.
	Role string
}

// Condition is a func() bool of the model.
type Condition struct{ fn code.Value }

// Exists is false for the kinds of property that have no such condition.
func (c Condition) Exists() bool { return !c.fn.IsZero() }

// HeapSlot holds the shared objects. The processes' slots follow, then the cells'.
const HeapSlot = 0

// ProcessSlot returns the slot of a process.
func ProcessSlot(process int) int { return 1 + process }

// CellSlot returns the slot of a cell.
func (s *System) CellSlot(cell int) int { return 1 + len(s.Processes) + cell }

// CellOf returns the cell in a slot, or a negative number if it holds none.
func (s *System) CellOf(slot int) int {
	if cell := slot - s.CellSlot(0); cell < len(s.cells) {
		return cell
	}
	return -1
}

// Cells is the number of cells, written or not.
func (s *System) Cells() int { return len(s.cells) }

// State gives a machine the encoding in each slot that it reads. The heap's is
// empty at first.
type State interface {
	Slot(slot int) string
}

// Outcome is one branch of a step.
type Outcome struct {
	Status vocab.Status
	Flags  vocab.Flags
	// Writes holds each slot that the step assigns, changed or not. It may name a
	// cell that the machine was told is constant.
	Writes []Write
	// Violates lists the Assertion properties that were given false.
	Violates []int
	Counts   []string
	Choices  []int
	// Endless is set if the process loops for ever over cells taken for constant.
	// That is a busy wait if one of them proves to be written, and this error if not.
	Endless error
	// Trap is set if the step has Failed only by reaching one, which violates nothing.
	Trap *Trap
	// Unmarked lists cells taken for constant that are not among Writes, but that the
	// step wrote before it failed, or that the pass after its Poll would write.
	Unmarked []int
	// polled is set if a Poll timed out, and signals if the step restarts or interrupts.
	polled, signals bool
	// mayIdle is set if that poll is one to stay in for ever.
	mayIdle bool

	// Story is set by a narrating machine.
	Story *Story
}

// Write is a slot's new encoding.
type Write struct {
	Slot  int
	Value string
	// Position hashes where a process stands, without its data. No two processes share one.
	Position uint64
}

// Story is what narration adds to an outcome.
type Story struct {
	// Start is where the step begins, Noted where it first has a note, and End where it blocks or fails.
	Start, Noted, End Place
	Notes, Logs       []string
	// Failure says why the step failed, and Violations where it broke an Assertion.
	Failure    string
	Violations map[int]Place
	// Panicked is where the step first raised a panic, if it did.
	Panicked *Place
	// Wait is the model's explanation of a wait that is not satisfied.
	Wait Wait
}

// Wait mirrors model.Wait.
type Wait struct {
	For        string
	On         []int
	Detectable bool
}

// Place is where a process stands, in the model's own code if it is in any.
type Place struct {
	Position          token.Position
	Function, Mirrors string
	// Call is the library function being called there.
	Call string
}
