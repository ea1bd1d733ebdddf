// Package browsertest tests the notebook in a real Chromium. It is a module of
// its own, so that chromedp stays out of the module graph of downhill's users.
package browsertest
