package std_test

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"sort"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	ourcmp "github.com/mc/mc/internal/runtime/std/cmp"
	ourerrors "github.com/mc/mc/internal/runtime/std/errors"
	ourmaps "github.com/mc/mc/internal/runtime/std/maps"
	ourslices "github.com/mc/mc/internal/runtime/std/slices"
	oursort "github.com/mc/mc/internal/runtime/std/sort"
	ourstrconv "github.com/mc/mc/internal/runtime/std/strconv"
	ourstrings "github.com/mc/mc/internal/runtime/std/strings"
	ourutf8 "github.com/mc/mc/internal/runtime/std/unicode/utf8"
)

// fmt and strconv.Quote need the interpreter: package gogen tests them.

// twin compiles only if both functions have the same signature.
func twin[F any](ours, theirs F) [2]reflect.Value {
	return [2]reflect.Value{reflect.ValueOf(ours), reflect.ValueOf(theirs)}
}

var twins = map[string][2]reflect.Value{
	"cmp.Less":                    twin(ourcmp.Less[string], cmp.Less[string]),
	"cmp.Compare":                 twin(ourcmp.Compare[string], cmp.Compare[string]),
	"cmp.Or":                      twin(ourcmp.Or[int], cmp.Or[int]),
	"utf8.ValidRune":              twin(ourutf8.ValidRune, utf8.ValidRune),
	"utf8.RuneLen":                twin(ourutf8.RuneLen, utf8.RuneLen),
	"utf8.RuneStart":              twin(ourutf8.RuneStart, utf8.RuneStart),
	"utf8.DecodeRuneInString":     twin(ourutf8.DecodeRuneInString, utf8.DecodeRuneInString),
	"utf8.DecodeLastRuneInString": twin(ourutf8.DecodeLastRuneInString, utf8.DecodeLastRuneInString),
	"utf8.DecodeRune":             twin(ourutf8.DecodeRune, utf8.DecodeRune),
	"utf8.DecodeLastRune":         twin(ourutf8.DecodeLastRune, utf8.DecodeLastRune),
	"utf8.RuneCountInString":      twin(ourutf8.RuneCountInString, utf8.RuneCountInString),
	"utf8.RuneCount":              twin(ourutf8.RuneCount, utf8.RuneCount),
	"utf8.ValidString":            twin(ourutf8.ValidString, utf8.ValidString),
	"utf8.Valid":                  twin(ourutf8.Valid, utf8.Valid),
	"utf8.AppendRune":             twin(ourutf8.AppendRune, utf8.AppendRune),
	"utf8.EncodeRune":             twin(ourutf8.EncodeRune, utf8.EncodeRune),
	"strings.Compare":             twin(ourstrings.Compare, strings.Compare),
	"strings.HasPrefix":           twin(ourstrings.HasPrefix, strings.HasPrefix),
	"strings.HasSuffix":           twin(ourstrings.HasSuffix, strings.HasSuffix),
	"strings.Index":               twin(ourstrings.Index, strings.Index),
	"strings.LastIndex":           twin(ourstrings.LastIndex, strings.LastIndex),
	"strings.IndexByte":           twin(ourstrings.IndexByte, strings.IndexByte),
	"strings.LastIndexByte":       twin(ourstrings.LastIndexByte, strings.LastIndexByte),
	"strings.IndexFunc":           twin(ourstrings.IndexFunc, strings.IndexFunc),
	"strings.LastIndexFunc":       twin(ourstrings.LastIndexFunc, strings.LastIndexFunc),
	"strings.IndexRune":           twin(ourstrings.IndexRune, strings.IndexRune),
	"strings.IndexAny":            twin(ourstrings.IndexAny, strings.IndexAny),
	"strings.LastIndexAny":        twin(ourstrings.LastIndexAny, strings.LastIndexAny),
	"strings.Contains":            twin(ourstrings.Contains, strings.Contains),
	"strings.ContainsRune":        twin(ourstrings.ContainsRune, strings.ContainsRune),
	"strings.ContainsAny":         twin(ourstrings.ContainsAny, strings.ContainsAny),
	"strings.ContainsFunc":        twin(ourstrings.ContainsFunc, strings.ContainsFunc),
	"strings.Count":               twin(ourstrings.Count, strings.Count),
	"strings.Cut":                 twin(ourstrings.Cut, strings.Cut),
	"strings.CutPrefix":           twin(ourstrings.CutPrefix, strings.CutPrefix),
	"strings.CutSuffix":           twin(ourstrings.CutSuffix, strings.CutSuffix),
	"strings.Split":               twin(ourstrings.Split, strings.Split),
	"strings.SplitN":              twin(ourstrings.SplitN, strings.SplitN),
	"strings.Fields":              twin(ourstrings.Fields, strings.Fields),
	"strings.FieldsFunc":          twin(ourstrings.FieldsFunc, strings.FieldsFunc),
	"strings.Join":                twin(ourstrings.Join, strings.Join),
	"strings.Clone":               twin(ourstrings.Clone, strings.Clone),
	"strings.Repeat":              twin(ourstrings.Repeat, strings.Repeat),
	"strings.Replace":             twin(ourstrings.Replace, strings.Replace),
	"strings.ReplaceAll":          twin(ourstrings.ReplaceAll, strings.ReplaceAll),
	"strings.Map":                 twin(ourstrings.Map, strings.Map),
	"strings.TrimLeftFunc":        twin(ourstrings.TrimLeftFunc, strings.TrimLeftFunc),
	"strings.TrimRightFunc":       twin(ourstrings.TrimRightFunc, strings.TrimRightFunc),
	"strings.TrimFunc":            twin(ourstrings.TrimFunc, strings.TrimFunc),
	"strings.TrimSpace":           twin(ourstrings.TrimSpace, strings.TrimSpace),
	"strings.Trim":                twin(ourstrings.Trim, strings.Trim),
	"strings.TrimLeft":            twin(ourstrings.TrimLeft, strings.TrimLeft),
	"strings.TrimRight":           twin(ourstrings.TrimRight, strings.TrimRight),
	"strings.TrimPrefix":          twin(ourstrings.TrimPrefix, strings.TrimPrefix),
	"strings.TrimSuffix":          twin(ourstrings.TrimSuffix, strings.TrimSuffix),
	"strconv.Itoa":                twin(ourstrconv.Itoa, strconv.Itoa),
	"strconv.FormatBool":          twin(ourstrconv.FormatBool, strconv.FormatBool),
	"strconv.FormatInt":           twin(ourstrconv.FormatInt, strconv.FormatInt),
	"strconv.FormatUint":          twin(ourstrconv.FormatUint, strconv.FormatUint),
	"strconv.ParseBool":           twin(ourstrconv.ParseBool, strconv.ParseBool),
	"strconv.Atoi":                twin(ourstrconv.Atoi, strconv.Atoi),
	"strconv.ParseInt":            twin(ourstrconv.ParseInt, strconv.ParseInt),
	"strconv.ParseUint":           twin(ourstrconv.ParseUint, strconv.ParseUint),
	"slices.Index":                twin(ourslices.Index[[]int], slices.Index[[]int]),
	"slices.IndexFunc":            twin(ourslices.IndexFunc[[]int], slices.IndexFunc[[]int]),
	"slices.Contains":             twin(ourslices.Contains[[]int], slices.Contains[[]int]),
	"slices.ContainsFunc":         twin(ourslices.ContainsFunc[[]int], slices.ContainsFunc[[]int]),
	"slices.Equal":                twin(ourslices.Equal[[]int], slices.Equal[[]int]),
	"slices.Compare":              twin(ourslices.Compare[[]int], slices.Compare[[]int]),
	"slices.Clone":                twin(ourslices.Clone[[]int], slices.Clone[[]int]),
	"slices.Clip":                 twin(ourslices.Clip[[]int], slices.Clip[[]int]),
	"slices.Grow":                 twin(ourslices.Grow[[]int], slices.Grow[[]int]),
	"slices.Concat":               twin(ourslices.Concat[[]int], slices.Concat[[]int]),
	"slices.Repeat":               twin(ourslices.Repeat[[]int], slices.Repeat[[]int]),
	"slices.Insert":               twin(ourslices.Insert[[]int], slices.Insert[[]int]),
	"slices.Replace":              twin(ourslices.Replace[[]int], slices.Replace[[]int]),
	"slices.Delete":               twin(ourslices.Delete[[]int], slices.Delete[[]int]),
	"slices.DeleteFunc":           twin(ourslices.DeleteFunc[[]int], slices.DeleteFunc[[]int]),
	"slices.Compact":              twin(ourslices.Compact[[]int], slices.Compact[[]int]),
	"slices.CompactFunc":          twin(ourslices.CompactFunc[[]int], slices.CompactFunc[[]int]),
	"slices.Reverse":              twin(ourslices.Reverse[[]int], slices.Reverse[[]int]),
	"slices.Sort":                 twin(ourslices.Sort[[]int], slices.Sort[[]int]),
	"slices.SortStableFunc":       twin(ourslices.SortStableFunc[[]int], slices.SortStableFunc[[]int]),
	"slices.IsSorted":             twin(ourslices.IsSorted[[]int], slices.IsSorted[[]int]),
	"slices.IsSortedFunc":         twin(ourslices.IsSortedFunc[[]int], slices.IsSortedFunc[[]int]),
	"slices.BinarySearch":         twin(ourslices.BinarySearch[[]int], slices.BinarySearch[[]int]),
	"slices.Min":                  twin(ourslices.Min[[]int], slices.Min[[]int]),
	"slices.Max":                  twin(ourslices.Max[[]int], slices.Max[[]int]),
	"slices.MinFunc":              twin(ourslices.MinFunc[[]int], slices.MinFunc[[]int]),
	"slices.MaxFunc":              twin(ourslices.MaxFunc[[]int], slices.MaxFunc[[]int]),
	"slices.EqualFunc":            twin(ourslices.EqualFunc[[]int, []int], slices.EqualFunc[[]int, []int]),
	"slices.CompareFunc":          twin(ourslices.CompareFunc[[]int, []int], slices.CompareFunc[[]int, []int]),
	"maps.Clone":                  twin(ourmaps.Clone[map[int]int], maps.Clone[map[int]int]),
	"maps.DeleteFunc":             twin(ourmaps.DeleteFunc[map[int]int], maps.DeleteFunc[map[int]int]),
	"maps.Copy":                   twin(ourmaps.Copy[map[int]int, map[int]int], maps.Copy[map[int]int, map[int]int]),
	"maps.Equal":                  twin(ourmaps.Equal[map[int]int, map[int]int], maps.Equal[map[int]int, map[int]int]),
	"maps.EqualFunc":              twin(ourmaps.EqualFunc[map[int]int, map[int]int], maps.EqualFunc[map[int]int, map[int]int]),
	"sort.Ints":                   twin(oursort.Ints, sort.Ints),
	"sort.Strings":                twin(oursort.Strings, sort.Strings),
	"sort.IntsAreSorted":          twin(oursort.IntsAreSorted, sort.IntsAreSorted),
	"sort.StringsAreSorted":       twin(oursort.StringsAreSorted, sort.StringsAreSorted),
	"sort.SearchInts":             twin(oursort.SearchInts, sort.SearchInts),
	"sort.SearchStrings":          twin(oursort.SearchStrings, sort.SearchStrings),
}

