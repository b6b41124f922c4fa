package traces_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/mc/mc/traces"
	"github.com/mc/mc/traces/internal/text"
)

func TestInChromium(t *testing.T) {
	ctx := startChromium(t)
	for _, c := range []struct {
		name string
		test func(tab)
	}{
		{"stepping", testStepping}, {"links", testLinks}, {"themes", testThemes}, {"graph", testGraph}, {"cycle", testCycle},
		{"jumps", testJumps}, {"phone", testPhone}, {"large", testLarge}, {"no steps", testNoSteps}, {"hostile", testHostile}, {"picture", testPicture},
	} {
		t.Run(c.name, func(t *testing.T) { c.test(tab{t, ctx}) })
	}
}

const currentStep = `texts(".step.current .number")`

func testStepping(b tab) {
	b.open(wakeup(), traces.HTML, "")
	b.expect(`texts("#lanes span")`, "launcher|backend|worker[0]|worker[1]")
	b.expect(currentStep, "1")
	b.press(kb.ArrowRight)
	b.expect(currentStep, "4") // 2 and 3 are folded
	b.expect(`texts("#source .current").trim()`, "slot.state = starting")
	b.expect(`texts("#mirrors")`, "mirrors ApplyLauncherMain() in launcher.c")
	b.expect(`texts("tr.changed td")`, "slot.state|freestarting")
	b.press("n")
	b.expect(currentStep, "10")
	b.expect(`texts("#variables td:last-child")`, `2|true|attached|"sub0"|2|(none)`)
	b.expect(`$$("#arrows .current").map(a => a.dataset.from + ">" + a.dataset.to)`, "8>10")
	b.press("w")
	b.expect(currentStep+`+ location.hash`, "8#step-8")
	b.screenshot("wakeup")
	b.press(kb.Home)
	b.expect(`texts("#variables td:last-child")`, `1|false|free|""|0|(none)`)
	b.press("fjj")
	b.expect(currentStep, "2")
	b.click("#next")
	b.expect(currentStep, "3")
	b.click("#filter")
	b.press("latch") // letters that are typed here do not step
	b.expect(`texts("tr:not([hidden]) td:first-child") + `+currentStep, "latch.isSet3")
	b.press(kb.Enter + "j") // but those after Enter do
	b.expect(currentStep, "4")
}

func testLinks(b tab) {
	b.open(wakeup(), traces.HTML, "step-6")
	b.expect(currentStep+`+ $("#step-6").checkVisibility()`, "6true")
	b.click("#step-9 a")
	b.expect(currentStep+`+ location.hash`, "9#step-9")
	b.click("#ending .place")
	b.expect(`texts("#file")`, "wakeup.go:10")
	b.open(wakeup(), traces.HTML, "step-999")
	b.expect(currentStep, "13")
	b.expect(`performance.getEntriesByType("resource").length`, "0")
}

func testJumps(b tab) {
	trace := wakeup()
	trace.Summary = "After step 13, the condition at wakeup.go:10 is false."
	b.open(trace, traces.HTML, "step-10")
	b.click("#step-10 .tag a")
	b.expect(currentStep, "8")
	b.expect(`history.back()`, "undefined")
	b.expect(currentStep, "10")
	b.expect(`$('#arrows [data-to="10"] .tip').dispatchEvent(new MouseEvent("click", {bubbles: true}))`, "true")
	b.expect(currentStep, "8")
	b.click("header .place")
	b.expect(`texts("#file")`, "wakeup.go:10")
	b.expect(`texts("footer").includes("The Go source is a model")`, "true")
}

