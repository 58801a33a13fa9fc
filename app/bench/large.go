//go:build !js

package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/systeminfo"
	"github.com/chromedp/chromedp"
)

const largeMethod = `The chained transcripts, cut at each size, in a fresh tab that has been idle for two seconds. Memory is
the peak resident size of the renderers, above the idle page's. An action is timed until its result is
painted in every column. The browser reports no task under 50 ms. Median and range of %d runs,
and of at most three at 250 MB.

`

// trial is what one tab measured.
type trial struct {
	Open, LongestTask float64
	Actions           map[string][]float64
	megabytes         float64
}

func measureLarge(tab context.Context, cfg config) error {
	sizes := []int{5e6, 50e6, 250e6}
	figures := make([]map[string]timings, len(sizes))
	for i, size := range sizes {
		file, err := chain(cfg.corpus, size)
		if err != nil {
			return err
		}
		figures[i] = map[string]timings{}
		add := func(name string, values ...float64) { figures[i][name] = append(figures[i][name], values...) }
		for range cfg.repeatsAt(size) {
			t, err := runTrial(tab, cfg, file)
			if err != nil {
				return err
			}
			add("open, ms", t.Open)
			add("peak memory, MB", t.megabytes)
			add("peak memory, % of the file", 100*t.megabytes*1e6/float64(size))
			add("longest main-thread task, ms", t.LongestTask)
			for name, times := range t.Actions {
				add("action: "+name+", ms", times...)
			}
		}
	}
	rows := []string{"measure\t5 MB\t50 MB\tgrowth\t250 MB"}
	for _, name := range slices.Sorted(maps.Keys(figures[0])) {
		small, large := figures[0][name], figures[1][name]
		growth := large.median() / max(1, small.median())
		rows = append(rows, fmt.Sprintf("%s\t%s\t%s\t%.1fx\t%s", name, small.plain(), large.plain(), growth, figures[2][name].plain()))
	}
	fmt.Printf(largeMethod, cfg.repeats)
	return printTable(rows)
}

func runTrial(browser context.Context, cfg config, file []byte) (trial, error) {
	tab, closeTab := chromedp.NewContext(browser)
	defer closeTab()
	stop, err := openPage(tab, cfg, "large.html", map[string][]byte{"transcript": file})
	if err != nil {
		return trial{}, err
	}
	defer stop()
	if _, err := evaluate[bool](tab, "prepare()"); err != nil {
		return trial{}, err
	}
	processes, err := chromedp.CallBrowser(tab, systeminfo.GetProcessInfo, cdp.Empty{})
	if err != nil {
		return trial{}, err
	}
	resident := func() (bytes int) { // 0 where there is no /proc
		for _, process := range processes.ProcessInfo {
			var total, pages int
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", process.ID))
			if _, err := fmt.Sscan(string(status), &total, &pages); err == nil && process.Type == "renderer" {
				bytes += pages * os.Getpagesize()
			}
		}
		return bytes
	}
	idle, peak, done := resident(), make(chan int), make(chan struct{})
	go func() {
		for highest := idle; ; highest = max(highest, resident()) {
			select {
			case <-done:
				peak <- highest
				return
			case <-time.After(20 * time.Millisecond):
			}
		}
	}()
	t, err := evaluate[trial](tab, "exercise()")
	close(done)
	t.megabytes = float64(<-peak-idle) / 1e6
	return t, err
}