func TestFunctionsAgreeWithTheStandardLibrary(t *testing.T) {
	for name, pair := range twins {
		for seed := range uint64(1500) {
			given, ours := outcome(pair[0], seed)
			if _, theirs := outcome(pair[1], seed); ours != theirs {
				t.Errorf("%s(%s) gives %s, want %s", name, given, ours, theirs)
				break
			}
		}
	}
}

// outcome calls f on the seed's arguments, and spells out what it returns and
// what it leaves in them.
func outcome(f reflect.Value, seed uint64) (given, result string) {
	random := rand.New(rand.NewPCG(seed, 0))
	args := make([]reflect.Value, f.Type().NumIn())
	for i := range args {
		args[i] = arbitrary(random, f.Type().In(i))
	}
	given = spell(args)
	defer func() {
		if recover() != nil {
			result = "a panic"
		}
	}()
	call := f.Call
	if f.Type().IsVariadic() {
		call = f.CallSlice
	}
	return given, spell(call(args)) + " leaving " + spell(args)
}

func spell(values []reflect.Value) string {
	var words []string
	for _, v := range values {
		switch x := v.Interface().(type) {
		case *strconv.NumError:
			words = append(words, fmt.Sprint(x.Func, x.Num, x.Err))
		case *ourstrconv.NumError:
			words = append(words, fmt.Sprint(x.Func, x.Num, x.Err))
		default:
			if v.Kind() != reflect.Func {
				words = append(words, fmt.Sprintf("%#v", x))
			}
		}
	}
	return strings.Join(words, ", ")
}