func testPhone(b tab) {
	b.do(chromedp.EmulateViewport(360, 640))
	defer b.do(chromedp.EmulateViewport(1400, 900))
	const readable = `inside($(".current .card"), $("#run")) && $(".current .card").offsetWidth > 220 && $("#run").offsetHeight > 500`
	for name, trace := range map[string]*traces.Trace{"wakeup": wakeup(), "crowded": crowded(), "long": longRun()} {
		b.open(trace, traces.HTML, "")
		b.expect(`inside($("h1"), $("#run")) && document.documentElement.scrollWidth`, "360")
		b.screenshot("phone-top-" + name)
		for range 4 {
			b.click("#next")
			b.expect(readable, "true")
		}
		b.screenshot("phone-" + name)
	}
	b.click("#panes")
	b.expect(`inside($("#source"), document.body) && $("#source").offsetHeight > 80 && inside($(".current .card"), $("#run"))`, "true")
	b.screenshot("phone-source")
}

func testThemes(b tab) {
	const background, light, dark = `getComputedStyle(document.body).backgroundColor`, "rgb(255, 255, 255)", "rgb(18, 22, 28)"
	b.prefer("dark")
	defer b.prefer("light")
	b.open(wakeup(), traces.HTML, "step-11")
	b.expect(background, dark)
	b.screenshot("wakeup-dark")
	b.click("#theme")
	b.expect(background, light)
	b.do(chromedp.Reload())
	b.expect(background, light)
	b.expect(`localStorage.clear()`, "undefined")
}

func testGraph(b tab) {
	b.open(deadlock(), traces.HTML, "")
	b.expect(`$$("#graph .edge").map(e => getComputedStyle(e).strokeDasharray != "none")`, "true,false,false")
	b.expect(`$("#run").className`, "")
	b.press(kb.End)
	b.expect(`inside($("#graph"), $("#run"))`, "true")
	b.screenshot("deadlock")

	longNames := deadlock()
	longNames.Steps[1].Changes[0].Name = "workers[1].queue.ring[0].message.touchesKey"
	b.open(longNames, traces.HTML, "")
	b.expect(`$("#run").className`, "compact")
}

func testCycle(b tab) {
	b.open(lasso(), traces.HTML, "")
	b.expect(currentStep+`+ " " + $$("details[open]").length`, "12 0") // the page opens at the first step that is not folded
	b.press("c")
	b.expect(`texts("#counter")`, "Step 10 of 15, in the cycle")
	b.expect(`texts(".step.cycle .number")`, "10|11|12|13|14|15")
	b.screenshot("lasso")
}

func testLarge(b tab) {
	b.open(large(), traces.HTML, "step-501")
	b.expect(`$$("#arrows g").length`, "99")
	b.expect(`$("#run").scrollWidth <= $("#run").clientWidth`, "true")
	const allInView = `[inside($(".step.current"), $("#run")), inside($("tr.changed"), $("#state")), inside($("#lanes"), $("#run"))]`
	b.expect(allInView, "true,true,true")
	b.screenshot("large")
	b.press(strings.Repeat("j", 12))
	b.expect(currentStep, "521")
	b.expect(allInView, "true,true,true")
	b.prefer("dark")
	defer b.prefer("light")
	b.press(kb.End)
	b.expect(currentStep, "1000")
	b.screenshot("large-end-dark")
}

func testNoSteps(b tab) {
	b.open(&traces.Trace{}, traces.HTML, "")
	b.expect(`texts("#counter")`, "The first state")
}

func testHostile(b tab) {
	for _, s := range []string{strings.Join(hostileTexts, " "), "__proto__"} {
		b.open(hostile(s), traces.HTML, "")
		for _, selector := range []string{"#step-1 .caption", "#step-1 .who", "#lanes span", "#variables td", "#ending dt", "header dd"} {
			b.expect(`$("`+selector+`").textContent`, text.Clean(s))
		}
		b.expect(`[window.pwned, $$("script").length, $$("img").length, $$("#source .current").length]`, ",2,0,1")
	}
}

func testPicture(b tab) {
	for name, trace := range map[string]*traces.Trace{"wakeup": wakeup(), "deadlock": deadlock(), "lasso": lasso(), "rails": crowded(), "long": hostile(strings.Repeat("W", 200))} {
		b.open(trace, traces.SVG, "")
		b.expect(`$$("text").length > 20 && $$("text").filter(e => !inside(e, $(".sheet"))).map(e => e.textContent)`, "")
		b.screenshot("picture-" + name)
	}
}
