package main

import (
	"encoding/base64"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"syscall/js"
)

// parseFlags reads the page's address. Links gather other parameters, which are ignored.
func parseFlags() error {
	query := js.Global().Get("URLSearchParams").New(js.Global().Get("location").Get("search"))
	if value := query.Call("get", "enemies"); !value.IsNull() && flag.Set("enemies", value.String()) != nil {
		return fmt.Errorf("enemies must be a whole number, not %q", value.String())
	}
	return nil
}

// fail puts the reason in the game's place.
func fail(err error) {
	body := js.Global().Get("document").Get("body")
	body.Set("textContent", "The game cannot run: "+err.Error())
	body.Get("style").Set("cssText", "background: white; padding: 2em; font: 1.2em sans-serif")
	log.Fatal(err)
}

func defaultSavePath() string { return "downhill/mushrooms.save" }

func readSave(key string) ([]byte, error) {
	text, err := callStorage("getItem", key, "")
	if err != nil {
		return nil, err
	}
	if text.IsNull() {
		return nil, fs.ErrNotExist
	}
	return base64.StdEncoding.DecodeString(text.String())
}

func writeSave(key string, data []byte) error {
	_, err := callStorage("setItem", key, base64.StdEncoding.EncodeToString(data))
	return err
}

// callStorage calls a method of localStorage, which throws if it is full or forbidden.
func callStorage(method, key, value string) (result js.Value, err error) {
	defer func() {
		if thrown, ok := recover().(js.Error); ok {
			err = errors.New(thrown.Get("message").String())
		}
	}()
	// Unlike Get, Call turns what is thrown into a panic.
	storage := js.Global().Get("Reflect").Call("get", js.Global(), "localStorage")
	return storage.Call(method, key, value), nil
}