var (
	pieces = []string{"a", "a", "b", "ab", " ", "\t", "\u2003", "é", "世", "\xff", "\xe4\xb8", "\uFFFD"}
	digits = []string{"0", "1", "7", "9", "-", "+", "_", "0x", "0b", "f", "t", "128", "9223372036854775808", "1844674407370955161"}
	edges  = []int64{8, 10, 10, 16, 36, 64, 'a', 0x80}
	runes  = []rune{-1, 'a', 'b', ' ', 'é', '世', 0xD800, 0xFFFD, 0x10FFFF, 0x110000}
)

func arbitrary(random *rand.Rand, t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	switch t.Kind() {
	case reflect.Bool:
		v.SetBool(random.IntN(2) == 0)
	case reflect.Int:
		v.SetInt(random.Int64N(5) - 1)
		if random.IntN(3) == 0 {
			v.SetInt(edges[random.IntN(len(edges))])
		}
	case reflect.Int32:
		v.SetInt(int64(runes[random.IntN(len(runes))]))
	case reflect.Int64:
		v.SetInt(int64(random.Uint64()) >> random.IntN(64))
	case reflect.Uint8, reflect.Uint64:
		v.SetUint(random.Uint64() >> random.IntN(64))
	case reflect.String:
		from := [][]string{pieces, pieces[:4], digits}[random.IntN(3)]
		for range random.IntN(5) {
			v.SetString(v.String() + from[random.IntN(len(from))])
		}
	case reflect.Slice:
		if n := random.IntN(7); n > 0 {
			v.Set(reflect.MakeSlice(t, n-1, n-1+random.IntN(3)))
		}
		for i := range v.Len() {
			v.Index(i).Set(arbitrary(random, t.Elem()))
		}
	case reflect.Map:
		if n := random.IntN(4); n > 0 {
			v.Set(reflect.MakeMap(t))
			for range n - 1 {
				v.SetMapIndex(arbitrary(random, t.Key()), arbitrary(random, t.Elem()))
			}
		}
	case reflect.Func:
		for _, f := range []any{
			func(r rune) bool { return r != 'a' && r < '世' },
			func(r rune) rune { return r - 'b' },
			func(n int) bool { return n%2 == 0 },
			func(a, b int) bool { return a < b },
			func(a, b int) int { return a/2 - b/2 },
		} {
			if reflect.TypeOf(f) == t {
				v.Set(reflect.ValueOf(f))
			}
		}
	}
	return v
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s gives %v, want %v", what, got, want)
	}
}

