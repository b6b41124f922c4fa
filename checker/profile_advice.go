package checker

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/mc/mc/checker/internal/profile"
	"github.com/mc/mc/checker/internal/search"
	"github.com/mc/mc/checker/internal/store"
)

// tip is a sentence of advice, and roughly the factor that following it would save.
type tip struct {
	gain float64
	text string
}

// manyValues is where a variable begins to look like a counter, and worthwhile the least gain to speak of.
const manyValues, worthwhile = 16, 1.2

func advise(config search.Config, found *search.Result) []string {
	const mostTips = 6
	tips := slices.Concat(partTips(found.Profile), sectionTips(found.Profile), flagTips(config, found))
	tips = slices.DeleteFunc(tips, func(t tip) bool { return t.gain < worthwhile })
	slices.SortStableFunc(tips, func(a, b tip) int { return cmp.Compare(b.gain, a.gain) })
	advice := []string{}
	for _, t := range tips[:min(mostTips, len(tips))] {
		advice = append(advice, t.text)
	}
	return advice
}

func times(factor float64) string {
	if factor >= 10 {
		return humanize.Comma(int64(math.Round(factor)))
	}
	return fmt.Sprintf("%.1f", factor)
}

func partTips(p *profile.Profile) (tips []tip) {
	const bound = "If it counts up, bound it, or keep only what the code tests."
	for _, part := range p.Parts {
		values := humanize.Comma(int64(part.Values))
		counter := slices.IndexFunc(p.Locals, func(l profile.Local) bool { return l.Process == part.Name && l.Values >= manyValues })
		switch {
		case part.Process && counter >= 0:
			local := p.Locals[counter]
			tips = append(tips, tip{max(part.Factor, float64(local.Values)), fmt.Sprintf("The local %s of %s has at least %d values. %s", local.Name, local.Process, local.Values, bound)})
		case !part.Process && part.Values >= manyValues && part.Factor >= worthwhile:
			tips = append(tips, tip{max(part.Factor, float64(part.Values)), fmt.Sprintf("%s has %s values, and multiplies the states by %s. %s", part.Name, values, times(part.Factor), bound)})
		case !part.Process && part.Values >= manyValues: // something else goes up with it
			tips = append(tips, tip{float64(part.Values) / 4, fmt.Sprintf("%s has %s values. %s", part.Name, values, bound)})
		case !part.Process:
			tips = append(tips, tip{part.Factor, fmt.Sprintf("%s multiplies the states by %s. If its value is left over from earlier, clear it once it is no longer needed.", part.Name, times(part.Factor))})
		case part.Members > 1:
			tips = append(tips, tip{math.Pow(part.Factor, 1/float64(part.Members)), fmt.Sprintf("The %d processes %s multiply the states by %s. Try fewer, or give them fewer steps.", part.Members, part.Name, times(part.Factor))})
		default:
			tips = append(tips, tip{math.Sqrt(part.Factor), fmt.Sprintf("The process %s multiplies the states by %s. Give it fewer steps, or fewer locals to carry.", part.Name, times(part.Factor))})
		}
	}
	return tips
}

func sectionTips(p *profile.Profile) (tips []tip) {
	const mostSections, mostGain = 2, 8
	for _, s := range p.Sections[:min(mostSections, len(p.Sections))] {
		tips = append(tips, tip{min(1/(1-s.Share), mostGain), fmt.Sprintf(
			"In %.0f%% of the states a process stands at %s:%d-%d, between steps that do not wait. If a lock covers them in the real code, make them one step.",
			100*s.Share, s.File, s.From, s.To)})
	}
	return tips
}

func flagTips(config search.Config, found *search.Result) (tips []tip) {
	const byReduction, byEdges, byFolding = 4, 2, 1.5
	if !config.Reduce {
		tips = append(tips, tip{byReduction, "The reduction is off. --reduce auto skips orders of steps that cannot matter."})
	}
	if slices.ContainsFunc(config.Properties, func(p int) bool { return config.Sys.Properties[p].Kind.IsLiveness() }) {
		tips = append(tips, tip{byEdges, "Liveness properties make the search keep every transition. Check the others first, with --property."})
	}
	if found.Stopped != "" && config.Store == store.Fast && found.StateBytes > 16 {
		tips = append(tips, tip{byFolding, fmt.Sprintf("A state takes %d bytes. If memory is what runs out, try --store compact.", found.StateBytes)})
	}
	return tips
}
