package browsertest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/downhill/downhill/book"
)

func TestNoClicksPushAJointOutOfThePictureOrOntoAnother(t *testing.T) {
	b := newLearner(t).open("04-slices.html")
	// A Gray code reaches every set of moved joints, with one click from each to the next.
	assert.Equal(t, "4096 poses, 0 faults", b.eval(`(() => {
		const dots = [...document.querySelectorAll(".joint")], frame = document.querySelector(".explorer svg").viewBox.baseVal;
		const radius = dots[0].querySelector("circle").r.baseVal.value + 2, poses = new Set();
		let faults = 0;
		for (let step = 1; step <= 1 << dots.length; step++) {
			dots[Math.min(Math.log2(step & -step), dots.length - 1)].dispatchEvent(new Event("click"));
			const places = dots.map((dot) => dot.getAttribute("transform").slice(10, -1).split(" ").map(Number));
			poses.add(places.join());
			places.forEach(([x, y], i) => {
				faults += !(x - radius >= frame.x && x + radius <= frame.x + frame.width && y - radius >= frame.y && y + radius <= frame.y + frame.height);
				faults += places.slice(0, i).some(([u, v]) => Math.hypot(x - u, y - v) < 2 * radius);
			});
		}
		return poses.size + " poses, " + faults + " faults";
	})()`))
}

func TestFigureHasItsInstructionAndItsAnswerOnAPhonesScreen(t *testing.T) {
	b := newLearner(t).open("04-slices.html")
	b.do(chromedp.EmulateViewport(360, 560))
	b.await(`!document.querySelector(".contents details").open`)
	b.eval(find(".explorer") + ".scrollIntoView()")
	assert.Contains(t, b.text(".explorer header"), "Click a joint")
	for _, part := range []string{"header", "svg", "[role=status]"} {
		assert.True(t, b.holds(inView(".explorer "+part)), part)
	}
}

func TestWideTablesShowEveryColumnOnAPhone(t *testing.T) {
	b := newLearner(t).open("")
	b.do(chromedp.EmulateViewport(320, 640))
	for _, number := range []int{2, 3, 6, 10} {
		panel := fmt.Sprint("#experiment-", number)
		b.visit(strings.Replace(book.Chapters()[number].File, ".md", ".html", 1))
		if size := panel + " input[name=size]"; b.holds(find(size)) {
			b.press(size, kb.Home)
		} else {
			b.click(panel + " .run")
		}
		b.await(find(panel + "[data-state=ok] table"))
		assert.Empty(t, b.eval(`[...document.querySelectorAll(".result .scroll")].filter(s => s.scrollWidth > s.clientWidth).map(s => s.ariaLabel)`))
	}
}

func TestClickLightsUpTheStaleSlice(t *testing.T) {
	const staleSlots = `[...document.querySelectorAll(".explorer tr.stale")].map(row => row.cells[0].textContent)`
	const places = `[...document.querySelectorAll(".explorer tbody tr")].map(row => row.cells[4].textContent).join(";")`
	b := newLearner(t).open("04-slices.html")
	before := strings.Split(b.eval(places), ";")
	b.click(".explorer g.joint:nth-of-type(6) circle")
	assert.Equal(t, "5,6,7", b.eval(staleSlots))
	assert.Contains(t, b.text(".explorer [role=status]"), "world[5:8]")
	for slot, after := range strings.Split(b.eval(places), ";") {
		assert.Equal(t, 5 <= slot && slot < 8, after != before[slot], "slot %d moved", slot)
	}

	b.press(".explorer tbody tr:nth-child(9) button", kb.Enter)
	assert.Equal(t, "8,9", b.eval(staleSlots))
}

func TestPagesFitAPhoneAndTurnByKeyboard(t *testing.T) {
	b := newLearner(t).open("")
	b.do(chromedp.EmulateViewport(360, 740))
	for i, chapter := range book.Chapters() {
		if i > 0 {
			_, err := chromedp.RunResponse(b.ctx, chromedp.KeyEvent(kb.ArrowRight))
			require.NoError(t, err)
		}
		assert.Contains(t, b.text("h1"), chapter.Title)
		assert.Equal(t, "true", b.eval("document.documentElement.scrollWidth <= innerWidth"), chapter.File)
		assert.Equal(t, "true", b.eval("[...document.images].every(image => image.naturalWidth > 0)"), chapter.File)
	}
}

func TestTheStatusLineHidesNoRowThatHasTheFocus(t *testing.T) {
	b := newLearner(t).open("04-slices.html")
	b.do(chromedp.EmulateViewport(360, 560))
	b.await(`!document.querySelector(".contents details").open`)
	b.eval(find(".explorer") + ".scrollIntoView()")
	b.do(chromedp.Focus(chromedp.CSS(".explorer button")))
	for row := range 12 {
		b.do(chromedp.KeyEvent(kb.Enter))
		assert.True(t, b.holds(inView(":focus")), "row %d", row)
		b.do(chromedp.KeyEvent(kb.Tab))
	}
}

func TestAWrongAddressLeadsBackToTheBook(t *testing.T) {
	b := newLearner(t).open("no/such.html")
	assert.Equal(t, "No such page", b.text("h1"))
	assert.Equal(t, b.address, b.eval(find("main a")+".href"))
}