func TestIteratorsAndSorts(t *testing.T) {
	s := []int{3, 1, 2, 1, 5}
	m := ourmaps.Collect(ourslices.All(s))
	expect(t, "Collect(All)", m, maps.Collect(slices.All(s)))
	expect(t, "Backward", ourmaps.Collect(ourslices.Backward(s)), m)
	expect(t, "Keys", ourslices.Sorted(ourmaps.Keys(m)), []int{0, 1, 2, 3, 4})
	expect(t, "Values", ourslices.SortedFunc(ourmaps.Values(m), func(a, b int) int { return b - a }), []int{5, 3, 2, 1, 1})
	expect(t, "Chunk", ourslices.Collect(ourslices.Chunk(s, 2)), [][]int{{3, 1}, {2, 1}, {5}})
	expect(t, "SplitSeq", ourslices.Collect(ourstrings.SplitSeq("a,,b", ",")), []string{"a", "", "b"})
	expect(t, "FieldsSeq", ourslices.Collect(ourstrings.FieldsSeq(" a  b")), []string{"a", "b"})
	for i, v := range ourslices.Backward(s) {
		expect(t, "Backward's first", [2]int{i, v}, [2]int{4, 5})
		break
	}

	oursort.Sort(oursort.Reverse(sort.IntSlice(s)))
	expect(t, "Sort(Reverse)", s, []int{5, 3, 2, 1, 1})
	expect(t, "IsSorted", oursort.IsSorted(sort.IntSlice(s)), false)
	byHalves := func(i, j int) bool { return s[i]/2 < s[j]/2 }
	oursort.Slice(s, byHalves)
	expect(t, "Slice", s, []int{1, 1, 3, 2, 5})
	expect(t, "SliceIsSorted", oursort.SliceIsSorted(s, byHalves), true)
}

func TestCaseIsChangedOnlyInASCII(t *testing.T) {
	const text = "@AZ[`az{ 1"
	expect(t, "ToUpper", ourstrings.ToUpper(text), strings.ToUpper(text))
	expect(t, "ToLower", ourstrings.ToLower(text), strings.ToLower(text))
	expect(t, "EqualFold", ourstrings.EqualFold("Lsn", "lSN"), true)
	defer func() { expect(t, "a panic", recover() != nil, true) }()
	ourstrings.ToUpper("é")
}

type listError []int

func (listError) Error() string { return "list" }

func TestErrors(t *testing.T) {
	base, other := ourerrors.New("base"), ourerrors.New("base")
	joined := ourerrors.Join(nil, fmt.Errorf("outer: %w", base), listError{1})
	all := []error{nil, base, other, joined, listError{1}, fmt.Errorf("%w", joined), ourerrors.Join(nil)}
	for _, err := range all {
		for _, target := range all {
			expect(t, fmt.Sprintf("Is(%v, %v)", err, target), ourerrors.Is(err, target), errors.Is(err, target))
		}
		want, wantOK := errors.AsType[listError](err)
		got, ok := ourerrors.AsType[listError](err)
		expect(t, "AsType", []any{got, ok}, []any{want, wantOK})
		expect(t, "Unwrap", ourerrors.Unwrap(err), errors.Unwrap(err))
	}
	expect(t, "Join", joined.Error(), "outer: base\nlist")
}
